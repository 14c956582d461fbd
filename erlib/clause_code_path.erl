%% The part of the module `code` that deals with folders. As on OTP, an application's folder on the path is its ebin.
-module(clause_code_path).
-export([set/1, add/2, delete/1, replace/2, lib_dir/1, where_is_file/2, sources/0]).

-spec set(term()) -> true | {error, bad_directory | bad_path}.
set(Folders) when is_list(Folders) ->
    Names = [normalise(Folder) || Folder <- Folders],
    case lists:all(fun filelib:is_dir/1, Names -- clause_code:get_path()) of
        true -> clause_code:set_path(Names);
        false -> {error, bad_directory}
    end;
set(_) ->
    {error, bad_path}.

-spec add(first | last, file:filename() | atom()) -> true | {error, bad_directory}.
add(Where, Folder) ->
    Name = normalise(Folder),
    Path = clause_code:get_path(),
    case {filelib:is_dir(Name), Where} of
        {false, _} -> {error, bad_directory};
        {true, first} -> clause_code:set_path([Name | lists:delete(Name, Path)]);
        {true, last} -> lists:member(Name, Path) orelse clause_code:set_path(Path ++ [Name])
    end.

%% A folder, or an application by its name.
-spec delete(file:filename() | atom()) -> boolean() | {error, bad_name}.
delete(Name) when is_atom(Name); is_list(Name) ->
    Wanted = normalise(Name),
    Path = clause_code:get_path(),
    case lists:search(fun(Folder) -> Folder =:= Wanted orelse application_of(Folder) =:= Wanted end, Path) of
        {value, Found} -> clause_code:set_path(lists:delete(Found, Path));
        false -> false
    end;
delete(_) ->
    {error, bad_name}.

-spec replace(atom() | string(), file:filename()) -> true | {error, bad_directory | bad_name}.
replace(Application, Folder) ->
    Name = normalise(Application),
    New = normalise(Folder),
    case {filelib:is_dir(New), application_of(New)} of
        {false, _} ->
            {error, bad_directory};
        {true, Name} ->
            {Before, After} = lists:splitwith(fun(Old) -> application_of(Old) =/= Name end, clause_code:get_path()),
            clause_code:set_path(Before ++ [New | lists:sublist(After, 2, length(After))]);
        _ ->
            {error, bad_name}
    end.

-spec lib_dir(atom() | string()) -> file:filename() | {error, bad_name}.
lib_dir(Application) ->
    Name = normalise(Application),
    case lists:search(fun(Folder) -> application_of(Folder) =:= Name end, clause_code:get_path()) of
        {value, Folder} -> application_folder(Folder);
        false -> {error, bad_name}
    end.

-spec where_is_file([file:filename()], file:filename()) -> file:filename() | non_existing.
where_is_file([Folder | Rest], Name) ->
    File = filename:append(Folder, Name),
    case filelib:is_file(File) of
        true -> File;
        false -> where_is_file(Rest, Name)
    end;
where_is_file([], _) ->
    non_existing.

%% The name of every module on the path, once for each folder that has it, with its file.
-spec sources() -> [{string(), file:filename()}].
sources() ->
    [{filename:basename(Name, ".erl"), filename:join(Folder, Name)}
     || OnPath <- clause_code:get_path(), Folder <- source_folders(OnPath), Name <- filelib:wildcard("*.erl", Folder)].

-spec source_folders(file:filename()) -> [file:filename()].
source_folders(Folder) ->
    [Folder | [filename:join(filename:dirname(Folder), "src") || filename:basename(Folder) =:= "ebin"]].

-spec normalise(file:filename() | atom()) -> string().
normalise(Folder) ->
    unicode:characters_to_list(filename:join([Folder])).

-spec application_folder(string()) -> string().
application_folder(Folder) ->
    case filename:basename(Folder) of
        Part when Part =:= "ebin"; Part =:= "src" -> filename:dirname(Folder);
        _ -> Folder
    end.

%% The name of the application's folder, without its version.
-spec application_of(string()) -> string().
application_of(Folder) ->
    without_version(filename:basename(application_folder(Folder))).

-spec without_version(string()) -> string().
without_version([$-, Digit | _]) when Digit >= $0, Digit =< $9 -> [];
without_version([Character | Rest]) -> [Character | without_version(Rest)];
without_version([]) -> [].
