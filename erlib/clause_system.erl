%% The runtime's own builtins. These definitions only give their types: a builtin wins over its stub.
-module(clause_system).
-export([command_line/0, write/2, terminal_size/1, line_size/1]).
-export([peek_message/0, skip_message/0, take_message/0, wait_for_message/1]).

%% FILE, then the program's arguments.
-spec command_line() -> [string(), ...].
command_line() ->
    erlang:nif_error(undefined).

%% {Columns, Rows}, if the descriptor is a terminal.
-spec terminal_size(0..2) -> {non_neg_integer(), non_neg_integer()} | false.
terminal_size(_Descriptor) ->
    erlang:nif_error(undefined).

%% The bytes of the first line, with its line feed; 0 if there is none.
-spec line_size(binary()) -> non_neg_integer().
line_size(_Bytes) ->
    erlang:nif_error(undefined).

-spec write(1 | 2, binary()) -> ok | {error, file:posix()}.
write(_Descriptor, _Bytes) ->
    erlang:nif_error(undefined).

%% The first message that this receive has not skipped, if there is one.
-spec peek_message() -> [term()].
peek_message() ->
    erlang:nif_error(undefined).

-spec skip_message() -> [].
skip_message() ->
    erlang:nif_error(undefined).

-spec take_message() -> [].
take_message() ->
    erlang:nif_error(undefined).

%% False once the time is up.
-spec wait_for_message(timeout()) -> boolean().
wait_for_message(_Timeout) ->
    erlang:nif_error(undefined).
