%% Packet types and delivery forms, raw options, borrowed descriptors, answers by message, and more of UDP.
-module(socket_extras).
-export([main/1]).

-define(LOOPBACK, {127, 0, 0, 1}).

main(_) ->
    [show("delivered", {Options, delivered(Options, Data, Count)})
     || {Options, Data, Count} <- [{[binary, {header, 5}], "abcd", 1}, {[{deliver, port}], "ab", 1},
                                   {[{packet, line}, {buffer, 4}], "abcdefg\nhi\n", 3}, {[{buffer, 4}], "abcdefghij", 3},
                                   {[{packet, line}, {line_delimiter, $;}], "a;b\n;", 2},
                                   {[{packet, 2}, {read_ahead, false}], <<1:16, "a", 2:16, "bc">>, 2},
                                   {[{packet, ssl_tls}], <<22, 3, 3, 1:16, 7>>, 1}, {[{packet, asn1}], <<4, 1, 9>>, 1},
                                   {[{packet, sunrm}], <<1:1, 1:31, 9>>, 1}, {[{packet, tpkt}], <<3, 0, 5:16, 9>>, 1}]],
    streams(),
    by_message(),
    datagrams(),
    show("loopback", lists:member({addr, ?LOOPBACK}, proplists:get_value("lo", element(2, inet:getifaddrs())))),
    show("numeric host", [inet:gethostbyname("127.0.0.1"), inet:gethostbyname("::1", inet6)]).

delivered(Options, Data, Count) ->
    {Client, Server} = pair([]),
    gen_tcp:send(Client, Data),
    ok = inet:setopts(Server, Options ++ [{active, true}]),
    Messages = [next() || _ <- lists:seq(1, Count)],
    gen_tcp:close(Server),
    Messages.

streams() ->
    {Client, Server} = pair([]),
    show("raw", {inet:setopts(Client, [{raw, 6, 1, <<1:32/native>>}]), inet:getopts(Client, [nodelay, {raw, 6, 999, 4}]),
                 inet:getopts(Client, [{raw, 6, 1, 4}]) =:= {ok, [{raw, 6, 1, <<1:32/native>>}]}}),
    show("refused by the kernel", inet:setopts(Client, [{ttl, 1000}])),
    show("watermarks", {inet:setopts(Client, [{high_watermark, 100}]), inet:getopts(Client, [low_watermark, read_packets])}),
    gen_tcp:send(Client, "cd"),
    show("unrecv", {gen_tcp:unrecv(Server, "ab"), gen_tcp:recv(Server, 4, 10000)}),
    show("states", maps:get(states, inet:info(Server))),
    show("peernames", inet:peernames(Client) =:= inet:socknames(Server)),
    Monitor = inet:monitor(Server),
    show("cancel_monitor", [inet:cancel_monitor(Monitor), inet:cancel_monitor(Monitor)]),
    inet:monitor(Server),
    gen_tcp:close(Server),
    show("monitor", next()),

    {Near, Far} = pair([{priority, 3}, {ttl, 9}, {linger, {true, 2}}]),
    show("inherited", inet:getopts(Far, [priority, ttl, linger])),
    {ok, Descriptor} = inet:getfd(Far),
    {ok, Borrower} = gen_tcp:fdopen(Descriptor, [{active, false}]),
    show("fdopen", {gen_tcp:send(Borrower, "x"), gen_tcp:recv(Near, 1, 10000), inet:getfd(Borrower) =:= {ok, Descriptor}}),

    Name = {local, <<0, "clause-", (list_to_binary(os:getpid()))/binary>>},
    {ok, Abstract} = gen_tcp:listen(0, [{ifaddr, Name}]),
    {ok, Caller} = gen_tcp:connect(Name, 0, [{active, false}]),
    show("abstract", [inet:sockname(Abstract), inet:peername(Caller)] =:= [{ok, Name}, {ok, Name}]).

by_message() ->
    {ok, Listener} = gen_tcp:listen(0, [{ip, ?LOOPBACK}, {active, false}]),
    {ok, Expired} = prim_inet:async_accept(Listener, 10),
    show("async_accept", next() =:= {inet_async, Listener, Expired, {error, timeout}}),
    {ok, Accept} = prim_inet:async_accept(Listener, -1),
    {ok, Number} = inet:port(Listener),
    {ok, Client} = gen_tcp:connect(#{family => inet, addr => ?LOOPBACK, port => Number}, []),
    {inet_async, Listener, Accept, {ok, Server}} = next(),
    Tag = term_to_binary(tag),
    port_command(Client, [<<(byte_size(Tag)):16>>, Tag, "hi"]),
    show("port_command", next()),
    {ok, Receive} = prim_inet:async_recv(Server, 2, -1),
    show("async_recv", next() =:= {inet_async, Server, Receive, {ok, "hi"}}).

datagrams() ->
    {ok, A} = gen_udp:open(0, [{ip, ?LOOPBACK}, {active, false}, {broadcast, true}, {multicast_ttl, 3}, {multicast_loop, false}]),
    {ok, B} = gen_udp:open(0, [{ip, ?LOOPBACK}, {active, false}, {recvtos, true}, {recvttl, true}]),
    show("udp options", inet:getopts(A, [broadcast, multicast_ttl, multicast_loop, multicast_if, nodelay, send_timeout])),
    {ok, Number} = inet:port(B),
    gen_udp:send(A, ?LOOPBACK, Number, [{tos, 8}, {ttl, 9}], "marked"),
    {ok, {_, _, Ancillary, Data}} = gen_udp:recv(B, 0, 10000),
    show("ancillary", {Ancillary, Data}),
    show("unconnected", gen_udp:send(A, "x")),
    show("connected", {gen_udp:connect(A, ?LOOPBACK, Number), gen_udp:send(A, "y"), element(4, element(2, gen_udp:recv(B, 0, 10000)))}),
    gen_udp:close(B),
    show("nobody there", {gen_udp:send(A, "z"), gen_udp:recv(A, 0, 10000)}).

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
