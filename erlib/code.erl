%% Loading modules. There is no code server: the runtime loads a module at the first call to it, and everything
%% here runs in the caller. A module's file is its source.
-module(code).
-export([ensure_loaded/1, ensure_modules_loaded/1, load_file/1, load_abs/1, atomic_load/1, prepare_loading/1,
         finish_loading/1, delete/1, purge/1, soft_purge/1]).
-export([is_loaded/1, all_loaded/0, all_available/0, which/1, module_status/0, module_status/1, modified_modules/0,
         clash/0, get_mode/0, objfile_extension/0, coverage_support/0]).
-export([is_sticky/1, stick_mod/1, unstick_mod/1, stick_dir/1, unstick_dir/1]).
-export([get_path/0, set_path/1, set_path/2, add_path/1, add_path/2, add_patha/1, add_patha/2, add_pathz/1,
         add_pathz/2, add_paths/1, add_paths/2, add_pathsa/1, add_pathsa/2, add_pathsz/1, add_pathsz/2, del_path/1,
         del_paths/1, replace_path/2, replace_path/3, clear_cache/0, where_is_file/1, where_is_file/2]).
-export([root_dir/0, lib_dir/0, lib_dir/1, lib_dir/2, priv_dir/1, compiler_dir/0]).
-export(['$run_on_load'/1, '$handle_undefined_function'/2]).

-type load_result() :: {module, module()} | {error, nofile | badfile | not_purged | on_load_failure | sticky_directory}.
-type failures() :: {error, [{module(), atom()}]}.
-type prepared() :: {'$prepared$', [{module(), reference()}]}.
-type folder() :: file:filename() | atom().
%% The path is never cached, so either choice gives what `nocache` asks for.
-type cache() :: cache | nocache.

%%% Loading.

-spec ensure_loaded(module()) -> load_result().
ensure_loaded(Module) when is_atom(Module) ->
    case erlang:module_loaded(Module) of
        true -> {module, Module};
        false ->
            case clause_code:load_if_absent(Module) of
                true -> after_on_load(Module);
                false -> {error, why_unread(Module)}
            end
    end.

-spec ensure_modules_loaded([module()]) -> ok | failures().
ensure_modules_loaded(Modules) ->
    case [{Module, Why} || Module <- Modules, {error, Why} <- [ensure_loaded(Module)]] of
        [] -> ok;
        Failures -> {error, Failures}
    end.

-spec load_file(module()) -> load_result().
load_file(Module) when is_atom(Module) ->
    case clause_code:prepare(Module) of
        error -> {error, why_unread(Module)};
        Prepared -> load(Prepared)
    end.

-spec load_abs(file:filename() | atom()) -> load_result().
load_abs(Name) when is_list(Name); is_atom(Name) ->
    File = filename:absname(lists:concat([Name, ".erl"])),
    case filelib:is_regular(File) andalso clause_code:prepare(File) of
        false -> {error, nofile};
        error -> {error, badfile};
        {_, Module, _, _} = Prepared ->
            %% As on OTP, this one makes room.
            _ = purge(Module),
            load(Prepared)
    end.

-spec why_unread(module()) -> nofile | badfile.
why_unread(Module) ->
    case clause_code:find_source(Module) of
        non_existing -> nofile;
        _ -> badfile
    end.

-spec load({reference(), module(), binary(), boolean()}) -> load_result().
load({Version, Module, _, _}) ->
    case is_sticky(Module) of
        true ->
            {error, sticky_directory};
        false ->
            case clause_code:install([Version]) of
                true -> after_on_load(Module);
                false -> {error, not_purged}
            end
    end.

-spec after_on_load(module()) -> load_result().
after_on_load(Module) ->
    case '$run_on_load'(Module) andalso erlang:module_loaded(Module) of
        true -> {module, Module};
        false -> {error, on_load_failure}
    end.

