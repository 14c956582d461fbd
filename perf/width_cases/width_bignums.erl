%% Integers of a few words, and of Size bytes.
-module(width_bignums).
-export([cases/0]).
-include("width.hrl").

cases() ->
    Wide = then(fun inputs:integers/1, ?EACH(N, N * 16#1234567890ab band (1 bsl 64 - 1))),
    Two = fun(Size) -> {huge(Size), binary:decode_unsigned(bytes(Size div 2), little)} end,
    Superlinear = #{large => 5000},
    [{"64-bit multiply", Wide, ?EACH(N, (N * 6364136223846793005 + 1442695040888963407) band (1 bsl 64 - 1))},
     {"64-bit xorshift", Wide, ?EACH(N, (N bxor (N bsl 13) bxor (N bsr 7)) band (1 bsl 64 - 1))},
     {"64-bit add", Wide, ?EACH(N, N + N - 1)},
     {"64-bit rem", Wide, ?EACH(N, N * N rem 1000000007)},
     {"64-bit div", Wide, ?EACH(N, N div 1000)},
     {"64-bit sort", Wide, fun lists:sort/1, ?SLOW},
     {"64-bit float", Wide, ?EACH(N, trunc(float(N)) bsr 30)},
     {"64-bit integer_to_binary", Wide, ?EACH(N, integer_to_binary(N))},
     {"64-bit binary_to_integer", then(Wide, ?EACH(N, integer_to_binary(N))), ?EACH(B, binary_to_integer(B))},
     {"add", Two, fun({A, B}) -> A + B end},
     {"multiply by small", Two, fun({A, _}) -> A * 12345 end},
     {"divide by small", Two, fun({A, _}) -> A div 12345 end},
     {"shift", Two, fun({A, B}) -> {A bsl 77, B bsr 13} end},
     {"bitwise", Two, fun({A, B}) -> {A band B, A bxor -B} end},
     {"multiply", Two, fun({A, B}) -> A * B end, Superlinear},
     {"divide", Two, fun({A, B}) -> {A div B, A rem B} end, Superlinear},
     {"integer_to_list", fun huge/1, fun erlang:integer_to_list/1, Superlinear},
     {"list_to_integer", then(fun huge/1, fun erlang:integer_to_list/1), fun erlang:list_to_integer/1,
      Superlinear}].

huge(Size) -> binary:decode_unsigned(bytes(Size)).
