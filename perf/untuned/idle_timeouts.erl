%% Connections that set a deadline for each request, renew an idle timer and pace themselves
%% with short timers. The long timers are always cancelled, and the short ones always fire.
-module(idle_timeouts).
-export([sizes/0, run/1]).

-define(REQUESTS, 100).

sizes() -> #{small => 80, large => 1700}.

run(Connections) ->
    Parent = self(),
    Pids = [spawn_link(fun() -> Parent ! {closed, connection(Id)} end)
            || Id <- lists:seq(1, Connections)],
    lists:sum([receive {closed, Sum} -> Sum end || _ <- Pids]).

connection(Id) ->
    Peer = spawn_link(fun peer/0),
    Sum = serve(Peer, ?REQUESTS, erlang:send_after(600000, self(), idle), Id),
    Peer ! close,
    Sum.

serve(_, 0, Idle, Sum) ->
    cancel(Idle),
    Sum;
serve(Peer, Left, Idle, Sum) ->
    Deadline = erlang:start_timer(60000 + Left * 100, self(), deadline),
    Peer ! {request, self(), Left},
    receive
        {reply, Value} ->
            cancel(Deadline),
            cancel(Idle),
            Renewed = erlang:send_after(600000, self(), idle),
            serve(Peer, Left - 1, Renewed, Sum + Value + pace(Left));
        {timeout, Deadline, deadline} ->
            exit(deadline);
        idle ->
            exit(idle)
    end.

pace(Left) when Left rem 25 =:= 0 ->
    Timer = erlang:start_timer(1, self(), Left),
    receive {timeout, Timer, Value} -> Value end;
pace(_) ->
    0.

cancel(Timer) -> true = is_integer(erlang:cancel_timer(Timer)).

peer() ->
    receive
        {request, From, N} ->
            From ! {reply, N * N},
            peer();
        close ->
            ok
    after 60000 ->
        exit(abandoned)
    end.