%% False if it fails. The function runs in a process of its own, so the caller's mailbox is left alone.
-spec '$run_on_load'(module()) -> boolean().
'$run_on_load'(Module) ->
    case clause_code:runs_alone() of
        true ->
            run_on_load(Module);
        false ->
            {_, Monitor} = spawn_monitor(fun() -> exit({shutdown, run_on_load(Module)}) end),
            receive {'DOWN', Monitor, _, _, Reason} -> Reason =:= {shutdown, true} end
    end.

-spec run_on_load(module()) -> boolean().
run_on_load(Module) ->
    case clause_code:claim_on_load(Module) of
        done ->
            true;
        Runner when is_pid(Runner) ->
            Monitor = monitor(process, Runner),
            receive {'DOWN', Monitor, _, _, _} -> run_on_load(Module) end;
        OnLoad ->
            Result = try OnLoad() catch _:Reason:Trace -> {Reason, Trace} end,
            ok = clause_code:finish_on_load(Module, Result =:= ok),
            is_atom(Result) orelse
                logger:warning("The on_load function for module ~s returned:~n~tP~n", [Module, Result, 30]),
            Result =:= ok
    end.

-spec atomic_load([module()]) -> ok | failures().
atomic_load(Modules) ->
    case prepare_loading(Modules) of
        {ok, Prepared} -> finish_loading(Prepared);
        Failures -> Failures
    end.

-spec prepare_loading([module()]) -> {ok, prepared()} | failures().
prepare_loading(Modules) ->
    Read = [{Module, prepare(Module)} || Module <- lists:usort(Modules)],
    case [{Module, duplicated} || Module <- lists:usort(Modules -- lists:usort(Modules))] ++
         [Failure || {_, Why} = Failure <- Read, is_atom(Why)] of
        [] -> {ok, {'$prepared$', Read}};
        Failures -> {error, Failures}
    end.

-spec prepare(module()) -> reference() | nofile | badfile | on_load_not_allowed.
prepare(Module) when is_atom(Module) ->
    case clause_code:prepare(Module) of
        error -> why_unread(Module);
        {_, _, _, true} -> on_load_not_allowed;
        {Version, _, _, false} -> Version
    end.

-spec finish_loading(prepared()) -> ok | failures().
finish_loading({'$prepared$', Read}) ->
    {Modules, Versions} = lists:unzip(Read),
    case [{Module, sticky_directory} || Module <- Modules, is_sticky(Module)] of
        [] ->
            case clause_code:install(Versions) of
                true -> ok;
                false -> {error, [{Module, not_purged} || Module <- Modules, erlang:check_old_code(Module)]}
            end;
        Failures ->
            {error, Failures}
    end.

-spec delete(module()) -> boolean().
delete(Module) when is_atom(Module) ->
    not erlang:check_old_code(Module) andalso erlang:delete_module(Module) =:= true.

-spec purge(module()) -> boolean().
purge(Module) ->
    element(2, erts_code_purger:purge(Module)).

-spec soft_purge(module()) -> boolean().
soft_purge(Module) ->
    erts_code_purger:soft_purge(Module).

%%% What is loaded.

-spec is_loaded(module()) -> {file, string()} | false.
is_loaded(Module) when is_atom(Module) ->
    erlang:module_loaded(Module) andalso {file, source_of(Module)}.

-spec source_of(module()) -> string().
source_of(Module) ->
    {source, File} = lists:keyfind(source, 1, erlang:get_module_info(Module, compile)),
    clause_code:absolute_name(File).

-spec all_loaded() -> [{module(), string()}].
all_loaded() ->
    [{Module, File} || Module <- erlang:loaded(), {file, File} <- [is_loaded(Module)]].

-spec all_available() -> [{string(), file:filename(), boolean()}].
all_available() ->
    lists:ukeysort(1, [{atom_to_list(Module), File, true} || {Module, File} <- all_loaded()] ++
                      [{Name, File, false} || {Name, File} <- clause_code_path:sources()]).

