%% Seeded random patterns, options and subjects. Each pattern runs often enough to get machine code,
%% and once on a subject of several windows.
-module(regex_random).
-export([main/1]).

main(_) ->
    rand:seed(exsss, 2027),
    [trial(N) || N <- lists:seq(1, 400)],
    ok.

trial(N) ->
    Source = lists:flatten(alternatives(2)),
    Compile = [unicode | some([caseless, multiline, dotall, ungreedy, ucp, dollar_endonly,
                               {newline, anycrlf}])],
    {ok, Pattern} = re:compile(Source, Compile),
    Short = [exercise(subject(rand:uniform(12) - 1), Source, Compile, Pattern) || _ <- lists:seq(1, 30)],
    Long = [[lists:duplicate(rand:uniform(20), [lists:duplicate(20, $-), $\n]), subject(6)]
            || _ <- lists:seq(1, 90)],
    io:format("~w ~w ~w~n", [N, digest(Short), digest(re:run(Long, Pattern, [global, notempty]))]).

exercise(Subject, Source, Compile, Pattern) ->
    Run = some([anchored, notbol, noteol, notempty, notempty_atstart]),
    Capture = {capture, pick([all, first, all_but_first, none, [2, 1]]), pick([index, list, binary])},
    [re:run(Subject, Source, [Capture | Compile ++ Run]),
     re:run(Subject, Pattern, [global, Capture | Run]),
     re:replace(Subject, Pattern, "<&\\1>", [global, {return, list} | Run]),
     re:split(Subject, Pattern, Run)].

alternatives(Depth) -> lists:join($|, [sequence(Depth) || _ <- lists:seq(1, rand:uniform(2))]).

sequence(Depth) -> [item(Depth) || _ <- lists:seq(1, rand:uniform(3))].

item(Depth) ->
    case rand:uniform(8) of
        1 -> pick(["^", "$", "\\b", "\\B", "(?=a)", "(?!b)", "(?<=a)", "(?<!b)", "\\z", "\\G", ""]);
        Kind when Kind < 4, Depth > 0 ->
            [pick(["(", "(", "(?:"]), alternatives(Depth - 1), $), pick(["", "", "?", "??"])];
        _ ->
            [pick(["a", "b", "c", "é", "[ab]", "[^a\\n-]", "\\w", "\\d", " ", "\\R"]),
             pick(["", "", "", "*", "+", "?", "*?", "++", "{2}", "{,2}", "{1,3}"])]
    end.

subject(Length) -> [pick("aaabbcAÉé1 \n\r€") || _ <- lists:seq(1, Length)].

pick(List) -> lists:nth(rand:uniform(length(List)), List).

some(List) -> [Item || Item <- List, rand:uniform(5) =:= 1].

digest(Term) -> erlang:phash2(Term).
