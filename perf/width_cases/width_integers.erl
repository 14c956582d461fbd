%% Small integers, and their text.
-module(width_integers).
-export([cases/0]).
-include("width.hrl").

cases() ->
    Integers = fun inputs:integers/1,
    [{"add, multiply", Integers, ?EACH(N, N * 3 + N - 7)},
     {"div, rem", Integers, ?EACH(N, N div (N band 255) + N rem (N band 63))},
     {"bitwise", Integers, ?EACH(N, (N bsl (N band 7)) bxor (N bsr 3) bor bnot N)},
     {"abs, min, max", Integers, ?EACH(N, max(abs(N - 500000000), min(N, 1000)))},
     {"integer_to_list", Integers, ?EACH(N, integer_to_list(N))},
     {"integer_to_binary", Integers, ?EACH(N, integer_to_binary(N))},
     {"integer_to_binary 16", Integers, ?EACH(N, integer_to_binary(N, 16))},
     {"list_to_integer", then(Integers, ?EACH(N, integer_to_list(N))), ?EACH(S, list_to_integer(S))},
     {"binary_to_integer", then(Integers, ?EACH(N, integer_to_binary(N))), ?EACH(B, binary_to_integer(B))},
     {"binary_to_integer 16", then(Integers, ?EACH(N, integer_to_binary(N, 16))),
      ?EACH(B, binary_to_integer(B, 16))}].
