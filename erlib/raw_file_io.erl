%% Opens raw files. Lists, reading ahead and delayed writes are the driver's work, so only compression needs
%% OTP's layers above it.
-module(raw_file_io).
-export([open/2]).

-spec open(file:name_all() | {error, badarg}, [term()]) -> {ok, file:fd()} | {error, term()}.
open(Name, Modes) ->
    case {compression(Modes), lists:member(binary, Modes)} of
        {[], true} -> prim_file:open(Name, Modes);
        {[], false} -> prim_file:open(Name, [list | Modes]);
        {Options, true} -> raw_file_io_compressed:open_layer(Name, with_access(Modes -- Options), Options);
        {_, false} -> raw_file_io_list:open_layer(Name, with_access(Modes), [list])
    end.

-spec compression([term()]) -> [term()].
compression([Mode | Modes]) when Mode =:= compressed; Mode =:= compressed_one; element(1, Mode) =:= zstd ->
    [Mode | compression(Modes)];
compression([_ | Modes]) ->
    compression(Modes);
compression([]) ->
    [].

%% The layers expect to be told that a file is for reading.
-spec with_access([term()]) -> [term()].
with_access(Modes) ->
    case lists:any(fun(Mode) -> lists:member(Mode, Modes) end, [read, write, append, exclusive]) of
        true -> Modes;
        false -> [read | Modes]
    end.
