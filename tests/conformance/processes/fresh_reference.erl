%% A receive on a new reference does not look through the messages that were there before it.
-module(fresh_reference).
-export([main/1]).

main(_) ->
    Echo = spawn(fun Echo() -> receive {From, Ref} -> From ! {Ref, echo}, Echo() end end),
    Backlog = lists:seq(1, 100000),
    [self() ! N || N <- Backlog],
    {reductions, Before} = process_info(self(), reductions),
    [begin ask(Echo), call(Echo), run() end || _ <- lists:seq(1, 100)],
    {reductions, After} = process_info(self(), reductions),
    show("300 receives cost less than one look through the mailbox", After - Before < length(Backlog)),
    Old = make_ref(),
    self() ! {Old, early},
    Newer = [make_ref() || _ <- lists:seq(1, 5)],
    [self() ! {Ref, N} || {N, Ref} <- lists:enumerate(Newer)],
    show("older references", [receive {Ref, Value} -> Value end || Ref <- lists:reverse([Old | Newer])]),
    New = make_ref(),
    show("a clause without it", receive {New, _} -> never; 1 -> first end),
    show("timeout", receive {New, _} -> never after 1 -> timeout end),
    show("backlog is intact", drain() =:= tl(Backlog)).

ask(Echo) ->
    Ref = make_ref(),
    Echo ! {self(), Ref},
    receive {Ref, echo} -> ok end.

call(Echo) ->
    Ref = monitor(process, Echo, [{alias, demonitor}]),
    Echo ! {Ref, Ref},
    receive {Ref, echo} -> demonitor(Ref, [flush]); {'DOWN', Ref, _, _, Why} -> exit(Why) end.

run() ->
    {_, Ref} = spawn_monitor(fun() -> ok end),
    receive {'DOWN', Ref, _, _, normal} -> ok end.

show(Label, Value) -> io:format("~s: ~0p~n", [Label, Value]).

drain() ->
    receive Message -> [Message | drain()] after 0 -> [] end.
