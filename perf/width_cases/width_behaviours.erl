%% gen_server, gen_statem, gen_event, supervisor and logger. This module is the callback module of each.
-module(width_behaviours).
-export([cases/0, init/1, handle_call/3, handle_cast/2, callback_mode/0, handle_event/4, handle_event/2, log/2]).
-include("width.hrl").

cases() ->
    Server = with(fun() -> gen_server:start_link(?MODULE, server, []) end),
    Few = #{large => 500},
    [{"gen_server:call", Server, ?EACH(Pid, N, gen_server:call(Pid, N)), ?SLOW},
     {"gen_server:cast", Server, fun({Pid, L}) -> [gen_server:cast(Pid, N) || N <- L], gen_server:call(Pid, 0) end,
      ?SLOW},
     {"gen_server start, stop", fun inputs:integers/1,
      ?EACH(_, gen_server:stop(element(2, gen_server:start(?MODULE, server, [])))), Few},
     {"gen_statem:call", with(fun() -> gen_statem:start_link(?MODULE, machine, []) end),
      ?EACH(Pid, N, gen_statem:call(Pid, N)), ?SLOW},
     {"gen_event:sync_notify", with(fun start_events/0), ?EACH(Pid, N, gen_event:sync_notify(Pid, N)), ?SLOW},
     {"supervisor children", with(fun() -> supervisor:start_link(?MODULE, supervisor) end),
      fun({Pid, L}) ->
          [supervisor:terminate_child(Pid, Child) || {ok, Child} <- [supervisor:start_child(Pid, []) || _ <- L]]
      end, Few},
     {"logger below the level", fun logging/1, ?EACH(N, logger:debug("item ~b", [N]))},
     {"logger formatted", fun logging/1, ?EACH(N, logger:warning("item ~b", [N])), Few},
     {"application:get_env", fun inputs:atoms/1, ?EACH(A, application:get_env(kernel, A, none))}].

with(Start) ->
    fun(Size) ->
        {ok, Pid} = Start(),
        {Pid, integers(Size)}
    end.

start_events() ->
    {ok, Pid} = gen_event:start_link(),
    ok = gen_event:add_handler(Pid, ?MODULE, server),
    {ok, Pid}.

%% Events are formatted, and written nowhere.
logging(Size) ->
    _ = logger:remove_handler(default),
    _ = logger:add_handler(?MODULE, ?MODULE, #{}),
    integers(Size).

log(Event, _Configuration) -> logger_formatter:format(Event, #{}).

init(server) ->
    {ok, 0};
init(machine) ->
    {ok, even, 0};
init(supervisor) ->
    Child = #{id => child, start => {gen_server, start_link, [?MODULE, server, []]}},
    {ok, {#{strategy => simple_one_for_one}, [Child]}}.

handle_call(N, _From, Sum) -> {reply, Sum, Sum + N}.

handle_cast(N, Sum) -> {noreply, Sum + N}.

callback_mode() -> handle_event_function.

handle_event({call, From}, N, even, Sum) -> {next_state, odd, Sum + N, {reply, From, Sum}};
handle_event({call, From}, N, odd, Sum) -> {next_state, even, Sum - N, {reply, From, Sum}}.

handle_event(N, Sum) -> {ok, Sum + N}.
