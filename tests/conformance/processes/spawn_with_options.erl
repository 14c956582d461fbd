%% spawn_opt, and the forms of spawn that name this node.
-module(spawn_with_options).
-export([main/1]).

main(_) ->
    process_flag(trap_exit, true),
    {Both, BothRef} = spawn_opt(fun() -> exit(both) end, [link, monitor]),
    show("link and monitor", {await(BothRef), receive {'EXIT', Both, Why} -> Why end}),
    {Tagged, Alias} = spawn_opt(fun idle/0, [{monitor, [{tag, gone}, {alias, demonitor}]}]),
    Alias ! through_alias,
    Tagged ! {exit, asked},
    show("monitor options", {next(), next() =:= {gone, Alias, process, Tagged, asked}}),
    [show("option", {Option, attempt(fun() -> is_pid(spawn_opt(fun() -> ok end, [Option])) end)})
     || Option <- [{priority, low}, {priority, top}, {min_heap_size, 1000}, {min_heap_size, -1},
                   {min_bin_vheap_size, 1000}, {fullsweep_after, 0}, {message_queue_data, off_heap},
                   {async_dist, false}, {monitor, [bogus]}, {reply, no}, bogus]],
    [show("bad list", attempt(fun() -> spawn_opt(fun idle/0, List) end)) || List <- [link, [link | monitor]]],
    Exit = fun() -> exit(here) end,
    show("monitored on this node", [await(Ref) || {_, Ref} <- [
        spawn_monitor(node(), Exit), spawn_monitor(node(), erlang, exit, [here]),
        spawn_opt(node(), Exit, [monitor]), spawn_opt(node(), erlang, exit, [here], [monitor])]]),
    show("linked on this node", [receive {'EXIT', Pid, Reason} -> Reason end
                                 || Pid <- [spawn_link(node(), Exit), spawn_link(node(), erlang, exit, [here])]]),
    Me = self(),
    spawn(node(), fun() -> Me ! plain end),
    show("on this node", next()).

show(Label, Value) -> io:format("~s: ~0p~n", [Label, Value]).

attempt(Fun) ->
    try Fun() catch Class:Reason -> {Class, Reason} end.

await(Ref) ->
    receive {'DOWN', Ref, _, _, Reason} -> Reason end.

next() ->
    receive Message -> Message end.

idle() ->
    receive stop -> ok; {exit, Reason} -> exit(Reason) end.
