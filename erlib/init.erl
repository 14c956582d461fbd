%% The command line and stopping. Clause has no boot script, and a program's arguments hold no flags.
-module(init).
-export([get_argument/1, get_arguments/0, get_plain_arguments/0, stop/0, stop/1, '$handle_undefined_function'/2]).

-spec get_argument(atom()) -> {ok, [[string()]]} | error.
get_argument(progname) -> {ok, [["clause-jit"]]};
get_argument(_) -> error.

-spec get_arguments() -> [{atom(), [string()]}].
get_arguments() ->
    [{progname, ["clause-jit"]}].

-spec get_plain_arguments() -> [string(), ...].
get_plain_arguments() ->
    clause_system:command_line().

-spec stop() -> no_return().
stop() ->
    stop(0).

-spec stop(non_neg_integer() | string()) -> no_return().
stop(Status) ->
    halt(Status).

%% The rest of OTP's module.
-spec '$handle_undefined_function'(atom(), [term()]) -> no_return().
'$handle_undefined_function'(Name, Arguments) ->
    error({unsupported_builtin, {?MODULE, Name, length(Arguments)}}).
