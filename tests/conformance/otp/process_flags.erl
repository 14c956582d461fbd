%% Process flags are checked, kept and read back; max_heap_size and error_handler act; so do hibernation and collection.
-module(process_flags).
-export([main/1, undefined_function/3, idle/0]).

main(_) ->
    [show("flag", {F, V, fresh(fun() -> attempt(fun() -> {process_flag(F, V), process_flag(F, V)} end) end)})
     || {F, V} <- [{async_dist, true}, {async_dist, 1}, {error_handler, "m"}, {fullsweep_after, 3}, {fullsweep_after, -1},
                   {max_heap_size, 10}, {max_heap_size, 100000}, {max_heap_size, #{kill => false}},
                   {max_heap_size, #{size => 0, kill => 1}}, {max_heap_size, #{size => 9999, error_logger => false}},
                   {min_heap_size, 0}, {min_heap_size, 1000}, {min_heap_size, 900000}, {min_bin_vheap_size, 50000},
                   {message_queue_data, off_heap}, {message_queue_data, x}, {priority, max}, {priority, top},
                   {save_calls, 3}, {save_calls, 10001}, {sensitive, true}, {trap_exit, 0}, {bogus, 1}]],
    Idle = settle(spawn_opt(?MODULE, idle, [], [{fullsweep_after, 7}, {min_heap_size, 300}, {max_heap_size, 5000}, {priority, low}])),
    show("options", process_info(Idle, [fullsweep_after, min_heap_size, max_heap_size, priority, initial_call, label, catchlevel,
                                        last_calls, trace, suspending, binary, sequential_trace_token, priority_messages])),
    [show("bad option", attempt(fun() -> spawn_opt(fun idle/0, O) end))
     || O <- [[{max_heap_size, 500}, {min_heap_size, 1000}], [{sensitive, true}], [priority], [{link, [x]}], [{min_heap_size, -1}]]],
    show("flag of another", [attempt(fun() -> process_flag(Idle, F, V) end) || {F, V} <- [{save_calls, 1}, {save_calls, 0}, {priority, low}]]),
    show("usual items", [K || {K, _} <- process_info(Idle)]),
    [show("odd items", attempt(fun() -> process_info(Idle, I) end)) || I <- [[], [status, status], [status | x], {dictionary}, [[]], 0]],
    show("own frames", fresh(fun own_frames/0)),
    show("sensitive", fresh(fun() ->
        put(a, 1), self() ! m, process_flag(sensitive, true),
        process_info(self(), [dictionary, {dictionary, a}, messages, backtrace])
    end)),
    show("label", fresh(fun() -> proc_lib:set_label({job, 1}), process_info(self(), label) end)),
    show("error_handler", fresh(fun() -> process_flag(error_handler, ?MODULE), no_such_module:f(1, 2) end)),
    heap_limits(),
    shrinking(),
    show("collect", [attempt(fun() -> garbage_collect(P, O) end)
                     || {P, O} <- [{Idle, [{type, minor}]}, {Idle, [{async, a}]}, {self(), [{async, b}]}, {Idle, [x]}, {x, []}]]),
    show("results", [receive {garbage_collect, Id, R} -> R end || Id <- [a, b]]),
    show("iterator", {[self(), Idle] -- iterate(erlang:processes_iterator()), attempt(fun() -> erlang:processes_next(x) end), drain()}).

own_frames() ->
    [{current_function, F}, {current_stacktrace, [{M, Name, A, _} | _]}] = process_info(self(), [current_function, current_stacktrace]),
    {F, {M, Name, A}}.

undefined_function(M, F, Args) -> {handled, M, F, Args}.

heap_limits() ->
    Limit = #{size => 50000, error_logger => false},
    Hold = fun() -> Bins = [binary:copy(<<N>>, 100000) || N <- lists:seq(1, 50)], garbage_collect(), length(Bins) end,
    [begin
         {_, Ref} = spawn_opt(fun() -> exit(Fun()) end, [monitor, {max_heap_size, maps:merge(Limit, More)}]),
         show(Label, await(Ref))
     end || {Label, More, Fun} <- [
        {"garbage does not count", #{}, fun() -> lists:sum([length(lists:seq(1, N)) || N <- lists:seq(1, 1000)]) end},
        {"frames count", #{}, fun() -> descend(10000000) end},
        {"no kill", #{kill => false}, fun() -> length(lists:seq(1, 500000)) end},
        {"binaries do not count", #{}, Hold},
        {"unless asked", #{include_shared_binaries => true}, Hold}]].

descend(0) -> 0;
descend(N) -> descend(N - 1) bxor N.

shrinking() ->
    [begin
         Pid = settle(spawn(fun() -> deep(100000, Sleep) end)),
         Then(Pid),
         {memory, Bytes} = process_info(Pid, memory),
         show(Label, {Bytes < 10000, process_info(Pid, current_function)})
     end || {Label, Sleep, Then} <- [
        {"hibernate/3", fun() -> erlang:hibernate(?MODULE, idle, []) end, fun(_) -> ok end},
        {"deep and idle", fun idle/0, fun garbage_collect/1}]],
    Pid = settle(spawn(fun() -> put(n, length(lists:seq(1, 100000))), erlang:hibernate(), idle() end)),
    show("hibernate/0", element(2, process_info(Pid, memory)) < 10000).

deep(0, Fun) -> Fun();
deep(N, Fun) -> [{N} | deep(N - 1, Fun)].

iterate(Iterator) ->
    case erlang:processes_next(Iterator) of
        {Pid, Next} -> [Pid | iterate(Next)];
        none -> []
    end.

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
