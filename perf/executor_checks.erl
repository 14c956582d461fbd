%% The executor's figures that are no race: `clause-jit perf/executor_checks.erl NAME`, and the same
%% through escript for OTP. docs/performance.md says how each is read.
-module(executor_checks).
-export([main/1]).

main(["idle", Count]) ->
    Parent = self(),
    Pids = [spawn(fun() -> Parent ! ready, receive stop -> ok end end) || _ <- lists:seq(1, list_to_integer(Count))],
    [receive ready -> ok end || _ <- Pids],
    io:format("~w idle processes~n", [length(Pids)]);
main(["chain", Count]) ->
    Parent = self(),
    {First, Ref} = spawn_monitor(fun() -> chain(list_to_integer(Count), Parent) end),
    Last = receive {last, Pid} -> Pid end,
    {Microseconds, _} = timer:tc(fun() -> exit(Last, broken), receive {'DOWN', Ref, _, First, broken} -> ok end end),
    io:format("the chain ended in ~w ms~n", [Microseconds div 1000]);
main(["sleep"]) ->
    [spawn(fun() -> receive never -> ok end end) || _ <- lists:seq(1, 100)],
    timer:sleep(500),
    statistics(runtime),
    timer:sleep(3000),
    io:format("~w ms of CPU in 3 s~n", [element(2, statistics(runtime))]);
main(["busy"]) ->
    spin(50000000, 1),
    Run = fun() ->
        Refs = [element(2, spawn_monitor(fun() -> spin(500000000, Seed) end)) || Seed <- [1, 2]],
        [receive {'DOWN', Ref, _, _, normal} -> ok end || Ref <- Refs]
    end,
    io:format("two busy processes took ~w ms~n", [element(1, timer:tc(Run)) div 1000]);
main(["timer", Load]) ->
    Parent = self(),
    spawn(fun() -> Step = load(Load), Step(), Parent ! ready, repeat(Step) end),
    receive ready -> ok end,
    [lateness() || _ <- lists:seq(1, 600)],
    Sorted = lists:sort([lateness() || _ <- lists:seq(1, 3000)]),
    io:format("beside ~s, a 1 ms timer is late by ~w us (median), ~w us (99th percentile)~n",
              [Load, lists:nth(1500, Sorted), lists:nth(2970, Sorted)]).

chain(1, Parent) ->
    Parent ! {last, self()},
    receive never -> ok end;
chain(Count, Parent) ->
    spawn_link(fun() -> chain(Count - 1, Parent) end),
    receive never -> ok end.

spin(0, Sum) -> Sum;
spin(Count, Sum) -> spin(Count - 1, (Sum * 31 + Count) band 16#ffffff).

load("spin") ->
    fun() -> spin(1000000, 1) end;
load("collect") ->
    %% Four words for each element make 100 MB.
    put(live, [{N} || N <- lists:seq(1, 3300000)]),
    fun erlang:garbage_collect/0;
load("builtin") ->
    Large = (1 bsl 2000000) - 1,
    fun() -> put(digits, integer_to_binary(Large)) end.

repeat(Step) ->
    Step(),
    repeat(Step).

lateness() ->
    Start = erlang:monotonic_time(microsecond),
    receive after 1 -> erlang:monotonic_time(microsecond) - Start - 1000 end.
