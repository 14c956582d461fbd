%% Building and matching binaries.
-module(width_bit_syntax).
-export([cases/0]).
-include("width.hrl").

cases() ->
    Integers = fun inputs:integers/1,
    Words = fun inputs:words/1,
    Bytes = fun(Size) -> bytes(8 * Size) end,
    [{"build header", Integers, ?EACH(N, <<1, N:16, N:32/little, 5:3, N:5>>)},
     {"build from binaries", Words, ?EACH(W, <<"key:", W/binary, $/, W/binary>>)},
     {"build of variable size", Integers, ?EACH(N, <<N:(N band 63), 0:(64 - N band 63)>>)},
     {"build floats", fun inputs:floats/1, ?EACH(F, <<F/float, F:32/float>>)},
     {"append bytes", Integers, fun(L) -> lists:foldl(fun(N, B) -> <<B/binary, N>> end, <<>>, L) end},
     {"append binaries", Words, fun(L) -> lists:foldl(fun(W, B) -> <<B/binary, W/binary>> end, <<>>, L) end},
     {"append bits", Integers, fun(L) -> lists:foldl(fun(N, B) -> <<B/bits, N:5>> end, <<>>, L) end},
     {"comprehension of bytes", Bytes, fun(B) -> << <<(X bxor 85)>> || <<X>> <= B >> end},
     {"comprehension of utf8", fun inputs:mixed_text/1, fun(B) -> << <<C/utf8>> || <<C/utf8>> <= B >> end},
     {"comprehension of utf16", fun inputs:mixed_text/1, fun(B) -> << <<C/utf16>> || <<C/utf8>> <= B >> end},
     {"match bytes", Bytes, fun(B) -> sum_bytes(B, 0) end},
     {"match fields", Bytes, fun(B) -> [X + Y + Z || <<X:3, Y:13/signed, Z:16/little>> <= B] end},
     {"match 64 bits", Bytes, fun(B) -> [X || <<X:64>> <= B] end},
     {"match floats", then(fun inputs:floats/1, fun(L) -> << <<F/float>> || F <- L >> end),
      fun(B) -> [F || <<F/float>> <= B] end},
     {"match frames", then(Words, fun(L) -> << <<(byte_size(W)):16, W/binary>> || W <- L >> end),
      fun(B) -> [W || <<Size:16, W:Size/binary>> <= B] end},
     {"copy unaligned", Bytes, fun(B) -> <<1:3, B/binary, 0:5>> end}].

sum_bytes(<<Byte, Rest/binary>>, Sum) -> sum_bytes(Rest, Sum + Byte);
sum_bytes(<<>>, Sum) -> Sum.
