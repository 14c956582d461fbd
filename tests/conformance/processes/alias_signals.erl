%% Exit signals reach an active alias, and a monitor of oneself makes no alias.
-module(alias_signals).
-export([main/1]).

main(_) ->
    [show("to an alias", {F, Trap, Why, signal(F, Trap, Why)})
     || F <- [exit, exit_signal], Trap <- [false, true], Why <- [normal, boom, kill]],
    Own = alias(),
    exit(Own, normal),
    unalias(Own),
    exit(Own, kill),
    show("own alias", survived),
    Ended = fresh(fun erlang:alias/0),
    show("alias of an ended process", {exit(Ended, kill), Ended ! hello}),
    [begin
         Ref = monitor(process, self(), [{alias, Mode}]),
         Ref ! lost,
         show("monitor of oneself", {Mode, unalias(Ref), demonitor(Ref, [info]), drain()})
     end || Mode <- [explicit_unalias, demonitor, reply_demonitor]],
    Me = self(),
    Alias = alias(),
    fresh(fun() -> [lists:nth(1 + N rem 2, [Me, Alias]) ! N || N <- lists:seq(1, 1000)] end),
    show("one order through a pid and an alias", drain() =:= lists:seq(1, 1000)).

signal(F, Trap, Why) ->
    Me = self(),
    {Pid, Ref} = spawn_monitor(fun() ->
        process_flag(trap_exit, Trap),
        Me ! alias(),
        receive report -> exit({survived, [{From =:= Me, Reason} || {'EXIT', From, Reason} <- drain()]}) end
    end),
    true = erlang:F(next(), Why),
    Pid ! report,
    await(Ref).

show(Label, Value) -> io:format("~s: ~0p~n", [Label, Value]).

%% The value of Fun, computed in a new process.
fresh(Fun) ->
    {_, Ref} = spawn_monitor(fun() -> exit({value, Fun()}) end),
    {value, Value} = await(Ref),
    Value.

await(Ref) ->
    receive {'DOWN', Ref, _, _, Reason} -> Reason end.

next() ->
    receive Message -> Message end.

drain() ->
    receive Message -> [Message | drain()] after 0 -> [] end.
