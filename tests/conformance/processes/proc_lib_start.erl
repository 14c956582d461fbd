%% proc_lib: synchronous starts, ancestors, and stopping through system messages.
-module(proc_lib_start).
-export([main/1]).
-export([init/1, system_terminate/4]).

main(_) ->
    process_flag(trap_exit, true),
    register(elder, self()),
    {ok, Pid, Ancestors} = proc_lib:start_link(?MODULE, init, [ack]),
    show("ancestors", hd(Ancestors)),
    show("stop", {proc_lib:stop(Pid), next() =:= {'EXIT', Pid, normal}}),
    show("stop again", attempt(fun() -> proc_lib:stop(Pid) end)),
    show("fails", proc_lib:start_link(?MODULE, init, [fail])),
    show("exits", proc_lib:start_link(?MODULE, init, [exit])),
    show("hangs", proc_lib:start_link(?MODULE, init, [hang], 20)),
    {{ok, Watched, _}, Ref} = proc_lib:start_monitor(?MODULE, init, [ack]),
    show("monitored", {proc_lib:stop(Watched, shutdown, infinity), await(Ref)}),
    show("left", drain()).

init(ack) ->
    proc_lib:init_ack({ok, self(), get('$ancestors')}),
    receive {system, From, Request} -> sys:handle_system_msg(Request, From, whereis(elder), ?MODULE, [], state) end;
init(fail) -> proc_lib:init_fail({error, refused}, {exit, normal});
init(exit) -> exit(shutdown);
init(hang) -> timer:sleep(infinity).

system_terminate(Reason, _, _, _) -> exit(Reason).

show(Label, Value) -> io:format("~s: ~0p~n", [Label, Value]).

attempt(Fun) ->
    try Fun() catch Class:Reason -> {Class, Reason} end.

await(Ref) ->
    receive {'DOWN', Ref, _, _, Reason} -> Reason end.

next() ->
    receive Message -> Message end.

drain() ->
    receive Message -> [Message | drain()] after 0 -> [] end.
