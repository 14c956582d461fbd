%% The module binary, and the builtins on whole binaries.
-module(width_binary).
-export([cases/0]).
-include("width.hrl").

cases() ->
    Text = fun inputs:text/1,
    Words = fun inputs:words/1,
    [{"binary_to_list", Text, fun erlang:binary_to_list/1},
     {"binary_to_list of words", Words, ?EACH(W, binary_to_list(W))},
     {"part", Words, ?EACH(W, binary:part(W, 1, 3))},
     {"split_binary", Words, ?EACH(W, split_binary(W, 2))},
     {"at, first, last", Words, ?EACH(W, binary:at(W, 2) + binary:first(W) + binary:last(W))},
     {"copy", Text, fun binary:copy/1},
     {"copy of words", Words, ?EACH(W, binary:copy(W))},
     {"copy times", fun(Size) -> Size end, fun(Size) -> binary:copy(<<"ab">>, Size) end},
     {"split once", Words, ?EACH(W, binary:split(W, <<"i">>))},
     {"split words", Text, fun(B) -> binary:split(B, <<" ">>, [global]) end},
     {"split lines", Text, fun(B) -> binary:split(B, <<"\n">>, [global, trim]) end},
     {"split at several", Text, fun(B) -> binary:split(B, [<<" ">>, <<"\n">>], [global, trim_all]) end},
     {"split compiled", fun(Size) -> {binary:compile_pattern([<<"in">>, <<"a">>]), words(Size)} end,
      ?EACH(Pattern, W, binary:split(W, Pattern))},
     {"match missing", Text, fun(B) -> binary:match(B, <<"needle in it">>) end},
     {"match missing byte", Text, fun(B) -> binary:match(B, <<0>>) end},
     {"match several missing", Text, fun(B) -> binary:match(B, [<<"needle">>, <<"hay stack">>, <<"\r\n">>]) end},
     {"matches", Text, fun(B) -> binary:matches(B, <<"ing">>) end},
     {"replace", Text, fun(B) -> binary:replace(B, <<"ing">>, <<"ed">>, [global]) end},
     {"join", Words, fun(L) -> binary:join(L, <<", ">>) end},
     {"longest_common_prefix", twice(Text), fun({A, B}) -> binary:longest_common_prefix([A, B]) end},
     {"longest_common_suffix", twice(Text), fun({A, B}) -> binary:longest_common_suffix([A, B]) end},
     {"encode_unsigned", fun inputs:integers/1, ?EACH(N, binary:encode_unsigned(N))},
     {"decode_unsigned", Words, ?EACH(W, binary:decode_unsigned(W))},
     {"encode_hex", Text, fun binary:encode_hex/1},
     {"decode_hex", then(Text, fun binary:encode_hex/1), fun binary:decode_hex/1},
     {"decode_packet line", Text, fun lines/1},
     {"decode_packet http", then(Words, ?EACH(W, <<"Content-Type: ", W/binary, "\r\n\r\n">>)),
      ?EACH(Header, erlang:decode_packet(httph_bin, Header, []))}].

lines(Text) ->
    case erlang:decode_packet(line, Text, []) of
        {ok, Line, Rest} -> [Line | lines(Rest)];
        {more, _} -> []
    end.
