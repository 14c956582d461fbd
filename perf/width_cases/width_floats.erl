%% Floats, the module math, and the text of floats.
-module(width_floats).
-export([cases/0]).
-include("width.hrl").

cases() ->
    Floats = fun inputs:floats/1,
    [{"arithmetic", Floats, ?EACH(F, (F * F + 1.5) / (F - 0.25))},
     {"mixed with integers", fun inputs:integers/1, ?EACH(N, N * 0.5 + N / 3)},
     {"round, trunc, floor", Floats, ?EACH(F, round(F) + trunc(F) + floor(F))},
     {"sqrt", Floats, ?EACH(F, math:sqrt(F))},
     {"sin, log, pow", Floats, ?EACH(F, math:sin(F) + math:log(F) + math:pow(F, 0.3))},
     {"sort", Floats, fun lists:sort/1, ?SLOW},
     {"float_to_list", Floats, ?EACH(F, float_to_list(F)), ?SLOW},
     {"float_to_binary short", Floats, ?EACH(F, float_to_binary(F, [short]))},
     {"float_to_binary decimals", Floats, ?EACH(F, float_to_binary(F, [{decimals, 3}, compact]))},
     {"list_to_float", then(Floats, ?EACH(F, float_to_list(F, [short]))), ?EACH(S, list_to_float(S))},
     {"binary_to_float", then(Floats, ?EACH(F, float_to_binary(F, [short]))), ?EACH(B, binary_to_float(B))}].
