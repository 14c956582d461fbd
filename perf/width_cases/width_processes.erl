%% Spawning, sending, links, monitors and names.
-module(width_processes).
-export([cases/0]).
-include("width.hrl").

cases() ->
    Integers = fun inputs:integers/1,
    WithEcho = fun(Make) -> fun(Size) -> {spawn_link(fun echo/0), Make(Size)} end end,
    Echo = WithEcho(Integers),
    [{"spawn and reply", Integers, fun(L) -> gather([start(N) || N <- L]) end, ?SLOW},
     {"spawn_monitor", Integers, ?EACH(N, down(spawn_monitor(fun() -> exit(N) end))), ?SLOW},
     {"spawn_link and kill", then(Integers, fun(L) -> process_flag(trap_exit, true), L end),
      ?EACH(_, kill(spawn_link(fun echo/0))), ?SLOW},
     {"send to self", Integers, fun(L) -> [self() ! {item, N} || N <- L], [receive {item, N} -> N end || _ <- L] end},
     {"round trip", Echo, ?EACH(Pid, N, call(Pid, N)), ?SLOW},
     {"pipeline", Echo, fun({Pid, L}) -> gather([begin Pid ! {self(), N}, Pid end || N <- L]) end, ?SLOW},
     {"link, unlink", Echo, ?EACH(Pid, _, link(Pid) andalso unlink(Pid)), ?SLOW},
     {"monitor, demonitor", Echo, ?EACH(Pid, _, demonitor(monitor(process, Pid), [flush])), ?SLOW},
     {"alias, unalias", Integers, ?EACH(_, unalias(alias()))},
     {"register, whereis", fun inputs:atoms/1,
      ?EACH(A, register(A, self()) andalso is_pid(whereis(A)) andalso unregister(A))},
     {"is_process_alive", Echo, ?EACH(Pid, _, is_process_alive(Pid))},
     {"process_info", Echo, ?EACH(Pid, _, process_info(Pid, message_queue_len)), ?SLOW},
     {"garbage_collect", fun inputs:records/1, fun(L) -> garbage_collect(), hd(L) end}]
    ++ [{"copy " ++ Shape, WithEcho(Make), fun({Pid, Term}) -> call(Pid, Term) end}
        || {Shape, Make} <- [{"integers", Integers}, {"records", fun inputs:records/1},
                             {"binaries", fun inputs:words/1}, {"strings", fun inputs:strings/1},
                             {"map", fun(Size) -> maps:from_list(pairs(integers(Size))) end}]].

echo() ->
    receive {From, Term} -> From ! {self(), Term} end,
    echo().

call(Pid, Term) ->
    Pid ! {self(), Term},
    receive {Pid, Reply} -> Reply end.

start(N) ->
    Parent = self(),
    spawn(fun() -> Parent ! {self(), N} end).

gather(Pids) -> lists:sum([receive {_, N} -> N end || _ <- Pids]).

down({Pid, Monitor}) ->
    receive {'DOWN', Monitor, process, Pid, Reason} -> Reason end.

kill(Pid) ->
    exit(Pid, kill),
    receive {'EXIT', Pid, Reason} -> Reason end.
