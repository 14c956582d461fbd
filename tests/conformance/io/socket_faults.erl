%% Peers that reset or send what cannot be a packet, and waiters that die.
-module(socket_faults).
-export([main/1]).

-define(LOOPBACK, {127, 0, 0, 1}).

main(_) ->
    [show("reset", {Shows, Steps, after_reset(Shows, Steps)})
     || Shows <- [false, true], Steps <- [[recv, recv, send, peer], [send, send, peer, recv, recv], [send, active], [active]]],
    [show("bad packet", {Options, refused(Options, Data)})
     || {Options, Data} <- [{[{packet, 4}], <<255, 0, 0, 0>>}, {[{packet, 1}, {packet_size, 2}], <<3, "abc">>},
                            {[{packet, http}, {buffer, 10}], "GET /aaaaaaaaaaaa HTTP/1.0\r\n"}]],
    {Boaster, Patient} = pair([{packet, 4}]),
    gen_tcp:send(Boaster, <<16#7000000:32, "little">>),
    show("huge and unfinished", {gen_tcp:recv(Patient, 0, 20), gen_tcp:close(Boaster), gen_tcp:recv(Patient, 0, 10000)}),
    show("afterwards", [gen_tcp:recv(Patient, 0, 0), gen_tcp:send(Patient, "x"), inet:sockname(Patient)]),

    {_, Server} = pair([]),
    show("too much at once", gen_tcp:recv(Server, 1 bsl 27, 0)),
    Receiver = waiting(fun() -> gen_tcp:recv(Server, 0) end),
    show("second receiver", gen_tcp:recv(Server, 0, 0)),
    finish(Receiver),

    {ok, Listener} = gen_tcp:listen(0, [{ip, ?LOOPBACK}, {active, false}]),
    Parent = self(),
    [_, Second, _, _] = [waiting(fun() -> {ok, _} = gen_tcp:accept(Listener), Parent ! N end) || N <- [1, 2, 3, 4]],
    finish(Second),
    show("acceptors in order", [begin dial(Listener), next() end || _ <- [1, 2, 3]]).

after_reset(Shows, Steps) ->
    {Client, Server} = pair([{show_econnreset, Shows}]),
    inet:setopts(Client, [{linger, {true, 0}}]),
    gen_tcp:close(Client),
    timer:sleep(20),
    [step(Step, Server) || Step <- Steps].

step(recv, Socket) -> gen_tcp:recv(Socket, 0, 10000);
step(send, Socket) -> gen_tcp:send(Socket, "a");
step(peer, Socket) -> inet:peername(Socket);
step(active, Socket) -> inet:setopts(Socket, [{active, true}]), until_closed().

until_closed() ->
    case next() of
        {tcp_error, _, _} = Error -> [Error | until_closed()];
        Last -> [Last]
    end.

refused(Options, Data) ->
    [begin {Client, Server} = pair(Options), gen_tcp:send(Client, Data), step(Step, Server) end || Step <- [recv, active]].

waiting(Fun) ->
    Pid = spawn(Fun),
    until_waiting(Pid).

until_waiting(Pid) ->
    timer:sleep(5),
    case process_info(Pid, current_function) of
        {current_function, {prim_inet, _, _}} -> timer:sleep(10), Pid;
        _ -> until_waiting(Pid)
    end.

finish(Pid) ->
    Monitor = monitor(process, Pid),
    exit(Pid, kill),
    receive {'DOWN', Monitor, _, _, _} -> ok end.

pair(Options) ->
    {ok, Listener} = gen_tcp:listen(0, [{ip, ?LOOPBACK}, {active, false} | Options]),
    Client = dial(Listener),
    {ok, Server} = gen_tcp:accept(Listener, 10000),
    ok = gen_tcp:close(Listener),
    {Client, Server}.

dial(Listener) ->
    {ok, Number} = inet:port(Listener),
    {ok, Client} = gen_tcp:connect(?LOOPBACK, Number, [binary, {active, false}], 10000),
    Client.

next() ->
    receive Message -> Message after 10000 -> timeout end.

plain(Term) when is_port(Term) -> port;
plain(Term) when is_reference(Term) -> ref;
plain(Term) when is_tuple(Term) -> list_to_tuple(plain(tuple_to_list(Term)));
plain([Head | Tail]) -> [plain(Head) | plain(Tail)];
plain(Term) -> Term.

show(Label, Value) -> io:format("~s: ~0p~n", [Label, plain(Value)]).
