%% Clause has no {inet_backend, socket}. Asking for it gets a clear error, and inet:i/0 finds no such sockets.
-module(gen_tcp_socket).
-export([which_sockets/0, '$handle_undefined_function'/2]).

-spec which_sockets() -> [].
which_sockets() -> [].

-spec '$handle_undefined_function'(atom(), [term()]) -> no_return().
'$handle_undefined_function'(Name, Arguments) ->
    error({unsupported_builtin, {?MODULE, Name, length(Arguments)}}).
