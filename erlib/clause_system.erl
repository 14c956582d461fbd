%% The runtime's own builtins. These definitions only give their types: a builtin wins over its stub.
-module(clause_system).
-export([command_line/0, write/2, peek_message/0, skip_message/0, take_message/0, wait_for_message/1]).

%% FILE, then the program's arguments.
-spec command_line() -> [string(), ...].
command_line() ->
    erlang:nif_error(undefined).

-spec write(stdout | stderr, binary()) -> ok | error.
write(_Stream, _Bytes) ->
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
