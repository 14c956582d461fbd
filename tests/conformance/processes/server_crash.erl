%% A server that crashes gives its reason to the caller, its links and its monitors.
-module(server_crash).
-export([main/1]).
-behaviour(gen_server).
-export([init/1, handle_call/3, handle_cast/2, terminate/2]).

main(_) ->
    logger:set_primary_config(level, none),
    process_flag(trap_exit, true),
    {ok, Server} = gen_server:start_link(?MODULE, self(), []),
    Ref = monitor(process, Server),
    {exit, {{Reason, [Frame | _]}, {gen_server, call, _}}} = attempt(fun() -> gen_server:call(Server, crash) end),
    show("caller", {Reason, element(2, Frame)}),
    show("terminate", element(1, next())),
    show("monitor", element(1, await(Ref))),
    show("link", receive {'EXIT', Server, {Why, _}} -> Why end),
    {error, {InitReason, _}} = gen_server:start_link(?MODULE, crash, []),
    show("in init", InitReason),
    {ok, Other} = gen_server:start(?MODULE, self(), []),
    show("stopped with a reason", {gen_server:stop(Other, unusual, infinity), next()}),
    {_, Plain} = proc_lib:spawn_opt(fun() -> error(plain) end, [monitor]),
    show("proc_lib", element(1, await(Plain))).

init(crash) -> error(in_init);
init(Parent) -> {ok, Parent}.

handle_call(crash, _, _) -> error(in_call).

handle_cast(_, Parent) -> {noreply, Parent}.

terminate(Reason, Parent) -> Parent ! Reason.

show(Label, Value) -> io:format("~s: ~0p~n", [Label, Value]).

attempt(Fun) ->
    try Fun() catch Class:Reason -> {Class, Reason} end.

await(Ref) ->
    receive {'DOWN', Ref, _, _, Reason} -> Reason end.

next() ->
    receive Message -> Message end.
