%% The modules lists and proplists.
-module(width_lists).
-export([cases/0]).
-include("width.hrl").

cases() ->
    Integers = fun inputs:integers/1,
    Tuples = fun inputs:tuples/1,
    Options = fun(Size) -> {lists:last(atoms(Size)), pairs(atoms(Size))} end,
    [{"map", Integers, fun(L) -> lists:map(fun(N) -> N + 1 end, L) end},
     {"filter", Integers, fun(L) -> lists:filter(fun(N) -> N band 2 =:= 0 end, L) end},
     {"foldl", Integers, fun(L) -> lists:foldl(fun(N, Sum) -> N + Sum end, 0, L) end},
     {"foldr", Integers, fun(L) -> lists:foldr(fun(N, Rest) -> [N | Rest] end, [], L) end},
     {"mapfoldl", Integers, fun(L) -> lists:mapfoldl(fun(N, Sum) -> {Sum, N + Sum} end, 0, L) end},
     {"flatmap", Integers, fun(L) -> lists:flatmap(fun(N) -> [N, N] end, L) end},
     {"partition", Integers, fun(L) -> lists:partition(fun(N) -> N band 2 =:= 0 end, L) end},
     {"seq", fun(Size) -> Size end, fun(Size) -> lists:seq(1, Size) end},
     {"sum, max", Integers, fun(L) -> lists:sum(L) + lists:max(L) end},
     {"nth, last", Integers, fun(L) -> lists:nth(length(L), L) + lists:last(L) end},
     {"split, sublist", Integers, fun(L) -> {lists:split(length(L) div 2, L), lists:sublist(L, length(L))} end},
     {"zip, unzip", Integers, fun(L) -> lists:unzip(lists:zip(L, L)) end},
     {"append", fun inputs:strings/1, fun lists:append/1},
     {"flatten", fun inputs:strings/1, fun lists:flatten/1},
     {"join", Integers, fun(L) -> lists:join(comma, L) end},
     {"usort", Integers, fun lists:usort/1},
     {"sort with a fun", Integers, fun(L) -> lists:sort(fun(A, B) -> A >= B end, L) end},
     {"keysort", Tuples, fun(L) -> lists:keysort(1, L) end},
     {"keystore", Options, fun({K, L}) -> lists:keystore(K, 1, L, {K, new}) end},
     {"uniq", Tuples, fun lists:uniq/1},
     {"proplists:get_value", Options, fun({K, L}) -> proplists:get_value(K, L) end},
     {"proplists:delete", Options, fun({K, L}) -> proplists:delete(K, L) end},
     {"proplists:to_map", Options, fun({_, L}) -> proplists:to_map(L) end}].
