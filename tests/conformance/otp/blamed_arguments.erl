%% A failed call to a process, timer or system builtin blames the argument that was wrong.
-module(blamed_arguments).
-export([main/1]).

main(_) ->
    Self = self(),
    {Dead, Monitor} = spawn_monitor(fun() -> ok end),
    receive {'DOWN', Monitor, _, _, _} -> ok end,
    Nameless = spawn(fun() -> receive stop -> ok end end),
    register(taken, Self),
    Calls = [{erlang, send, [Self, hello, [bad]]},
             {erlang, send, [1, hello, []]},
             {erlang, send_nosuspend, [Self, hello, [bad]]},
             {erlang, link, [Self, [bad]]},
             {erlang, link, [1, []]},
             {erlang, exit, [Self, why, [bad]]},
             {erlang, exit_signal, [Self, why, [bad]]},
             {erlang, monitor, [bad, Self]},
             {erlang, monitor, [process, 1]},
             {erlang, monitor, [port, Self]},
             {erlang, monitor, [bad, Self, []]},
             {erlang, monitor, [process, Self, [bad]]},
             {erlang, monitor, [time_offset, clock_service, [bad]]},
             {erlang, process_flag, [bad, 1]},
             {erlang, process_flag, [priority, bad]},
             {erlang, process_flag, [Self, bad, 1]},
             {erlang, process_flag, [Self, save_calls, bad]},
             {erlang, process_flag, [Dead, save_calls, 1]},
             {erlang, system_flag, [bad, 1]},
             {erlang, system_flag, [backtrace_depth, bad]},
             {erlang, system_flag, [system_logger, 1]},
             {erlang, spawn_opt, [fun() -> ok end, [bad]]},
             {erlang, spawn_opt, [lists, sum, [[]], [bad]]},
             {erlang, garbage_collect, [Self, [bad]]},
             {erlang, register, [taken, Nameless]},
             {erlang, register, [second, Self]},
             {erlang, register, [taken, Self]},
             {erlang, register, [free, Dead]},
             {erlang, send_after, [1, Self, hello, [bad]]},
             {erlang, start_timer, [1, Self, hello, [bad]]},
             {erlang, start_timer, [1 bsl 58, Self, hello]},
             {erlang, start_timer, [-1, Self, hello]},
             {erlang, start_timer, [1, 1, hello]},
             {erlang, port_command, [nowhere, "text", [bad]]},
             {erlang, open_port, [{spawn, "true"}, [bad]]},
             {erlang, open_port, [{bad, "true"}, []]},
             {counters, get, [bad, 1]},
             {counters, add, [counters:new(1, []), 2, 1]},
             {atomics, new, [0, []]},
             {atomics, sub, [atomics:new(1, []), 1, bad]}],
    lists:foreach(fun explain/1, Calls),
    io:format("~p~n", [error_logger:warning_map()]).

explain({Module, Function, Arguments}) ->
    try apply(Module, Function, Arguments) of
        Result -> io:format("~p gave ~p~n", [Function, Result])
    catch
        error:Reason:Trace ->
            [{_, Blamed, _, Location} | _] = Trace,
            {error_info, #{module := Explainer}} = lists:keyfind(error_info, 1, Location),
            Blame = lists:sort(maps:to_list(Explainer:format_error(Reason, Trace))),
            io:format("~p/~p ~p ~0p~n", [Blamed, length(Arguments), Reason, Blame])
    end.
