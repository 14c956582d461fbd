%% Crash, supervisor, progress and application reports, as the default handler's formatter writes them.
-module(reports).
-export([main/1]).
-export([log/2, start/2, stop/1, init/1, handle_call/3, handle_cast/2, handle_event/2, handle_event/4,
         callback_mode/0]).

main(_) ->
    {ok, #{formatter := Formatter}} = logger:get_handler_config(default),
    logger:remove_handler(default),
    logger:add_handler(probe, ?MODULE, #{config => self(), formatter => Formatter}),
    logger:set_primary_config(level, info),
    application:load({application, shop, [{mod, {?MODULE, []}}]}),
    application:start(shop),
    show(2),
    gen_server:cast(worker, {exit, broken}),
    show(4),
    application:stop(shop),
    show(1),
    {ok, Machine} = gen_statem:start({local, machine}, ?MODULE, machine, []),
    gen_statem:cast(Machine, jam),
    show(2),
    {ok, Events} = gen_event:start({local, events}),
    gen_event:add_handler(Events, ?MODULE, handler),
    gen_event:notify(Events, surprise),
    show(1),
    error_logger:info_report([{tag, value}, other]),
    error_logger:warning_msg("~s~n", ["careful"]),
    logger:notice(#{what => "café"}),
    show(3),
    receive Extra -> io:format("unexpected: ~ts", [Extra]) after 50 -> ok end.

start(_, []) -> supervisor:start_link({local, top}, ?MODULE, top).
stop(_) -> ok.

init(top) -> {ok, {#{}, [#{id => worker, start => {gen_server, start_link, [{local, worker}, ?MODULE, worker, []]}}]}};
init(machine) -> {ok, idle, data};
init(State) -> {ok, State}.

handle_call(_, _, State) -> {reply, ok, State}.
handle_cast({exit, Reason}, State) -> {stop, Reason, State}.
handle_event(surprise, _) -> unheard_of.
callback_mode() -> handle_event_function.
handle_event(cast, jam, idle, _) -> {stop, jammed}.

log(Event, #{config := Pid, formatter := {Module, Config}}) -> Pid ! Module:format(Event, Config).

show(Count) -> [receive Text -> io:put_chars(mask(Text)) end || _ <- lists:seq(1, Count)].

%% Times, pids, sizes and the library's own frames differ from run to run, or between the runtimes.
mask(Text) ->
    Masks = [{"==== .* ===", "==== TIME ==="}, {"<\\d+\\.\\d+\\.\\d+>", "PID"},
             {"(heap_size|stack_size|reductions): \\d+", "\\1: N"}, {" +in call from .*\n", ""},
             {" \\([^ ]*\\.erl:\\d+\\)", ""}, {"(?s)\\*\\* Stacktrace =.*", "** Stacktrace\n"}],
    lists:foldl(fun({From, To}, Acc) -> re:replace(Acc, From, To, [global, unicode]) end, Text, Masks).
