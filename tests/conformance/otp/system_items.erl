%% What the system says of itself follows what the program does; its flags are kept.
-module(system_items).
-export([main/1]).

main(_) ->
    [show("info", {I, attempt(fun() -> erlang:system_info(I) end)})
     || I <- [otp_release, {wordsize, external}, {wordsize, x}, garbage_collection, max_heap_size, min_heap_size, time_warp_mode,
              time_offset, threads, creation, bogus, "machine"]],
    show("start", erlang:system_info(start_time) =< erlang:monotonic_time()),
    Logger = erlang:system_flag(system_logger, self()),
    show("logger", {erlang:system_info(system_logger) =:= self(), erlang:system_flag(system_logger, Logger) =:= self()}),
    show("defaults", [erlang:system_flag(fullsweep_after, 9), erlang:system_flag(min_heap_size, 500), erlang:system_info(fullsweep_after)]),
    show("inherited", process_info(spawn(timer, sleep, [infinity]), [fullsweep_after, min_heap_size])),
    [show("bad flag", attempt(fun() -> erlang:system_flag(F, V) end)) || {F, V} <- [{system_logger, x}, {backtrace_depth, -1}, {bogus, 1}]],
    Items = [reductions, exact_reductions, context_switches, garbage_collection],
    Before = [element(1, statistics(I)) || I <- Items],
    [begin length(lists:seq(1, 50000)), garbage_collect(), timer:sleep(1) end || _ <- [1, 2, 3]],
    show("statistics grow", [element(1, statistics(I)) > N || I <- Items && N <- Before]),
    show("load", {statistics(total_active_tasks) >= 1, length(statistics(run_queue_lengths_all)) - erlang:system_info(schedulers),
                  statistics(scheduler_wall_time), attempt(fun() -> statistics(x) end)}),
    Memory = erlang:memory(),
    #{total := Total, processes := Processes, system := System} = maps:from_list(Memory),
    show("memory", {[K || {K, _} <- Memory], Total =:= Processes + System}),
    show("binary", grows(binary, fun() -> binary:copy(<<1>>, 8000000) end)),
    show("processes", grows(processes, fun() -> lists:seq(1, 500000) end)),
    Tables = erlang:system_info(ets_count),
    show("ets", {grows(ets, fun() -> ets:insert(ets:new(t, []), [{N} || N <- lists:seq(1, 200000)]) end), erlang:system_info(ets_count) - Tables}),
    show("bad type", [attempt(fun() -> erlang:memory(T) end) || T <- [x, [total, x], 1, []]]),
    Clock = monitor(time_offset, clock_service),
    show("clock", {process_info(self(), monitors), demonitor(Clock, [info]), attempt(fun() -> monitor(time_offset, x) end)}),
    show("offset", abs(erlang:system_time() - erlang:monotonic_time() - erlang:time_offset()) < 1000000000),
    show("nodes", [attempt(fun() -> nodes(K) end) || K <- [this, known, [visible, hidden], connected, x]]),
    show("node info", {nodes(this, #{node_type => true, connection_id => true}), nodes([this], #{}), attempt(fun() -> nodes(this, #{x => true}) end)}),
    persistent_terms(),
    arrays().

grows(Type, Make) ->
    garbage_collect(),
    Before = erlang:memory(Type),
    put(kept, Make()),
    Grown = erlang:memory(Type) - Before > 4000000,
    erase(kept),
    Grown.

persistent_terms() ->
    #{count := Count} = persistent_term:info(),
    [persistent_term:put({key, N}, [N]) || N <- lists:seq(1, 1000)],
    #{count := More, memory := Bytes} = persistent_term:info(),
    [persistent_term:put({key, N}, [N]) || N <- lists:seq(1, 1000)],
    show("terms", {More - Count, map_get(memory, persistent_term:info()) - Bytes, lists:sum([hd(persistent_term:get({key, N})) || N <- lists:seq(1, 1000)])}),
    show("put_new", [attempt(fun() -> persistent_term:put_new(K, V) end) || {K, V} <- [{{key, 1}, [1]}, {{key, 1}, [1.0]}, {{key, 1.0}, x}]]),
    show("again", [persistent_term:erase({key, 1}), persistent_term:get({key, 1}, gone), persistent_term:put_new({key, 1}, y), persistent_term:get({key, 1})]).

arrays() ->
    A = atomics:new(1, []),
    {_, Raw} = C = counters:new(1, [write_concurrency]),
    persistent_term:put(array, A),
    [show("array", attempt(fun() -> apply(M, F, Args) end)) || {M, F, Args} <- [
        {atomics, add_get, [persistent_term:get(array), 1, (1 bsl 64) - 1]}, {atomics, get, [A, 1]}, {atomics, add, [A, 1, 1 bsl 64]},
        {atomics, add, [A, 1, -(1 bsl 63) - 1]}, {atomics, get, [A, 0]}, {atomics, get, [make_ref(), 1]}, {atomics, get, [Raw, 1]},
        {atomics, put, [A, 1, 1.0]}, {atomics, new, [1 bsl 70, []]}, {atomics, new, [-1, []]}, {atomics, new, [1, [x]]}, {atomics, info, [x]},
        {counters, sub, [C, 1, 1 bsl 63]}, {counters, sub, [C, 1, 1]}, {counters, get, [C, 1]}, {counters, get, [C, 2]},
        {counters, put, [C, 1, 1 bsl 63]}, {counters, new, [0, [write_concurrency]]}]].

show(Label, Value) -> io:format("~s: ~0kp~n", [Label, Value]).

attempt(Fun) ->
    try Fun() catch Class:Reason -> {Class, Reason} end.

