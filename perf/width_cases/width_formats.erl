%% io_lib, json, base64 and the scanner.
-module(width_formats).
-export([cases/0]).
-include("width.hrl").

cases() ->
    Integers = fun inputs:integers/1,
    Text = fun inputs:text/1,
    Flat = #{large => 2000, digest => fun erlang:iolist_to_binary/1},
    Json = #{large => 2000, digest => fun(Data) -> json:decode(iolist_to_binary(Data)) end},
    Terms = fun(Size) -> [erlang:delete_element(6, Record) || Record <- records(Size)] end,
    [{"format ~s ~b", fun(Size) -> pairs(words(Size)) end, ?EACH({W, N}, io_lib:format("~s: ~b~n", [W, N])), Flat},
     {"format ~.2f", fun inputs:floats/1, ?EACH(F, io_lib:format("~8.2f", [F])), Flat},
     {"format ~w", Terms, fun(L) -> io_lib:format("~w", [L]) end, Flat},
     {"format ~p", Terms, fun(L) -> io_lib:format("~p", [L]) end, Flat#{large => 1000}},
     {"format ~ts", fun inputs:mixed_text/1, fun(B) -> io_lib:format("~ts", [B]) end, ?SLOW},
     {"bformat", Terms, fun(L) -> io_lib:bformat("~w", [L]) end, ?SLOW},
     {"fread", then(Integers, ?EACH(N, integer_to_list(N) ++ " word")), ?EACH(S, io_lib:fread("~d ~s", S)), ?SLOW},
     {"scan, parse", then(Terms, fun(L) -> lists:flatten(io_lib:format("~w.", [L])) end),
      fun(S) -> erl_parse:parse_term(element(2, erl_scan:string(S))) end, #{large => 500}},
     {"json:encode", fun document/1, fun json:encode/1, Json},
     {"json:decode", then(fun document/1, fun json_text/1), fun json:decode/1, ?SLOW},
     {"json:encode text", fun inputs:mixed_text/1, fun json:encode/1, Json},
     {"json:decode text", then(fun inputs:mixed_text/1, fun json_text/1), fun json:decode/1, ?SLOW},
     {"json:decode numbers", then(Integers, fun json_text/1), fun json:decode/1},
     {"base64:encode", Text, fun base64:encode/1},
     {"base64:decode", then(Text, fun base64:encode/1), fun base64:decode/1}].

document(Size) ->
    [#{<<"id">> => N, <<"name">> => Word, <<"price">> => N / 8, <<"tags">> => [true, null, <<"new">>]}
     || {Word, N} <- pairs(words(Size))].

json_text(Term) -> iolist_to_binary(json:encode(Term)).
