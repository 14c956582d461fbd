%% Applications are found as .app files on the code path, OTP's own among them.
-module(application_files).
-export([main/1]).

main(_) ->
    Keys = [logger_level, logger_sasl_compatible, net_ticktime, shell_history_drop, absent],
    show([application:get_env(kernel, Key) || Key <- Keys]),
    show({application:get_env(absent), application:get_env(absent, key, default)}),
    show(lists:sort([Name || {Name, _, _} <- application:which_applications()])),
    show([application:get_application(Module) || Module <- [lists, logger, ?MODULE]]),
    ok = filelib:ensure_path("shop/ebin"),
    ok = file:write_file("shop/ebin/shop.app",
                         <<"%% A shop.\r\n{application, shop, [{vsn, \"2\"}, {applications, [kernel, xmerl]},\r\n"
                           "{env, [{name, \"café\"}]}]}."/utf8>>),
    ok = file:write_file("shop/ebin/broken.app", "{application, broken, [}."),
    show(application:load(shop)),
    true = code:add_patha("shop/ebin"),
    show(application:ensure_all_started(shop)),
    show({application:get_key(shop, vsn), application:get_env(shop, name)}),
    show(element(1, application:load(broken))),
    show(init:get_argument(root) =:= {ok, [[code:root_dir()]]}),
    show({init:get_argument(absent), init:script_id(), erl_prim_loader:read_file("absent")}).

show(Value) -> io:format("~0p~n", [Value]).
