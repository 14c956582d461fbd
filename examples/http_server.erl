%% An HTTP/1.1 server with keep-alive, and a process for each connection.
%%
%%   clause-jit examples/http_server.erl 8080
%%   curl http://127.0.0.1:8080/
%%   curl --data 'some text' http://127.0.0.1:8080/echo
-module(http_server).
-export([main/1]).

-define(ACCEPTORS, 16).
-define(IDLE_MILLISECONDS, 60000).
-define(MAX_BODY_BYTES, 1000000).

-record(request, {method, target, keep_alive, body_bytes = 0}).

main([Port]) ->
    {ok, Listener} = gen_tcp:listen(list_to_integer(Port),
                                    [binary, {ip, loopback}, {packet, http_bin}, {active, false},
                                     {reuseaddr, true}, {nodelay, true}, {backlog, 16384},
                                     {send_timeout, ?IDLE_MILLISECONDS}, {send_timeout_close, true}]),
    {ok, Number} = inet:port(Listener),
    [spawn(fun() -> accept(Listener) end) || _ <- lists:seq(1, ?ACCEPTORS)],
    io:format("Listening on http://127.0.0.1:~b/~n", [Number]),
    timer:sleep(infinity);
main(_) ->
    io:format("Usage: http_server.erl PORT (0 for any that is free)~n").

%% An acceptor that gets a connection starts its successor, and serves it. The socket closes when it ends.
accept(Listener) ->
    case gen_tcp:accept(Listener) of
        {ok, Socket} ->
            spawn(fun() -> accept(Listener) end),
            serve(Socket);
        {error, closed} ->
            ok;
        {error, _OutOfDescriptors} ->
            timer:sleep(100),
            accept(Listener)
    end.

serve(Socket) ->
    maybe
        {ok, {http_request, Method, Target, Version}} ?= next(Socket),
        {ok, #request{keep_alive = KeepAlive} = Request} ?=
            read_headers(Socket, #request{method = Method, target = Target, keep_alive = Version >= {1, 1}}),
        {ok, Body} ?= read_body(Socket, Request#request.body_bytes),
        {Status, Content} = route(Method, Target, Body),
        ok ?= respond(Socket, Method, Status, Content, KeepAlive),
        true ?= KeepAlive,
        serve(Socket)
    else
        {ok, _Malformed} -> refuse(Socket, ~"400 Bad Request");
        {refused, Why} -> refuse(Socket, Why);
        _Finished -> ok
    end.

route(Method, {abs_path, ~"/"}, _) when Method =:= 'GET'; Method =:= 'HEAD' -> {~"200 OK", ~"Hello, world!\n"};
route('POST', {abs_path, ~"/echo"}, Body) -> {~"200 OK", Body};
route(_, _, _) -> {~"404 Not Found", ~"There is no such page.\n"}.

next(Socket) ->
    gen_tcp:recv(Socket, 0, ?IDLE_MILLISECONDS).

read_headers(Socket, Request) ->
    case next(Socket) of
        {ok, http_eoh} ->
            {ok, Request};
        {ok, {http_header, _, 'Connection', _, Value}} ->
            read_headers(Socket, Request#request{keep_alive = not string:equal(Value, ~"close", true)});
        {ok, {http_header, _, 'Content-Length', _, Value}} ->
            case string:to_integer(Value) of
                {Size, <<>>} when Size > ?MAX_BODY_BYTES -> {refused, ~"413 Content Too Large"};
                {Size, <<>>} when Size >= 0 -> read_headers(Socket, Request#request{body_bytes = Size});
                _ -> {refused, ~"400 Bad Request"}
            end;
        {ok, {http_header, _, 'Transfer-Encoding', _, _}} ->
            {refused, ~"411 Length Required"};
        {ok, {http_header, _, _, _, _}} ->
            read_headers(Socket, Request);
        Other ->
            Other
    end.

read_body(_, 0) ->
    {ok, <<>>};
read_body(Socket, Size) ->
    inet:setopts(Socket, [{packet, raw}]),
    Result = gen_tcp:recv(Socket, Size, ?IDLE_MILLISECONDS),
    inet:setopts(Socket, [{packet, http_bin}]),
    Result.

refuse(Socket, Status) ->
    respond(Socket, 'GET', Status, <<>>, false).

respond(Socket, Method, Status, Content, KeepAlive) ->
    gen_tcp:send(Socket, [~"HTTP/1.1 ", Status,
                          ~b"\r\nContent-Type: text/plain\r\nContent-Length: ", integer_to_binary(byte_size(Content)),
                          ~b"\r\nConnection: ", if KeepAlive -> ~"keep-alive"; true -> ~"close" end,
                          ~b"\r\n\r\n", [Content || Method =/= 'HEAD']]).