-spec which(module()) -> string() | non_existing.
which(Module) ->
    case is_loaded(Module) of
        {file, File} -> File;
        false -> clause_code:find_source(Module)
    end.

-spec module_status() -> [{module(), not_loaded | loaded | modified | removed}].
module_status() ->
    [{Module, module_status(Module)} || Module <- erlang:loaded()].

-spec module_status(module()) -> not_loaded | loaded | modified | removed;
                   ([module()]) -> [{module(), not_loaded | loaded | modified | removed}].
module_status(Modules) when is_list(Modules) ->
    [{Module, module_status(Module)} || Module <- Modules];
module_status(Module) ->
    case erlang:module_loaded(Module) andalso clause_code:find_source(Module) of
        false -> not_loaded;
        non_existing -> removed;
        _ ->
            Md5 = erlang:get_module_info(Module, md5),
            case clause_code:prepare(Module) of
                {_, _, Md5, _} -> loaded;
                _ -> modified
            end
    end.

-spec modified_modules() -> [module()].
modified_modules() ->
    [Module || {Module, modified} <- module_status()].

-spec clash() -> ok.
clash() ->
    ByName = maps:groups_from_list(fun({Name, _}) -> Name end, fun({_, File}) -> File end, clause_code_path:sources()),
    Clashes = [{First, Hidden} || _ := [First | Rest] <- ByName, Hidden <- Rest],
    lists:foreach(fun({First, Hidden}) -> io:format("** ~ts hides ~ts~n", [First, Hidden]) end, Clashes),
    io:format("** Found ~w name clashes in code paths ~n", [length(Clashes)]).

-spec get_mode() -> interactive.
get_mode() -> interactive.

-spec objfile_extension() -> string().
objfile_extension() -> ".beam".

-spec coverage_support() -> false.
coverage_support() -> false.

%%% A sticky module cannot be replaced once it is loaded. Those of the core library start so.

-spec is_sticky(module()) -> boolean().
is_sticky(Module) when is_atom(Module) ->
    erlang:module_loaded(Module) andalso
        case persistent_term:get({?MODULE, sticky, Module}, default) of
            default -> is_core(source_of(Module));
            Chosen -> Chosen
        end.

-spec is_core(string()) -> boolean().
is_core(File) ->
    Folder = filename:dirname(File),
    Folder =:= filename:dirname(source_of(?MODULE)) orelse
        lists:member(filename:dirname(Folder), [lib_dir(Name) || Name <- [kernel, stdlib, compiler, erts]]).

-spec stick_mod(module()) -> true.
stick_mod(Module) -> set_sticky(Module, true).

-spec unstick_mod(module()) -> true.
unstick_mod(Module) -> set_sticky(Module, false).

-spec stick_dir(file:filename()) -> ok | error.
stick_dir(Folder) -> set_sticky_folder(Folder, true).

-spec unstick_dir(file:filename()) -> ok | error.
unstick_dir(Folder) -> set_sticky_folder(Folder, false).

-spec set_sticky(module(), boolean()) -> true.
set_sticky(Module, IsSticky) when is_atom(Module) ->
    persistent_term:put({?MODULE, sticky, Module}, IsSticky) =:= ok.

-spec set_sticky_folder(file:filename(), boolean()) -> ok | error.
set_sticky_folder(Folder, IsSticky) ->
    case filelib:is_dir(Folder) of
        true ->
            lists:foreach(fun(File) -> set_sticky(list_to_atom(filename:rootname(File)), IsSticky) end,
                          filelib:wildcard("*.{erl,beam}", Folder));
        false ->
            error
    end.

%%% The path.

-spec get_path() -> [string()].
get_path() -> clause_code:get_path().

-spec set_path([folder()]) -> true | {error, bad_directory | bad_path}.
set_path(Folders) -> clause_code_path:set(Folders).

