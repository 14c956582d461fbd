%% gen_server: starting, calls, casts, timeouts and stopping.
-module(generic_server).
-export([main/1]).
-behaviour(gen_server).
-export([init/1, handle_call/3, handle_cast/2, handle_info/2]).

main(_) ->
    process_flag(trap_exit, true),
    {ok, Server} = gen_server:start_link({local, counter}, ?MODULE, {ok, 0}, []),
    show("started twice", gen_server:start({local, counter}, ?MODULE, {ok, 0}, []) =:= {error, {already_started, Server}}),
    show("ignored", gen_server:start(?MODULE, ignore, [])),
    show("refused", gen_server:start_link(?MODULE, {stop, normal}, [])),
    show("too slow to start", gen_server:start(?MODULE, hang, [{timeout, 20}])),
    [gen_server:cast(counter, {add, N}) || N <- [1, 2]],
    counter ! {add, 4},
    show("after casts", gen_server:call(counter, get)),
    Clients = [spawn_monitor(fun() -> [gen_server:call(counter, {add, 1}) || _ <- lists:seq(1, 200)] end)
               || _ <- lists:seq(1, 8)],
    show("many clients", {lists:usort([await(Ref) || {_, Ref} <- Clients]), gen_server:call(Server, get)}),
    show("call timeout", attempt(fun() -> gen_server:call(counter, hold, 20) end)),
    show("late reply is dropped", {gen_server:call(counter, get), drain()}),
    show("request", gen_server:wait_response(gen_server:send_request(counter, get), infinity)),
    show("server timeout", gen_server:call(counter, reply_later)),
    show("state", sys:get_state(counter)),
    show("stop", {gen_server:stop(counter), whereis(counter), next() =:= {'EXIT', Server, normal}}),
    show("call to nobody", attempt(fun() -> gen_server:call(counter, get) end)),
    show("cast to nobody", gen_server:cast(counter, {add, 1})),
    show("stop nobody", attempt(fun() -> gen_server:stop(counter) end)),
    [begin
         {ok, _} = gen_server:start({local, counter}, ?MODULE, {ok, 0}, []),
         show("ends in a call", attempt(fun() -> gen_server:call(counter, How) end))
     end || How <- [{exit, shutdown}, {stop, {shutdown, why}}, kill]],
    show("left", drain()).

init(hang) -> timer:sleep(infinity);
init(Result) -> Result.

handle_call(get, _, Count) -> {reply, Count, Count};
handle_call({add, N}, _, Count) -> {reply, ok, Count + N};
%% Replies only when the caller has given up and made its next call.
handle_call(hold, _, Count) ->
    receive {'$gen_call', _, get} = Next -> self() ! Next end,
    {reply, late, Count};
handle_call(reply_later, From, Count) -> {noreply, {From, Count}, 5};
handle_call({exit, Reason}, _, _) -> exit(Reason);
handle_call({stop, Reason}, _, Count) -> {stop, Reason, Count};
handle_call(kill, _, _) -> exit(self(), kill), timer:sleep(infinity).

handle_cast({add, N}, Count) -> {noreply, Count + N}.

handle_info(timeout, {From, Count}) -> gen_server:reply(From, rested), {noreply, Count};
handle_info(Message, Count) -> handle_cast(Message, Count).

show(Label, Value) -> io:format("~s: ~0p~n", [Label, Value]).

attempt(Fun) ->
    try Fun() catch Class:Reason -> {Class, Reason} end.

await(Ref) ->
    receive {'DOWN', Ref, _, _, Reason} -> Reason end.

next() ->
    receive Message -> Message end.

drain() ->
    receive Message -> [Message | drain()] after 0 -> [] end.
