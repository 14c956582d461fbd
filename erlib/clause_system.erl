%% The runtime's own builtins. These definitions only give their types: a builtin wins over its stub.
-module(clause_system).
-export([command_line/0, write/2]).

%% FILE, then the program's arguments.
-spec command_line() -> [string(), ...].
command_line() ->
    erlang:nif_error(undefined).

-spec write(stdout | stderr, binary()) -> ok | error.
write(_Stream, _Bytes) ->
    erlang:nif_error(undefined).
