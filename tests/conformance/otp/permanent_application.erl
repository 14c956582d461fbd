%% exit: 1
%% stderr: Kernel pid terminated \(application_controller\) \("{application_terminated,shop,shutdown}"\)
%% The end of a permanent application is the end of the program, after the others have been stopped.
-module(permanent_application).
-export([main/1]).
-export([start/2, stop/1]).

main(_) ->
    logger:update_formatter_config(default, #{template => [msg, "\n"]}),
    [application:load({application, Name, [{mod, {?MODULE, Name}}]}) || Name <- [base, shop]],
    ok = application:start(base),
    ok = application:start(shop, permanent),
    exit(whereis(shop), shutdown),
    timer:sleep(infinity).

start(_, Name) ->
    register(Name, spawn_link(timer, sleep, [infinity])),
    {ok, whereis(Name), Name}.

stop(Name) -> logger:notice("~w stopped", [Name]).
