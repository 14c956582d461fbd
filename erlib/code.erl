%% Loading modules. There is no code server: the runtime loads a module at the first call to it.
-module(code).
-export([ensure_loaded/1, ensure_modules_loaded/1]).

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
