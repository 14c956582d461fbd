%% At --max-processes every form of spawn fails with system_limit, until a process ends.
%% options: --max-processes 100
%% oracle: none
-module(process_limit).
-export([main/1]).

main(_) ->
    [Last | _] = fill([]),
    show("full", {erlang:system_info(process_count), erlang:system_info(process_limit)}),
    show("forms", lists:usort([attempt(fun() -> erlang:F(fun idle/0) end) || F <- [spawn, spawn_link, spawn_monitor]])),
    show("with options", attempt(fun() -> spawn_opt(timer, sleep, [1], [link, monitor]) end)),
    Id = spawn_request(fun idle/0, [monitor]),
    show("request", drain() =:= [{spawn_reply, Id, error, system_limit}]),
    exit(Last, kill),
    show("one place, used in turn", lists:usort([await(element(2, spawn_monitor(fun() -> ok end))) || _ <- lists:seq(1, 10000)])),
    show("an old pid stays dead", {length(fill([])), is_process_alive(Last)}).

fill(Pids) ->
    try spawn(fun idle/0) of
        Pid -> fill([Pid | Pids])
    catch
        error:system_limit -> Pids
    end.

show(Label, Value) -> io:format("~s: ~0p~n", [Label, Value]).

attempt(Fun) ->
    try Fun() catch Class:Reason -> {Class, Reason} end.

await(Ref) ->
    receive {'DOWN', Ref, _, _, Reason} -> Reason end.

drain() ->
    receive Message -> [Message | drain()] after 0 -> [] end.

idle() ->
    receive stop -> ok; {exit, Reason} -> exit(Reason) end.
