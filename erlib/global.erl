%% Global names and locks, for a system of one node. Names never clash, so no resolver is ever called.
%% The server writes the table of names, and callers read it.
-module(global).
-behaviour(gen_server).
-export([register_name/2, register_name/3, re_register_name/2, re_register_name/3, unregister_name/1,
         whereis_name/1, registered_names/0, send/2, set_lock/1, set_lock/2, set_lock/3, del_lock/1, del_lock/2,
         trans/2, trans/3, trans/4, sync/0, disconnect/0, '$handle_undefined_function'/2]).
-export([start_link/0, init/1, handle_call/3, handle_cast/2, handle_info/2]).

-define(SERVER, global_name_server).
-define(NAMES, global_names).
-define(LONGEST_PAUSE, 256).

-type id() :: {Resource :: term(), Requester :: term()}.
-type retries() :: non_neg_integer() | infinity.

-record(state, {names = #{} :: #{pid() => #{Name :: term() => reference()}},
                locks = #{} :: #{Resource :: term() => {Requester :: term(), #{pid() => reference()}}}}).

-spec register_name(term(), pid()) -> yes | no.
register_name(Name, Pid) when is_pid(Pid) -> call({register, Name, Pid}).

-spec register_name(term(), pid(), term()) -> yes | no.
register_name(Name, Pid, _Resolve) -> register_name(Name, Pid).

-spec re_register_name(term(), pid()) -> yes | no.
re_register_name(Name, Pid) when is_pid(Pid) -> call({re_register, Name, Pid}).

-spec re_register_name(term(), pid(), term()) -> yes | no.
re_register_name(Name, Pid, _Resolve) -> re_register_name(Name, Pid).

-spec unregister_name(term()) -> ok.
unregister_name(Name) -> call({unregister, Name}).

%% The server may not have heard yet that the process has ended.
-spec whereis_name(term()) -> pid() | undefined.
whereis_name(Name) ->
    clause_system:await_service(global),
    Pid = ets:lookup_element(?NAMES, Name, 2, undefined),
    case is_pid(Pid) andalso is_process_alive(Pid) of
        true -> Pid;
        false -> undefined
    end.

-spec registered_names() -> [term()].
registered_names() ->
    clause_system:await_service(global),
    [Name || {Name, Pid} <- ets:tab2list(?NAMES), is_process_alive(Pid)].

-spec send(term(), term()) -> pid().
send(Name, Message) ->
    case whereis_name(Name) of
        undefined -> exit({badarg, {Name, Message}});
        Pid -> Pid ! Message, Pid
    end.

-spec set_lock(id()) -> boolean().
set_lock(Id) -> set_lock(Id, [node()]).

-spec set_lock(id(), [node()]) -> boolean().
set_lock(Id, Nodes) -> set_lock(Id, Nodes, infinity).

%% A node that cannot be reached has no say.
-spec set_lock(id(), [node()], retries()) -> boolean().
set_lock({_, _} = Id, Nodes, Retries) when Retries =:= infinity; is_integer(Retries), Retries >= 0 ->
    not lists:member(node(), Nodes) orelse try_lock(Id, Retries, 1).

%% With a limit on the retries, each is given the longest pause, or the caller would give up too soon.
-spec try_lock(id(), retries(), pos_integer()) -> boolean().
try_lock(Id, Retries, Pause) ->
    case call({lock, Id}) of
        false when Retries =:= infinity ->
            timer:sleep(Pause),
            try_lock(Id, infinity, min(2 * Pause, ?LONGEST_PAUSE));
        false when Retries > 0 ->
            timer:sleep(?LONGEST_PAUSE),
            try_lock(Id, Retries - 1, Pause);
        IsLocked ->
            IsLocked
    end.

-spec del_lock(id()) -> true.
del_lock(Id) -> del_lock(Id, [node()]).

-spec del_lock(id(), [node()]) -> true.
del_lock({_, _} = Id, Nodes) ->
    not lists:member(node(), Nodes) orelse call({unlock, Id}).

-spec trans(id(), fun(() -> Result)) -> Result | aborted.
trans(Id, Fun) -> trans(Id, Fun, [node()]).

-spec trans(id(), fun(() -> Result), [node()]) -> Result | aborted.
trans(Id, Fun, Nodes) -> trans(Id, Fun, Nodes, infinity).

-spec trans(id(), fun(() -> Result), [node()], retries()) -> Result | aborted.
trans(Id, Fun, Nodes, Retries) ->
    case set_lock(Id, Nodes, Retries) of
        true -> try Fun() after del_lock(Id, Nodes) end;
        false -> aborted
    end.

-spec sync() -> ok.
sync() -> ok.

-spec disconnect() -> [].
disconnect() -> [].

%% The rest of OTP's module.
-spec '$handle_undefined_function'(atom(), [term()]) -> no_return().
'$handle_undefined_function'(Name, Arguments) ->
    error({unsupported_builtin, {?MODULE, Name, length(Arguments)}}).

-spec call(term()) -> term().
call(Request) -> gen_server:call(?SERVER, Request, infinity).

%% The server.

-spec start_link() -> gen_server:start_ret().
start_link() -> gen_server:start_link({local, ?SERVER}, ?MODULE, [], []).

-spec init([]) -> {ok, #state{}}.
init([]) ->
    ?NAMES = ets:new(?NAMES, [named_table, {read_concurrency, true}]),
    {ok, #state{}}.

-spec handle_call(term(), gen_server:from(), #state{}) -> {reply, term(), #state{}}.
handle_call({register, Name, Pid}, From, State) ->
    case whereis_name(Name) =:= undefined andalso not is_map_key(Pid, State#state.names) of
        true -> handle_call({re_register, Name, Pid}, From, State);
        false -> {reply, no, State}
    end;
handle_call({re_register, Name, Pid}, _, State) ->
    #state{names = Names} = forget_holder(Name, State),
    ets:insert(?NAMES, {Name, Pid}),
    Own = maps:get(Pid, Names, #{}),
    Monitor = monitor(process, Pid, [{tag, {name, Name}}]),
    {reply, yes, State#state{names = Names#{Pid => Own#{Name => Monitor}}}};
handle_call({unregister, Name}, _, State) ->
    {reply, ok, remove_name(Name, State)};
handle_call({lock, {Resource, Requester}}, {Pid, _}, #state{locks = Locks} = State) ->
    case maps:get(Resource, Locks, {Requester, #{}}) of
        {Requester, #{Pid := _}} ->
            {reply, true, State};
        {Requester, Holders} ->
            Monitor = monitor(process, Pid, [{tag, {lock, Resource}}]),
            {reply, true, State#state{locks = Locks#{Resource => {Requester, Holders#{Pid => Monitor}}}}};
        _ ->
            {reply, false, State}
    end;
handle_call({unlock, {Resource, Requester}}, {Pid, _}, State) ->
    case State#state.locks of
        #{Resource := {Requester, #{Pid := _}}} -> {reply, true, release(Resource, Pid, State)};
        _ -> {reply, true, State}
    end.

-spec handle_cast(term(), #state{}) -> {noreply, #state{}}.
handle_cast(_, State) -> {noreply, State}.

-spec handle_info(term(), #state{}) -> {noreply, #state{}}.
handle_info({{name, Name}, _, process, _, _}, State) ->
    {noreply, remove_name(Name, State)};
handle_info({{lock, Resource}, _, process, Pid, _}, State) ->
    {noreply, release(Resource, Pid, State)};
handle_info(_, State) ->
    {noreply, State}.

-spec remove_name(term(), #state{}) -> #state{}.
remove_name(Name, State) ->
    Changed = forget_holder(Name, State),
    ets:delete(?NAMES, Name),
    Changed.

%% It leaves the table alone, so that a name which changes hands is never seen to be free.
-spec forget_holder(term(), #state{}) -> #state{}.
forget_holder(Name, #state{names = Names} = State) ->
    case ets:lookup(?NAMES, Name) of
        [] ->
            State;
        [{_, Pid}] ->
            case without_monitor(Name, map_get(Pid, Names)) of
                Rest when Rest =:= #{} -> State#state{names = maps:remove(Pid, Names)};
                Rest -> State#state{names = Names#{Pid := Rest}}
            end
    end.

-spec release(term(), pid(), #state{}) -> #state{}.
release(Resource, Pid, #state{locks = Locks} = State) ->
    #{Resource := {Requester, Holders}} = Locks,
    case without_monitor(Pid, Holders) of
        Rest when Rest =:= #{} -> State#state{locks = maps:remove(Resource, Locks)};
        Rest -> State#state{locks = Locks#{Resource := {Requester, Rest}}}
    end.

-spec without_monitor(Key, #{Key => reference()}) -> #{Key => reference()}.
without_monitor(Key, Monitors) ->
    demonitor(map_get(Key, Monitors), [flush]),
    maps:remove(Key, Monitors).
