%% Loading modules. There is no code server: the runtime loads a module at the first call to it.
-module(code).
-export([ensure_loaded/1, ensure_modules_loaded/1, is_loaded/1, '$handle_undefined_function'/2]).

-spec ensure_loaded(module()) -> {module, module()} | {error, nofile}.
ensure_loaded(Module) when is_atom(Module) ->
    try Module:module_info(module) of
        _ -> {module, Module}
    catch
        error:undef -> {error, nofile}
    end.

-spec ensure_modules_loaded([module()]) -> ok | {error, [{module(), nofile}]}.
ensure_modules_loaded(Modules) ->
    case [{Module, Why} || Module <- Modules, {error, Why} <- [ensure_loaded(Module)]] of
        [] -> ok;
        Failures -> {error, Failures}
    end.

%% The file is the module's source.
-spec is_loaded(module()) -> {file, string()} | false.
is_loaded(Module) when is_atom(Module) ->
    erlang:module_loaded(Module) andalso {file, proplists:get_value(source, Module:module_info(compile))}.

%% The rest of OTP's module.
-spec '$handle_undefined_function'(atom(), [term()]) -> no_return().
'$handle_undefined_function'(Name, Arguments) ->
    error({unsupported_builtin, {?MODULE, Name, length(Arguments)}}).
