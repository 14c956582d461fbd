%% Replaced and erased persistent terms are freed, but not while a process, a message or a table has a part of one.
-module(persistent_updates).
-export([main/1]).

main(_) ->
    persistent_term:put(value, value(0)),
    Table = ets:new(table, []),
    ets:insert(Table, {stored, persistent_term:get(value)}),
    Holders = [holder(Take, Busy) || Take <- [fun(V) -> V end, fun({_, List, _}) -> tl(List) end,
                                              fun({_, _, <<_, Long/binary>>}) -> Long end,
                                              fun({_, _, <<Short:5/binary, _/binary>>}) -> Short end],
                                     Busy <- [false, true]],
    Mailed = spawn(fun() -> receive {check, From} -> receive Value -> From ! {self(), Value =:= value(0)} end end end),
    Mailed ! persistent_term:get(value),

    [persistent_term:put(value, value(N)) || N <- lists:seq(1, 600)],
    [begin persistent_term:put({key, N}, value(N)), persistent_term:erase({key, N}) end || N <- lists:seq(1, 600)],

    show("holders", [begin Pid ! {check, self()}, receive {Pid, Same} -> Same end end || Pid <- [Mailed | Holders]]),
    show("table", ets:lookup_element(Table, stored, 2) =:= value(0)),
    show("newest", {persistent_term:get(value) =:= value(600), persistent_term:get({key, 600}, erased)}),
    show("under a quarter of what was stored", maps:get(memory, persistent_term:info()) < 1200 * 60000 div 4).

%% About 60 KB.
value(N) -> {N, lists:duplicate(2000, N), binary:copy(<<N:32>>, 7000)}.

holder(Take, Busy) ->
    Parent = self(),
    Pid = spawn(fun() ->
                        Part = Take(persistent_term:get(value)),
                        Parent ! {self(), holding},
                        await_check(Busy) ! {self(), Part =:= Take(value(0))}
                end),
    receive {Pid, holding} -> Pid end.

await_check(Busy) ->
    receive {check, From} -> From after case Busy of true -> 0; false -> infinity end -> erlang:yield(), await_check(Busy) end.

show(Label, Value) -> io:format("~s: ~0p~n", [Label, Value]).
