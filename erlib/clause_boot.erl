%% Starts the parts of OTP's kernel, each at its first use, and watches over them: see rt/executor/services.h.
%% They start apart, so a program that only logs reads no .app file, and one with timers has no logger.
-module(clause_boot).
-export([keep/1, close/1, forget_logger/0]).
-export_type([service/0]).

-type service() :: logger | application | kernel | global | rpc | init.

%% For a handler that waits for a process of the program, which no longer runs.
-define(STUCK_HANDLER_TIMEOUT, 1000).

%% Makes the caller the keeper of a service: the parent of its processes, and their group leader.
-spec keep(service()) -> no_return().
keep(Service) ->
    process_flag(trap_exit, true),
    try start(Service) of
        Vital ->
            group_leader(whereis(user), self()),
            clause_system:announce_service(Service),
            watch(Vital)
    catch
        _:Reason -> halt(slogan("Could not start kernel pid", Service, Reason))
    end.

%% Gives the processes that the program cannot go on without.
-spec start(service()) -> #{pid() => atom()}.
start(logger) ->
    {ok, Server} = logger_server:start_link(),
    {ok, Supervisor} = logger_sup:start_link(),
    ok = logger:set_primary_config(level, notice),
    Formatter = {logger_formatter, #{legacy_header => true, single_line => false}},
    ok = logger:add_handler(default, logger_std_h, #{config => #{type => standard_io}, formatter => Formatter}),
    #{Server => logger, Supervisor => logger_sup};
start(application) ->
    quietly(fun() ->
        {ok, Controller} = application_controller:start(kernel),
        ok = application:load(stdlib),
        ok = application:start_boot(kernel, permanent),
        ok = application:start_boot(stdlib, permanent),
        %% The controller reports a start after it has replied.
        true = application_controller:is_running(stdlib),
        #{Controller => application_controller}
    end);
start(kernel) ->
    {ok, Supervisor} = quietly(fun kernel:start_supervisors/0),
    #{Supervisor => kernel_sup};
start(global) ->
    {ok, Server} = global:start_link(),
    #{Server => global_name_server};
start(rpc) ->
    {ok, Server} = rpc:start_link(),
    #{Server => rex};
start(init) ->
    register(init, self()),
    #{}.

%% On OTP these starts are over before a program can ask for progress reports.
-spec quietly(fun(() -> Result)) -> Result.
quietly(Start) ->
    case clause_system:is_service_started(logger) of
        false ->
            Start();
        true ->
            Id = list_to_atom(pid_to_list(self())),
            ok = logger:add_primary_filter(Id, {fun drop_own_progress/2, self()}),
            Result = Start(),
            _ = logger:remove_primary_filter(Id),
            Result
    end.

-spec drop_own_progress(logger:log_event(), pid()) -> stop | ignore.
drop_own_progress(#{level := info, meta := #{gl := Keeper}}, Keeper) ->
    stop;
drop_own_progress(#{msg := {report, #{label := {application_controller, progress},
                                      report := [{application, Name} | _]}}}, _)
  when Name =:= kernel; Name =:= stdlib ->
    stop;
drop_own_progress(_, _) ->
    ignore.

-spec watch(#{pid() => atom()}) -> no_return().
watch(Vital) ->
    _ = receive
            {io_request, _, _, _} = Request -> group_leader() ! Request;
            {crash, Pid, Leader, Reason} -> log_crash(Pid, Leader, Reason);
            {sync, From} -> From ! synced;
            {stop, Status} -> stop_applications(), halt(Status);
            {'EXIT', Pid, Reason} when is_map_key(Pid, Vital) -> lose(map_get(Pid, Vital), Reason);
            _ -> ok
        end,
    watch(Vital).

%% The keeper itself must stay free to answer close/1.
-spec lose(atom(), term()) -> ok | pid().
lose(application_controller, shutdown) -> ok;
lose(Name, Reason) -> spawn(erlang, halt, [slogan("Kernel pid terminated", Name, Reason)]).

-spec slogan(string(), atom(), term()) -> string().
slogan(Event, Name, Reason) ->
    lists:flatten(io_lib:format("~s (~w) (~0tp)", [Event, Name, Reason])).

%% The controller stops them in the reverse of the order that they started in.
-spec stop_applications() -> ok.
stop_applications() ->
    try
        clause_system:is_service_started(application) andalso
            gen_server:stop(application_controller, shutdown, infinity)
    of
        _ -> ok
    catch
        exit:_ -> ok
    end.

%% The runtime has written this crash on standard error, so a default handler on the console is left out.
-spec log_crash(pid(), pid(), term()) -> ok.
log_crash(Pid, Leader, Reason) ->
    {ok, #{handlers := Handlers, metadata := Common} = Primary} = logger_config:get(logger, primary),
    Others = case logger:get_handler_config(default) of
                 {ok, #{module := logger_std_h, config := #{type := Type}}}
                   when Type =:= standard_io; Type =:= standard_error -> Handlers -- [default];
                 _ -> Handlers
             end,
    Event = #{level => error,
              msg => {"Error in process ~p with exit value:~n~p~n", [Pid, Reason]},
              meta => Common#{pid => Pid, gl => Leader, time => logger:timestamp(),
                              error_logger => #{emulator => true, tag => error}}},
    case logger_config:allow(error) of
        true -> logger_backend:log_allowed(Event, ets:whereis(logger), Primary#{handlers := Others});
        false -> ok
    end.

%% The last process of a program that has a logger. The exit status is already settled.
-spec close(pid()) -> no_return().
close(LoggerKeeper) ->
    try
        LoggerKeeper ! {sync, self()},
        receive synced -> ok after ?STUCK_HANDLER_TIMEOUT -> ok end,
        lists:foreach(fun flush/1, logger:get_handler_config())
    after
        halt(0, [{flush, false}])
    end.

-spec flush(logger_handler:config()) -> term().
flush(#{module := logger_std_h, id := Id, config := #{type := {device, Device}}}) ->
    _ = [clause_system:thaw(Pid) || Pid <- [Device | [whereis(Device) || is_atom(Device)]], is_pid(Pid)],
    sync(logger_std_h, Id);
flush(#{module := Module, id := Id} = Handler) when Module =:= logger_std_h; Module =:= logger_disk_log_h ->
    %% A slow reader or disk is no reason to drop what is queued.
    sync(Module, Id) =:= {error, handler_busy} andalso flush(Handler);
flush(_) ->
    ok.

-spec sync(module(), logger_handler:id()) -> term().
sync(Module, Id) ->
    try Module:filesync(Id) catch exit:Reason -> {error, Reason} end.

%% Logger keeps its levels in persistent terms, which outlive the processes of a host's program.
-spec forget_logger() -> ok.
forget_logger() ->
    _ = [persistent_term:erase(Key) || {{Owner, _} = Key, _} <- persistent_term:get(),
                                       Owner =:= logger_config orelse Owner =:= logger_olp],
    _ = persistent_term:erase(logger_proxy),
    ok.
