%% Clause has no application controller yet, so no application has an environment. The library asks for its
%% settings all the same, and must hear that there are none. Anything else gets a clear error.
-module(application).
-export([get_env/1, get_env/2, get_env/3, '$handle_undefined_function'/2]).

-spec get_env(atom()) -> undefined.
get_env(_Key) -> undefined.

-spec get_env(atom(), atom()) -> undefined.
get_env(_Application, _Key) -> undefined.

-spec get_env(atom(), atom(), Default) -> Default.
get_env(_Application, _Key, Default) -> Default.

-spec '$handle_undefined_function'(atom(), [term()]) -> no_return().
'$handle_undefined_function'(Name, Arguments) ->
    error({unsupported_builtin, {?MODULE, Name, length(Arguments)}}).
