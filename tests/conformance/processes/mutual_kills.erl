%% Running processes that kill, link to and inspect each other at once never deadlock.
-module(mutual_kills).
-export([main/1]).

main(_) ->
    show("duel", lists:usort([lists:member(killed, ring(2, fun(Next) -> exit(Next, kill) end)) || _ <- lists:seq(1, 200)])),
    show("ring of killers", lists:usort([lists:member(killed, ring(7, fun(Next) -> exit(Next, kill) end))
                                         || _ <- lists:seq(1, 50)])),
    show("ring of inspectors", lists:usort(ring(7, fun(Next) ->
        [process_info(Next, message_queue_len) || _ <- lists:seq(1, 300)]
    end))),
    show("many killers of one", lists:usort(lists:append([execution() || _ <- lists:seq(1, 30)]))),
    show("linked spinners", lists:usort(lists:append([web() || _ <- lists:seq(1, 20)]))).

%% The exit reasons of processes that each act on the next.
ring(Size, Act) ->
    {Pids, Refs} = lists:unzip([spawn_monitor(fun() -> Act(next()) end) || _ <- lists:seq(1, Size)]),
    [Pid ! Next || Pid <- Pids && Next <- tl(Pids) ++ [hd(Pids)]],
    [await(Ref) || Ref <- Refs].

execution() ->
    Victim = spawn(fun() -> spin(0) end),
    Killers = [spawn_monitor(fun() -> exit(Victim, kill), exit({alive, is_process_alive(Victim)}) end)
               || _ <- lists:seq(1, 6)],
    [await(Ref) || {_, Ref} <- Killers].

web() ->
    Me = self(),
    {Pids, Refs} = lists:unzip([spawn_monitor(fun() -> [link(P) || P <- next()], Me ! linked, spin(0) end)
                                || _ <- lists:seq(1, 6)]),
    [Pid ! Pids || Pid <- Pids],
    [linked = next() || _ <- Pids],
    [spawn(fun() -> exit(Pid, boom) end) || Pid <- lists:sublist(Pids, 3)],
    [await(Ref) || Ref <- Refs].

show(Label, Value) -> io:format("~s: ~0p~n", [Label, Value]).

await(Ref) ->
    receive {'DOWN', Ref, _, _, Reason} -> Reason end.

next() ->
    receive Message -> Message end.

spin(N) -> spin((N + 1) band 1023).
