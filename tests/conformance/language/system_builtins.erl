%% Dates, clocks, questions about the system, and the parts of erl_eval that need them.
-module(system_builtins).
-export([main/1]).
-compile(nowarn_deprecated_function).

main(_) ->
    [t(Seconds, fun() -> erlang:posixtime_to_universaltime(Seconds) end)
     || Seconds <- [0, -1, 951782400, -100000000000, 1 bsl 50, 1.0]],
    [t(When, fun() -> erlang:universaltime_to_posixtime(When) end)
     || When <- [{{1969, 12, 31}, {23, 59, 59}}, {{2000, 2, 29}, {0, 0, 0}}, {{1900, 2, 29}, {0, 0, 0}},
                 {{2020, 13, 1}, {0, 0, 0}}, {{2020, 1, 1}, {24, 0, 0}}, {{2020, 1, 1}, {0, 0, 60}},
                 {{1 bsl 31, 1, 1}, {0, 0, 0}}, {2020, 1, 1}]],
    t(local_and_back, fun() ->
        erlang:localtime_to_universaltime(erlang:universaltime_to_localtime({{2020, 1, 15}, {12, 0, 0}}))
    end),
    t(before_local_time, fun() -> erlang:universaltime_to_localtime({{1901, 1, 1}, {0, 0, 0}}) end),
    t(bad_summer_time, fun() -> erlang:localtime_to_universaltime({{2020, 1, 1}, {0, 0, 0}}, perhaps) end),
    t(clocks_agree, fun() ->
        Clocks = [erlang:universaltime_to_posixtime(calendar:universal_time()),
                  erlang:universaltime_to_posixtime(erlang:localtime_to_universaltime(calendar:local_time())),
                  erlang:monotonic_time(second) + erlang:time_offset(second)],
        [abs(Seconds - os:system_time(second)) < 4000 || Seconds <- Clocks]
    end),
    t(today, fun() -> {calendar:valid_date(date()), calendar:time_to_seconds(time()) < 86400} end),
    t(now_is_unique, fun() -> length(lists:usort([now() || _ <- lists:seq(1, 100)])) end),
    t(wall_clock, fun() ->
        {Before, _} = statistics(wall_clock),
        timer:sleep(5),
        {After, Since} = statistics(wall_clock),
        {Since >= 5, After - Before =:= Since}
    end),
    t(unknown_statistic, fun() -> statistics(weather) end),
    t(unknown_system_item, fun() -> erlang:system_info(weather) end),
    t(unknown_process_item, fun() -> process_info(self(), weather) end),
    t(no_name, fun() -> {process_info(self(), registered_name), process_info(self(), [registered_name])} end),
    t(collect_self, fun() -> garbage_collect(self(), [{type, minor}]) end),
    t(is_loaded, fun() -> {code:is_loaded(no_such_module), element(1, code:is_loaded(lists))} end),
    t(put_new, fun() -> [persistent_term:put_new(key, 1), persistent_term:put_new(key, 1)] end),
    t(put_new_differs, fun() -> persistent_term:put_new(key, 2) end),
    [t(Text, fun() -> evaluate(Text) end)
     || Text <- ["Unbound.", "{a, _} = {b, 1}.", "missing(1).",
                 "self() ! a, self() ! {b, 1}, receive {b, X} -> X end.",
                 "receive c -> c after 1 -> process_info(self(), messages) end."]].

evaluate(Text) ->
    {ok, Tokens, _} = erl_scan:string(Text),
    {ok, Expressions} = erl_parse:parse_exprs(Tokens),
    element(2, erl_eval:exprs(Expressions, [])).

t(Label, Fun) ->
    Result = try Fun() catch Class:Reason -> {caught, Class, Reason} end,
    io:format("~0p: ~0kp~n", [Label, Result]).
