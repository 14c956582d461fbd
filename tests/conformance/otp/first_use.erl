%% Many processes use the kernel's servers for the first time at once, and none of them notices a start.
-module(first_use).
-export([main/1]).

main(_) ->
    [exit(begin Victim = spawn(Use), erlang:yield(), Victim end, kill) || {_, Use} <- uses()],
    Self = self(),
    Users = [{Name, spawn_link(fun() -> Self ! {self(), undisturbed(Use)} end)}
             || _ <- lists:seq(1, 30), {Name, Use} <- uses()],
    Results = [receive {Pid, Result} -> {Name, Result} end || {Name, Pid} <- Users],
    [io:format("~0p~n", [Result]) || Result <- lists:usort(Results)].

uses() ->
    [{whereis, fun() -> [is_pid(whereis(Name)) || Name <- [logger, application_controller, kernel_safe_sup, init]] end},
     {handlers, fun logger:get_handler_ids/0},
     {log, fun() -> logger:error("unseen", #{domain => [elsewhere]}) end},
     {send, fun() -> application_controller ! hello end},
     {send_options, fun() -> erlang:send({kernel_safe_sup, node()}, {'EXIT', self(), normal}, [nosuspend]) end},
     {monitor, fun() -> demonitor(monitor(process, logger_sup), [flush, info]) end},
     {register, fun() -> try register(global_name_server, self()) catch error:Reason -> Reason end end},
     {environment, fun() -> application:set_env(mine, key, 1), application:get_env(mine, key) end},
     {loaded, fun() -> lists:sort([Name || {Name, _, _} <- application:loaded_applications()]) end},
     {timer, fun() -> timer:apply_after(1, erlang, send, [self(), tick]), receive tick -> tick end end},
     {global, fun() -> global:whereis_name(absent) end}].

undisturbed(Use) ->
    self() ! first,
    put(key, value),
    Items = [messages, links, monitors, dictionary, group_leader, trap_exit],
    Before = process_info(self(), Items),
    Result = Use(),
    {Result, process_info(self(), Items) =:= Before}.
