%% It replaces application:get_env: see jit/lower/replacements.h. Until the application controller runs,
%% nothing can have been loaded or set, so the answers are known without it.
-module(clause_environment).
-export([get_env/1, get_env/2, get_env/3]).

-spec get_env(atom()) -> {ok, term()} | undefined.
get_env(Key) ->
    case clause_system:is_service_started(application) of
        true -> application_controller:get_pid_env(group_leader(), Key);
        false -> undefined
    end.

-spec get_env(atom(), atom()) -> {ok, term()} | undefined.
get_env(Application, Key) ->
    case clause_system:is_service_started(application) of
        true -> application_controller:get_env(Application, Key);
        false -> initial(Application, Key)
    end.

-spec get_env(atom(), atom(), term()) -> term().
get_env(Application, Key, Default) ->
    case get_env(Application, Key) of
        {ok, Value} -> Value;
        undefined -> Default
    end.

%% What kernel.app sets. stdlib.app sets nothing.
-spec initial(atom(), atom()) -> {ok, term()} | undefined.
initial(kernel, logger_level) -> {ok, notice};
initial(kernel, logger_sasl_compatible) -> {ok, false};
initial(kernel, net_tickintensity) -> {ok, 4};
initial(kernel, net_ticktime) -> {ok, 60};
initial(kernel, prevent_overlapping_partitions) -> {ok, true};
initial(kernel, shell_docs_ansi) -> {ok, auto};
initial(kernel, shell_history_drop) -> {ok, []};
initial(_, _) -> undefined.
