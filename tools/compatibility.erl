%% Prints the table of docs/compatibility.md, or with `--update PAGE` replaces it there.
%%
%%     clause-jit tools/compatibility.erl [--update PAGE]
%%
%% OTP's sources say which functions a runtime has to supply: those whose body is a stub, and all the
%% documented ones of a module that erlib/ replaces. The running Clause says which it has.
-module(compatibility).
-export([main/1]).

-define(APPLICATIONS, [erts, kernel, stdlib, crypto]).
-define(HEADING, <<"| module | there | missing |\n">>).

-type name() :: {atom(), arity()}.
-type forms() :: [erl_parse:abstract_form() | tuple()].

-spec main([string()]) -> ok.
main([]) ->
    io:put_chars(table());
main(["--update", Page]) ->
    {ok, Text} = file:read_file(Page),
    [Before, Old] = binary:split(Text, ?HEADING),
    [_, After] = binary:split(Old, <<"\n\n">>),
    ok = file:write_file(Page, [Before, table(), $\n, After]).

-spec table() -> iolist().
table() ->
    Sources = [{list_to_atom(filename:basename(File, ".erl")), File}
               || Application <- ?APPLICATIONS,
                  File <- sources(Application)],
    [?HEADING, "|---|---|---|\n" | [row(Module, File) || {Module, File} <- lists:sort(Sources)]].

-spec sources(atom()) -> [file:filename()].
sources(Application) ->
    Folder = filename:join(code:lib_dir(Application), "src"),
    [filename:join(Folder, File) || File <- filelib:wildcard("*.erl", Folder)].

-spec row(module(), file:filename()) -> iolist().
row(Module, File) ->
    Needed = needed(Module, File),
    {There, Missing} = lists:partition(fun({Name, _}) -> is_there(Module, Name) end, Needed),
    [io_lib:format("| `~w` | ~w | ~s |~n", [Module, length(There), describe(Missing)]) || Needed =/= []].

%% Each with whether it is worth naming.
-spec needed(module(), file:filename()) -> [{name(), boolean()}].
needed(Module, File) ->
    {ok, Text} = file:read_file(File),
    case {is_replaced(Module), binary:match(Text, <<"erlang:nif_error(">>)} of
        {true, _} -> [{Name, true} || Name <- documented(forms(File))];
        {false, nomatch} -> [];
        {false, _} ->
            Forms = forms(File),
            Documented = documented(Forms),
            [{Name, lists:member(Name, Documented)} || Name <- stubs(Forms)]
    end.

-spec is_replaced(module()) -> boolean().
is_replaced(Module) ->
    filelib:is_regular(filename:join([filename:dirname(?FILE), "..", "erlib", atom_to_list(Module) ++ ".erl"])).

-spec forms(file:filename()) -> forms().
forms(File) ->
    Includes = [filename:join(code:lib_dir(Application), Folder)
                || Application <- [kernel, stdlib], Folder <- ["include", "src"]],
    {ok, Forms} = epp:parse_file(File, [{includes, Includes}]),
    Forms.

-spec stubs(forms()) -> [name()].
stubs(Forms) ->
    [{Name, Arity} || {function, _, Name, Arity, [{clause, _, _, _, [{call, _, Callee, _}]}]} <- Forms,
                      Name =/= nif_stub_error, is_stub_call(Callee)].

-spec is_stub_call(erl_parse:abstract_expr()) -> boolean().
is_stub_call({remote, _, {atom, _, erlang}, {atom, _, nif_error}}) -> true;
is_stub_call({atom, _, nif_stub_error}) -> true;
is_stub_call(_) -> false.

-spec documented(forms()) -> [name()].
documented(Forms) ->
    case [hidden || {attribute, _, moduledoc, false} <- Forms] of
        [] -> lists:usort([Name || {attribute, _, export, Names} <- Forms, Name <- Names]) -- hidden(Forms, false);
        _ -> []
    end.

%% A -doc attribute belongs to the next function, type or callback.
-spec hidden(forms(), boolean()) -> [name()].
hidden([{attribute, _, doc, false} | Forms], _) -> hidden(Forms, true);
hidden([{function, _, Name, Arity, _} | Forms], IsHidden) -> [{Name, Arity} || IsHidden] ++ hidden(Forms, false);
hidden([{attribute, _, Sort, _} | Forms], _) when Sort =:= type; Sort =:= opaque; Sort =:= nominal; Sort =:= callback ->
    hidden(Forms, false);
hidden([_ | Forms], IsHidden) -> hidden(Forms, IsHidden);
hidden([], _) -> [].

%% A stub is forwarded if jit/lower/replacements.h has a row for it.
-spec is_there(module(), name()) -> boolean().
is_there(Module, {Name, Arity}) ->
    erlang:is_builtin(Module, Name, Arity)
        orelse (is_replaced(Module) andalso lists:member({Name, Arity}, Module:module_info(exports)))
        orelse is_forwarded(Module, Name, Arity).

-spec is_forwarded(module(), atom(), arity()) -> boolean().
is_forwarded(Module, Name, Arity) ->
    {ok, Rows} = file:read_file(filename:join(filename:dirname(?FILE), "../jit/lower/replacements.h")),
    Row = io_lib:format("(\"~s\"_atom,\\s*|of_~s\\()\"\\Q~s\\E\"_atom,\\s*~w\\b", [Module, Module, Name, Arity]),
    re:run(Rows, Row) =/= nomatch.

-spec describe([{name(), boolean()}]) -> iolist().
describe(Missing) ->
    Named = maps:groups_from_list(fun({Name, _}) -> Name end, fun({_, Arity}) -> integer_to_list(Arity) end,
                                  lists:sort([Name || {Name, true} <- Missing])),
    Names = [io_lib:format("`~s/~s`", [Name, lists:join(",", Arities)])
             || Name := Arities <- maps:iterator(Named, ordered)],
    Internal = length([Name || {Name, false} <- Missing]),
    lists:join(", ", Names ++ [[integer_to_list(Internal), " internal"] || Internal > 0]).
