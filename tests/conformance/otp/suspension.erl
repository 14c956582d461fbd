%% A suspended process does not run until each of its suspenders has resumed it, or has ended.
-module(suspension).
-export([main/1]).

main(_) ->
    Me = self(),
    Count = atomics:new(1, []),
    Busy = spawn(fun Spin() -> atomics:add(Count, 1, 1), Spin() end),
    Moves = fun() -> Before = atomics:get(Count, 1), timer:sleep(20), atomics:get(Count, 1) > Before end,
    show("suspend", [erlang:suspend_process(Busy), erlang:suspend_process(Busy, [unless_suspending]), erlang:suspend_process(Busy, [])]),
    show("held", {Moves(), process_info(Busy, status), process_info(Me, suspending) =:= {suspending, [{Busy, 2, 0}]}, garbage_collect(Busy)}),
    erlang:resume_process(Busy),
    show("still held", Moves()),
    erlang:resume_process(Busy),
    until(Moves),
    show("once too often", attempt(fun() -> erlang:resume_process(Busy) end)),
    show("by one that ends", fresh(fun() -> erlang:suspend_process(Busy), Moves() end)),
    until(Moves),
    erlang:suspend_process(Busy, [{asynchronous, tag}]),
    show("asynchronous", receive {tag, State} -> State end),
    Ref = monitor(process, Busy),
    exit(Busy, kill),
    show("killed while held", await(Ref)),
    erlang:suspend_process(Busy, [{asynchronous, tag}]),
    show("ended", receive {tag, Later} -> Later end),
    [begin
         Pid = settle(spawn(fun() -> Me ! receive M -> M after Timeout -> timeout end end)),
         erlang:suspend_process(Pid),
         [Pid ! M || M <- Mail],
         timer:sleep(Pause),
         Early = drain(),
         erlang:resume_process(Pid),
         show("waiter", {Early, receive Answer -> Answer end})
     end || {Timeout, Mail, Pause} <- [{infinity, [one, two], 10}, {300, [], 350}]],
    Idle = spawn(fun idle/0),
    show("bad", [attempt(fun() -> erlang:suspend_process(P, O) end) || {P, O} <- [{Me, []}, {x, []}, {Idle, [x]}, {Idle, x}, {Busy, []}]]).

until(Check) -> Check() orelse until(Check).

show(Label, Value) -> io:format("~s: ~0kp~n", [Label, Value]).

attempt(Fun) ->
    try Fun() catch Class:Reason -> {Class, Reason} end.

drain() ->
    receive Message -> [Message | drain()] after 0 -> [] end.

await(Ref) ->
    receive {'DOWN', Ref, _, _, Reason} -> Reason end.

fresh(Fun) ->
    {_, Ref} = spawn_monitor(fun() -> exit(Fun()) end),
    await(Ref).

idle() ->
    receive stop -> ok end.

settle(Pid) ->
    case process_info(Pid, status) of
        {status, waiting} -> Pid;
        _ -> timer:sleep(1), settle(Pid)
    end.