-spec set_path([folder()], cache()) -> true | {error, bad_directory | bad_path}.
set_path(Folders, _) -> set_path(Folders).

-spec add_patha(folder()) -> true | {error, bad_directory}.
add_patha(Folder) -> clause_code_path:add(first, Folder).

-spec add_patha(folder(), cache()) -> true | {error, bad_directory}.
add_patha(Folder, _) -> add_patha(Folder).

-spec add_pathz(folder()) -> true | {error, bad_directory}.
add_pathz(Folder) -> clause_code_path:add(last, Folder).

-spec add_pathz(folder(), cache()) -> true | {error, bad_directory}.
add_pathz(Folder, _) -> add_pathz(Folder).

-spec add_path(folder()) -> true | {error, bad_directory}.
add_path(Folder) -> add_pathz(Folder).

-spec add_path(folder(), cache()) -> true | {error, bad_directory}.
add_path(Folder, _) -> add_pathz(Folder).

-spec add_pathsa([folder()]) -> ok.
add_pathsa(Folders) -> lists:foreach(fun add_patha/1, Folders).

-spec add_pathsa([folder()], cache()) -> ok.
add_pathsa(Folders, _) -> add_pathsa(Folders).

-spec add_pathsz([folder()]) -> ok.
add_pathsz(Folders) -> lists:foreach(fun add_pathz/1, Folders).

-spec add_pathsz([folder()], cache()) -> ok.
add_pathsz(Folders, _) -> add_pathsz(Folders).

-spec add_paths([folder()]) -> ok.
add_paths(Folders) -> add_pathsz(Folders).

-spec add_paths([folder()], cache()) -> ok.
add_paths(Folders, _) -> add_pathsz(Folders).

-spec del_path(folder()) -> boolean() | {error, bad_name}.
del_path(Name) -> clause_code_path:delete(Name).

-spec del_paths([folder()]) -> ok.
del_paths(Names) -> lists:foreach(fun del_path/1, Names).

-spec replace_path(atom(), folder()) -> true | {error, bad_directory | bad_name}.
replace_path(Application, Folder) -> clause_code_path:replace(Application, Folder).

-spec replace_path(atom(), folder(), cache()) -> true | {error, bad_directory | bad_name}.
replace_path(Application, Folder, _) -> replace_path(Application, Folder).

-spec clear_cache() -> ok.
clear_cache() -> ok.

-spec where_is_file(file:filename()) -> file:filename() | non_existing.
where_is_file(Name) when is_list(Name) -> where_is_file(get_path(), Name).

-spec where_is_file([file:filename()], file:filename()) -> file:filename() | non_existing.
where_is_file(Path, Name) -> clause_code_path:where_is_file(Path, Name).

-spec root_dir() -> string().
root_dir() -> clause_code:root_folder().

-spec lib_dir() -> file:filename().
lib_dir() -> root_dir() ++ "/lib".

-spec lib_dir(atom() | string()) -> file:filename() | {error, bad_name}.
lib_dir(Application) -> clause_code_path:lib_dir(Application).

-spec lib_dir(atom() | string(), atom()) -> file:filename_all() | {error, bad_name}.
lib_dir(Application, Part) ->
    case lib_dir(Application) of
        {error, _} = Failure -> Failure;
        Folder -> filename:join(Folder, Part)
    end.

-spec priv_dir(atom() | string()) -> file:filename_all() | {error, bad_name}.
priv_dir(Application) -> lib_dir(Application, priv).

-spec compiler_dir() -> file:filename() | {error, bad_name}.
compiler_dir() -> lib_dir(compiler).

%% The rest of OTP's module needs .beam files.
-spec '$handle_undefined_function'(atom(), [term()]) -> no_return().
'$handle_undefined_function'(Name, Arguments) ->
    error({unsupported_builtin, {?MODULE, Name, length(Arguments)}}).
