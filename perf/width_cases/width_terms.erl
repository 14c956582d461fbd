%% Comparing, hashing, encoding and measuring whole terms.
-module(width_terms).
-export([cases/0]).
-include("width.hrl").

cases() ->
    Records = fun inputs:records/1,
    Shapes = [{"integers", fun inputs:integers/1}, {"records", Records}, {"strings", fun inputs:strings/1},
              {"binaries", fun inputs:words/1}, {"text", fun inputs:text/1}],
    [{Name ++ " " ++ Shape, Prepare(Make), Run}
     || {Name, Prepare, Run} <- operations(), {Shape, Make} <- Shapes]
    ++ [{"sort " ++ Shape, Make, fun lists:sort/1, ?SLOW}
        || {Shape, Make} <- [{"tuples", fun inputs:tuples/1} | lists:droplast(Shapes)]]
    ++ [{"== records", twice(Records), fun({A, B}) -> A == B end},
        {"phash2 of each integer", fun inputs:integers/1, ?EACH(N, erlang:phash2(N, 1024))},
        {"phash2 of each atom", fun inputs:atoms/1, ?EACH(A, erlang:phash2(A))},
        {"external_size", Records, fun erlang:external_size/1, #{digest => fun erlang:is_integer/1}},
        {"term_to_binary deterministic", fun(Size) -> maps:from_list(pairs(words(Size))) end,
         fun(M) -> term_to_binary(M, [deterministic]) end, #{digest => fun erlang:binary_to_term/1}},
        {"binary_to_term map", fun(Size) -> term_to_binary(maps:from_list(pairs(words(Size)))) end,
         fun erlang:binary_to_term/1},
        {"binary_to_term atoms", then(fun inputs:atoms/1, fun erlang:term_to_binary/1),
         fun erlang:binary_to_term/1},
        {"crc32", fun inputs:text/1, fun erlang:crc32/1},
        {"adler32", fun inputs:text/1, fun erlang:adler32/1},
        {"md5", fun inputs:text/1, fun erlang:md5/1}].

operations() ->
    Same = fun(Make) -> Make end,
    [{"=:=", fun inputs:twice/1, fun({A, B}) -> A =:= B end},
     {"<", fun inputs:twice/1, fun({A, B}) -> A < B end},
     {"phash2", Same, fun erlang:phash2/1},
     {"term_to_binary", Same, fun(Term) -> byte_size(term_to_binary(Term)) end},
     {"binary_to_term", fun(Make) -> then(Make, fun erlang:term_to_binary/1) end, fun erlang:binary_to_term/1}].
