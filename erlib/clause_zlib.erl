%% The builtins beneath zlib. These definitions only give their types: a builtin wins over its stub.
-module(clause_zlib).
-export([open/0, close/1, hand_over/2, start_deflate/5, start_inflate/3, reset/2, finish/2,
         set_dictionary/3, inflate_dictionary/1, set_parameters/3, hold_output/2, add_input/3,
         deflate_step/2, inflate_step/2]).

-type direction() :: deflate | inflate.

-spec open() -> reference().
open() ->
    erlang:nif_error(undefined).

-spec close(reference()) -> ok.
close(_Stream) ->
    erlang:nif_error(undefined).

-spec hand_over(reference(), pid()) -> ok.
hand_over(_Stream, _Controller) ->
    erlang:nif_error(undefined).

-spec start_deflate(reference(), -1..9, integer(), 1..9, 0..3) -> ok.
start_deflate(_Stream, _Level, _WindowBits, _MemoryLevel, _Strategy) ->
    erlang:nif_error(undefined).

-spec start_inflate(reference(), integer(), error | reset | cut) -> ok.
start_inflate(_Stream, _WindowBits, _AfterEnd) ->
    erlang:nif_error(undefined).

-spec reset(reference(), direction()) -> ok.
reset(_Stream, _Direction) ->
    erlang:nif_error(undefined).

%% Afterwards the stream can be started again, even if this raises data_error for unfinished data.
-spec finish(reference(), direction()) -> ok.
finish(_Stream, _Direction) ->
    erlang:nif_error(undefined).

%% Gives the stream's checksum.
-spec set_dictionary(reference(), direction(), binary()) -> non_neg_integer().
set_dictionary(_Stream, _Direction, _Dictionary) ->
    erlang:nif_error(undefined).

-spec inflate_dictionary(reference()) -> binary().
inflate_dictionary(_Stream) ->
    erlang:nif_error(undefined).

%% All output must have been flushed.
-spec set_parameters(reference(), -1..9, 0..3) -> ok.
set_parameters(_Stream, _Level, _Strategy) ->
    erlang:nif_error(undefined).

%% The next step gives this before its own output.
-spec hold_output(reference(), binary()) -> ok.
hold_output(_Stream, _Output) ->
    erlang:nif_error(undefined).

-spec add_input(reference(), direction(), [binary()]) -> ok.
add_input(_Stream, _Direction, _Input) ->
    erlang:nif_error(undefined).

%% A step does a bounded part of the work on the input that was added.
-spec deflate_step(reference(), 0..4) -> {continue | finished, [binary()]}.
deflate_step(_Stream, _Flush) ->
    erlang:nif_error(undefined).

-spec inflate_step(reference(), 1..65536) ->
    {continue | finished, [binary()]} | {need_dictionary, non_neg_integer(), [binary()]}.
inflate_step(_Stream, _MaxBytes) ->
    erlang:nif_error(undefined).
