%% The kernel application. Its servers start one by one when they are needed (see clause_boot), so the
%% application itself holds none of them, and the logger outlives it.
-module(kernel).
-behaviour(supervisor).
-export([start/2, stop/1, config_change/3, start_supervisors/0, init/1]).

-spec start(application:start_type(), []) -> {ok, pid()}.
start(_Type, []) ->
    {ok, spawn_link(timer, sleep, [infinity])}.

-spec stop(term()) -> ok.
stop(_State) -> ok.

-spec config_change(list(), list(), list()) -> ok.
config_change(_Changed, _New, _Removed) -> ok.

%% The library adds its own children to these: timer to kernel_sup, dets and disk_log to kernel_safe_sup.
-spec start_supervisors() -> supervisor:startlink_ret().
start_supervisors() ->
    supervisor:start_link({local, kernel_sup}, ?MODULE, vital).

-spec init(vital | safe) -> {ok, {supervisor:sup_flags(), [supervisor:child_spec()]}}.
init(vital) ->
    Safe = #{id => kernel_safe_sup,
             start => {supervisor, start_link, [{local, kernel_safe_sup}, ?MODULE, safe]},
             type => supervisor,
             modules => [?MODULE]},
    {ok, {#{strategy => one_for_all, intensity => 0, period => 1}, [Safe]}};
init(safe) ->
    {ok, {#{strategy => one_for_one, intensity => 4, period => 3600}, []}}.
