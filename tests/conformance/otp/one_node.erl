%% global, rpc and erpc on a node that has no others.
-module(one_node).
-export([main/1]).
-export([init/1, handle_call/3, handle_cast/2]).

main(_) ->
    logger:set_primary_config(level, none),
    {ok, Server} = gen_server:start({global, {any, term}}, ?MODULE, [], []),
    show(gen_server:call({global, {any, term}}, hello)),
    show(gen_server:start({global, {any, term}}, ?MODULE, [], []) =:= {error, {already_started, Server}}),
    show({global:register_name(second, Server), global:re_register_name(second, Server),
          lists:sort(global:registered_names())}),
    show({gen_server:stop(Server), global:whereis_name({any, term})}),
    show({global:register_name(me, self()), global:send(me, hi) =:= self(), receive Message -> Message end}),
    Other = spawn(timer, sleep, [infinity]),
    show({global:re_register_name(me, Other), global:whereis_name(me) =:= Other, global:register_name(new, self())}),
    show({global:unregister_name(me), try global:send(me, hi) catch Class:Reason -> {Class, Reason} end}),

    show([global:set_lock({door, Who}, [node()], 0) || Who <- [ann, ann, bob]]),
    show(global:trans({door, bob}, fun() -> entered end, [node()], 0)),
    show({global:del_lock({door, ann}), global:trans({door, bob}, fun() -> entered end)}),
    {_, Holder} = spawn_monitor(fun() -> true = global:set_lock({door, cat}) end),
    receive {'DOWN', Holder, _, _, normal} -> show(global:set_lock({door, ann})) end,

    show([rpc:call(node(), lists, sum, [[1, 2]]), rpc:call(node(), lists, sum, [[3]], 5000),
          rpc:call(node(), erlang, exit, [gone]),
          rpc:block_call(node(), lists, sum, [[4]]), rpc:multicall(lists, sum, [[5]])]),
    show([erpc:call(node(), fun() -> here end), erpc:receive_response(erpc:send_request(node(), lists, sum, [[6]]))]),
    show({rpc:cast(node(), erlang, send, [self(), cast]), receive cast -> arrived end}).

init([]) -> {ok, []}.
handle_call(Request, _, State) -> {reply, {echo, Request}, State}.
handle_cast(_, State) -> {noreply, State}.

show(Value) -> io:format("~0p~n", [Value]).
