%% The library's collections.
-module(width_collections).
-export([cases/0]).
-include("width.hrl").

cases() ->
    Integers = fun inputs:integers/1,
    Map = fun(Size) -> maps:from_list(pairs(integers(Size))) end,
    Array = fun(Size) -> {array:from_list(integers(Size)), [N rem Size || N <- integers(Size)]} end,
    lists:append([set_cases(M, Options) || {M, Options} <- [{sets, #{}}, {gb_sets, #{}}, {ordsets, ?QUADRATIC}]])
    ++ dictionary_cases(dict, store, find, #{})
    ++ dictionary_cases(orddict, store, find, ?QUADRATIC)
    ++ dictionary_cases(gb_trees, enter, lookup, #{})
    ++ [{"maps:map", Map, fun(M) -> maps:map(fun(_, V) -> V + 1 end, M) end},
        {"maps:filter", Map, fun(M) -> maps:filter(fun(_, V) -> V band 1 =:= 0 end, M) end},
        {"maps:update_with", fun inputs:tuples/1,
         fun(L) -> lists:foldl(fun({K, _}, M) -> maps:update_with(K, fun(N) -> N + 1 end, 1, M) end, #{}, L) end},
        {"maps:merge_with", twice(Map), fun({A, B}) -> maps:merge_with(fun(_, X, Y) -> X + Y end, A, B) end},
        {"maps:with", fun(Size) -> {integers(Size div 2), Map(Size)} end, fun({L, M}) -> maps:with(L, M) end},
        {"maps:groups_from_list", Integers, fun(L) -> maps:groups_from_list(fun(N) -> N rem 100 end, L) end},
        {"maps:iterator ordered", Map, fun(M) -> maps:to_list(maps:iterator(M, ordered)) end},
        {"array:get", Array, ?EACH(A, I, array:get(I, A))},
        {"array:set", Array, fun({A, L}) -> lists:foldl(fun(I, B) -> array:set(I, I, B) end, A, L) end},
        {"array:from_list, to_list", Integers, fun(L) -> array:to_list(array:from_list(L)) end},
        {"queue:in, out", Integers, fun(L) -> drain(lists:foldl(fun queue:in/2, queue:new(), L), 0) end},
        {"digraph build", Integers, fun(L) -> digraph:delete(graph(L)) end, ?SLOW},
        {"digraph path", then(Integers, fun(L) -> {graph(L), hd(L), lists:last(L)} end),
         fun({G, From, To}) -> digraph:get_short_path(G, From, To) end, ?SLOW},
        {"digraph topsort", then(Integers, fun graph/1), fun digraph_utils:topsort/1, ?SLOW}].

set_cases(Module, Options) ->
    Name = atom_to_list(Module),
    Set = fun(Size) -> Module:from_list(integers(Size)) end,
    Add = fun Module:add_element/2,
    IsElement = fun Module:is_element/2,
    [{Name ++ " add", fun inputs:integers/1, fun(L) -> lists:foldl(Add, Module:new(), L) end, Options},
     {Name ++ " is_element", fun(Size) -> {Set(Size), integers(Size)} end, ?EACH(S, N, IsElement(N, S)), Options},
     {Name ++ " union, intersection", fun(Size) -> {Set(Size), Set(Size div 2)} end,
      fun({A, B}) -> {Module:union(A, B), Module:intersection(A, B)} end}].

dictionary_cases(Module, StoreName, FindName, Options) ->
    Name = atom_to_list(Module),
    Store = fun Module:StoreName/3,
    Find = fun Module:FindName/2,
    Empty = case Module of gb_trees -> gb_trees:empty(); _ -> Module:new() end,
    Fill = fun(Keys) -> lists:foldl(fun(K, D) -> Store(K, K, D) end, Empty, Keys) end,
    [{Name ++ " store", fun inputs:integers/1, Fill, Options},
     {Name ++ " find", then(fun inputs:integers/1, fun(L) -> {Fill(L), L} end), ?EACH(D, K, Find(K, D)), Options}].

drain(Queue, Sum) ->
    case queue:out(Queue) of
        {{value, N}, Rest} -> drain(Rest, Sum + N);
        {empty, _} -> Sum
    end.

%% A chain.
graph(Vertices) ->
    Graph = digraph:new(),
    [digraph:add_vertex(Graph, V) || V <- Vertices],
    [digraph:add_edge(Graph, From, To) || From <- lists:droplast(Vertices) && To <- tl(Vertices)],
    Graph.
