%% exit: 3
%% init:stop/1 returns to its caller, and stops the applications in reverse order.
-module(init_stop).
-export([main/1]).
-export([start/2, stop/1]).

main(_) ->
    logger:update_formatter_config(default, #{template => [msg, "\n"]}),
    [io:format("~p~n", [try init:stop(Bad) catch error:Reason -> Reason end]) || Bad <- [-1, abort, [a]]],
    application:load({application, base, [{mod, {?MODULE, base}}]}),
    application:load({application, shop, [{mod, {?MODULE, shop}}, {applications, [base]}]}),
    io:format("~p~n", [application:ensure_all_started(shop, permanent)]),
    shop ! quit,
    timer:sleep(infinity).

start(_, Name) ->
    register(Name, spawn_link(fun() -> receive quit -> ok = init:stop(3), timer:sleep(infinity) end end)),
    {ok, whereis(Name), Name}.

stop(Name) -> logger:notice("~w stopped", [Name]).
