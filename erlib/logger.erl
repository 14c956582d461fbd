%% Clause has no logger yet. OTP's behaviours ask before they report a crash, and must be told not to,
%% or the failure to log would replace their exit reason. Anyone else who logs gets a clear error.
-module(logger).
-export([allow/2, '$handle_undefined_function'/2]).

-spec allow(atom(), module()) -> boolean().
allow(_Level, Module) ->
    not lists:member(Module, [gen_event, gen_server, gen_statem, proc_lib, supervisor, supervisor_bridge]).

-spec '$handle_undefined_function'(atom(), [term()]) -> no_return().
'$handle_undefined_function'(Function, Arguments) ->
    error({unsupported_builtin, {?MODULE, Function, length(Arguments)}}).
