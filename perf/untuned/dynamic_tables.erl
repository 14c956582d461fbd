%% Dynamic programming three ways: a knapsack in an array, edit distance in tuples, and a memo map.
-module(dynamic_tables).
-export([sizes/0, run/1]).

sizes() -> #{small => 3, large => 70}.

run(N) ->
    lists:foldl(fun(I, Sum) -> erlang:phash2({Sum, solve(I)}) end, 0, lists:seq(1, N)).

solve(I) ->
    Items = [{1 + erlang:phash2({I, J}, 60), erlang:phash2({J, I}, 500)} || J <- lists:seq(1, 50)],
    Dimensions = list_to_tuple([Weight || {Weight, _} <- lists:sublist(Items, 36)]),
    {Cost, _} = chain(1, tuple_size(Dimensions) - 1, Dimensions, #{}),
    {knapsack(Items, 800), edit_distance(strand(I), strand(-I)), Cost}.

knapsack(Items, Capacity) ->
    Empty = array:new(Capacity + 1, {default, 0}),
    array:get(Capacity, lists:foldl(fun(Item, Best) -> pack(Item, Capacity, Best) end, Empty, Items)).

pack({Weight, _}, Room, Best) when Room < Weight -> Best;
pack({Weight, Value} = Item, Room, Best) ->
    With = array:get(Room - Weight, Best) + Value,
    case With > array:get(Room, Best) of
        true -> pack(Item, Room - 1, array:set(Room, With, Best));
        false -> pack(Item, Room - 1, Best)
    end.

edit_distance(From, To) ->
    NextRow = fun(C, Above) -> list_to_tuple(row(C, To, 1, Above, [element(1, Above) + 1])) end,
    Last = lists:foldl(NextRow, list_to_tuple(lists:seq(0, length(To))), From),
    element(tuple_size(Last), Last).

row(_, [], _, _, Acc) -> lists:reverse(Acc);
row(C, [D | Rest], Column, Above, [Left | _] = Acc) ->
    Change = if C =:= D -> 0; true -> 1 end,
    Cell = lists:min([Left + 1, element(Column + 1, Above) + 1, element(Column, Above) + Change]),
    row(C, Rest, Column + 1, Above, [Cell | Acc]).

%% The fewest multiplications for the product of matrices I to J.
chain(I, I, _, Memo) -> {0, Memo};
chain(I, J, _, Memo) when is_map_key({I, J}, Memo) -> {maps:get({I, J}, Memo), Memo};
chain(I, J, Dimensions, Memo) ->
    Split = fun(K, Memo0) ->
                    {Left, Memo1} = chain(I, K, Dimensions, Memo0),
                    {Right, Memo2} = chain(K + 1, J, Dimensions, Memo1),
                    Join = element(I, Dimensions) * element(K + 1, Dimensions)
                        * element(J + 1, Dimensions),
                    {Left + Right + Join, Memo2}
            end,
    {Costs, Known} = lists:mapfoldl(Split, Memo, lists:seq(I, J - 1)),
    Best = lists:min(Costs),
    {Best, Known#{{I, J} => Best}}.

strand(Seed) -> [lists:nth(erlang:phash2({Seed, I}, 4) + 1, "ACGT") || I <- lists:seq(1, 400)].
