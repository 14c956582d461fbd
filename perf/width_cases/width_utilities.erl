%% rand, calendar, uri_string and filename.
-module(width_utilities).
-export([cases/0]).
-include("width.hrl").

cases() ->
    Integers = fun inputs:integers/1,
    Seeded = then(Integers, fun(L) -> rand:seed(exsss, 1), L end),
    Uris = then(fun inputs:words/1, ?EACH(W, <<"https://example.com:8080/a/../", W/binary, "?q=", W/binary>>)),
    Paths = then(fun inputs:strings/1, ?EACH(S, "/usr/lib/" ++ S ++ "/file.erl")),
    Times = then(Integers, ?EACH(N, calendar:system_time_to_rfc3339(N, [{offset, "Z"}]))),
    Few = #{large => 500},
    [{"rand:uniform/0", Seeded, ?EACH(_, rand:uniform())},
     {"rand:uniform/1", Seeded, ?EACH(N, rand:uniform(N))},
     {"rand:normal", Seeded, ?EACH(_, rand:normal())},
     {"rand:bytes", then(Seeded, fun erlang:length/1), fun rand:bytes/1},
     {"calendar seconds", Integers,
      ?EACH(N, calendar:datetime_to_gregorian_seconds(calendar:gregorian_seconds_to_datetime(N * 60)))},
     {"calendar to rfc3339", Integers, ?EACH(N, calendar:system_time_to_rfc3339(N, [{offset, "Z"}])), Few},
     {"calendar from rfc3339", Times, ?EACH(S, calendar:rfc3339_to_system_time(S)), Few},
     {"uri_string:parse", Uris, ?EACH(U, uri_string:parse(U)), Few},
     {"uri_string:normalize", Uris, ?EACH(U, uri_string:normalize(U)), Few},
     {"uri_string:quote", fun inputs:mixed_text/1, fun uri_string:quote/1, Few},
     {"uri_string query", then(fun inputs:words/1, ?EACH(W, {W, <<"a b">>})),
      fun(L) -> uri_string:dissect_query(uri_string:compose_query(L)) end, Few},
     {"filename:join", Paths, ?EACH(P, filename:join(P, "name")), ?SLOW},
     {"filename:split", Paths, ?EACH(P, filename:split(P)), ?SLOW},
     {"filename parts", Paths, ?EACH(P, {filename:dirname(P), filename:basename(P), filename:extension(P)}), ?SLOW}].
