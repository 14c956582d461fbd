%% The builtins beneath the module `code`, whose definitions here only give their types, and what the module
%% `erlang` needs of it.
-module(clause_code).
-export([check_process_code/3]).
-export([get_path/0, set_path/1, root_folder/0, absolute_name/1, find_source/1, prepare/1, install/1,
         load_if_absent/1, runs_old_code/2, forget_old_code/1, claim_on_load/1, finish_on_load/2, runs_alone/0]).

-spec check_process_code(pid(), module(), [{async | allow_gc, term()}]) -> boolean() | async.
check_process_code(Pid, Module, Options) ->
    Async = lists:foldl(fun({async, _} = Option, _) -> Option;
                           ({allow_gc, Allowed}, Earlier) when is_boolean(Allowed) -> Earlier;
                           (_, _) -> error(bad_option)
                        end, none, Options),
    Result = runs_old_code(Pid, Module) =:= true,
    case Async of
        none ->
            Result;
        {async, Request} ->
            self() ! {check_process_code, Request, Result},
            async
    end.

-spec get_path() -> [string()].
get_path() ->
    erlang:nif_error(undefined).

-spec set_path([string()]) -> true.
set_path(_Folders) ->
    erlang:nif_error(undefined).

%% The one that holds OTP's lib.
-spec root_folder() -> string().
root_folder() ->
    erlang:nif_error(undefined).

%% A relative name is taken from the folder that the program started in.
-spec absolute_name(string()) -> string().
absolute_name(_File) ->
    erlang:nif_error(undefined).

-spec find_source(module()) -> string() | non_existing.
find_source(_Module) ->
    erlang:nif_error(undefined).

%% Reads a new version, without loading it.
-spec prepare(module() | string()) -> {reference(), module(), Md5 :: binary(), HasOnLoad :: boolean()} | error.
prepare(_Source) ->
    erlang:nif_error(undefined).

%% False, with none loaded, if an old version has not been purged.
-spec install([reference()]) -> boolean().
install(_Prepared) ->
    erlang:nif_error(undefined).

%% Its on_load function may have yet to run.
-spec load_if_absent(module()) -> boolean().
load_if_absent(_Module) ->
    erlang:nif_error(undefined).

-spec runs_old_code(pid(), module()) -> boolean() | undefined.
runs_old_code(_Pid, _Module) ->
    erlang:nif_error(undefined).

-spec forget_old_code(module()) -> ok.
forget_old_code(_Module) ->
    erlang:nif_error(undefined).

%% The function for the caller to run, or the process that is running it.
-spec claim_on_load(module()) -> fun(() -> term()) | pid() | done.
claim_on_load(_Module) ->
    erlang:nif_error(undefined).

-spec finish_on_load(module(), boolean()) -> ok.
finish_on_load(_Module, _HasSucceeded) ->
    erlang:nif_error(undefined).

%% Whether this is a host's invocation, in which no other process runs.
-spec runs_alone() -> boolean().
runs_alone() ->
    erlang:nif_error(undefined).
