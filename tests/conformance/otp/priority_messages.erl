%% Priority messages overtake ordinary ones, and keep their own order.
-module(priority_messages).
-export([main/1]).

main(_) ->
    process_flag(trap_exit, true),
    Plain = alias(),
    Urgent = alias([priority]),
    show("enabled", process_info(self(), priority_messages)),
    Me = self(),
    fresh(fun() ->
        Me ! 1, erlang:send(Urgent, a, [priority]), Urgent ! 2, erlang:send(Plain, 3, [priority]),
        erlang:send(Me, 4, [priority]), erlang:send(Urgent, b, [priority])
    end),
    show("sends", drain()),
    [Me ! N || N <- [1, 2, 3]],
    fresh(fun() -> erlang:send(Urgent, a, [priority]), erlang:send(Urgent, b, [priority]) end),
    receive 2 -> ok end, receive a -> ok end,
    fresh(fun() -> erlang:send(Urgent, c, [priority]) end),
    show("after selective receives", drain()),
    Me ! old,
    Once = alias([reply, priority]),
    spawn(fun() -> timer:sleep(5), [erlang:send(Once, {Once, N}, [priority]) || N <- [1, 2]] end),
    show("reply behind a new reference", {receive {Once, N} -> N end, drain()}),
    Me ! first,
    fresh(fun() -> exit(Urgent, plain), exit(Plain, refused, [priority]), exit_signal(Urgent, urgent, [priority]) end),
    show("exits", reasons()),
    unalias(Urgent),
    show("disabled", process_info(self(), priority_messages)),
    [begin
         Me ! first,
         Pid = Start(),
         Ref = monitor(process, Pid),
         Enabled = process_info(self(), priority_messages),
         exit(Pid, gone),
         await(Ref),
         timer:sleep(5),
         show(Label, {Enabled, reasons()})
     end || {Label, Start} <- [
        {"link", fun() -> P = spawn(fun idle/0), link(P, [priority]), P end},
        {"link again", fun() -> P = spawn(fun idle/0), link(P, [priority]), link(P), P end},
        {"monitor", fun() -> P = settle(spawn(fun idle/0)), monitor(process, P, [priority]), P end},
        {"spawn link", fun() -> spawn_opt(fun idle/0, [{link, [priority]}]) end},
        {"spawn monitor", fun() -> element(1, spawn_opt(fun idle/0, [{monitor, [priority]}])) end}]],
    show("bad", [attempt(F) || F <- [fun() -> link(Me, [x]) end, fun() -> exit(Me, x, x) end, fun() -> alias([{priority, 1}]) end]]).

reasons() -> [if is_tuple(M) -> element(tuple_size(M), M); true -> M end || M <- drain()].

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
