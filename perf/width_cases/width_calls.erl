%% Exceptions, stack traces and calls whose target is a value.
-module(width_calls).
-export([cases/0, identity/1]).
-include("width.hrl").

%% As EACH, but the stack does not grow.
-define(SUM(Element, Expression),
        fun(Elements) -> lists:foldl(fun(Element, Sum) -> Sum + (Expression) end, 0, Elements) end).

cases() ->
    Integers = fun inputs:integers/1,
    Target = fun(Size) -> {{?MODULE, identity}, integers(Size)} end,
    [{"throw", Integers, ?SUM(N, try nest(3, fun() -> throw(N) end) catch Thrown -> Thrown end)},
     {"error", Integers, ?SUM(N, try nest(3, fun() -> error(N) end) catch error:Reason -> Reason end)},
     {"badarg of a builtin", fun inputs:words/1, ?SUM(W, try binary_to_integer(W) catch error:badarg -> 0 end)},
     {"badmatch", Integers, ?SUM(N, try {ok, _} = ?MODULE:identity(N) catch error:{badmatch, _} -> 0 end)},
     {"stack trace", Integers,
      ?SUM(N, try nest(3, fun() -> error(N) end) catch error:_:Trace -> tuple_size(hd(Trace)) end)},
     {"raise again", Integers,
      ?SUM(N, try (try nest(3, fun() -> exit(N) end) after identity(N) end) catch exit:Reason -> Reason end)},
     {"throw under many frames", Integers, ?EACH(N, try throw(N) catch Thrown -> Thrown end), ?SLOW},
     {"throw from deep", fun(Size) -> Size end,
      fun(Size) -> try nest(Size, fun() -> throw(Size) end) catch Thrown -> Thrown end end},
     {"try without exception", Integers, ?EACH(N, try ?MODULE:identity(N) catch _:_ -> 0 end)},
     {"M:F(A)", Target, ?EACH({M, F}, N, M:F(N))},
     {"apply/3", then(Target, fun({T, L}) -> {T, [[N] || N <- L]} end), ?EACH({M, F}, A, apply(M, F, A))},
     {"apply/2", fun(Size) -> {fun identity/1, [[N] || N <- integers(Size)]} end, ?EACH(F, A, apply(F, A))},
     {"fun M:F/A", Target, ?EACH({M, F}, N, is_function(fun M:F/1, N band 1))},
     {"function_exported", Target, ?EACH({M, F}, _, erlang:function_exported(M, F, 1))},
     {"closures", Integers, fun(L) -> [F(1) || F <- [fun(X) -> X + N end || N <- L]] end}].

identity(Term) -> Term.

nest(0, Fun) -> Fun();
nest(Depth, Fun) -> 1 + nest(Depth - 1, Fun).
