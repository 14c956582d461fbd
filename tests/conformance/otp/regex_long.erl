%% Searches that outlast a slice: large subjects, deep backtracking, and a caller that is killed.
-module(regex_long).
-export([main/1]).

main(_) ->
    Words = binary:copy(<<"one twö three\r\n"/utf8>>, 40000),
    show(re:run(Words, "\\w+", [global, unicode, ucp, {capture, all, list}])),
    show(re:replace(Words, "e+", "[&]", [global, {return, binary}])),
    show(re:split(Words, "\\s+")),
    [show(re:run([Words, "end"], Source, [multiline]))
     || Source <- ["end", "^end", ".*end", "\\Gend", "(*COMMIT)end", "absent", "(?i)END", "[eE]N[dD]|$x",
                   "[Ee]n[Dd]", "\\w+@", "^one\\d"]],
    show(re:run(binary:copy(<<"ab">>, 100000), "^(?:(a)|(b))*$")),
    show(re:run(binary:copy(<<"ab">>, 100000), "(*NO_JIT)^(?:(a)|(b))*$")),
    show(try re:run(<<Words/binary, 255>>, <<"one">>, [unicode]) catch error:Reason -> Reason end),
    [show(re:run([binary:copy(<<"-">>, Gap), "€x"], "€x", [unicode])) || Gap <- lists:seq(8189, 8194)],

    Hard = binary:copy(<<"aaaaaaaaaaaaaaaaaaaa!">>, 2000),
    Searches = [spawn_monitor(fun() -> re:run(Hard, "(a+)+!\\d|!", [global]) end) || _ <- lists:seq(1, 4)],
    receive after 20 -> ok end,
    [exit(Pid, kill) || {Pid, _} <- Searches],
    show([receive {'DOWN', Monitor, _, _, Why} -> Why end || {_, Monitor} <- Searches]).

show(Term) -> io:format("~W ~w~n", [Term, 6, erlang:phash2(Term)]).
