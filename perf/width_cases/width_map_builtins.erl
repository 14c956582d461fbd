%% The map operations that are builtins, with each usual kind of key.
-module(width_map_builtins).
-export([cases/0]).
-include("width.hrl").

cases() ->
    Keys = [{"atom", fun inputs:atoms/1}, {"integer", fun inputs:integers/1}, {"binary", fun inputs:words/1},
            {"tuple", fun inputs:tuples/1}, {"string", fun inputs:strings/1}],
    Map = fun(Size) -> map_of(integers(Size)) end,
    [setelement(1, Case, element(1, Case) ++ " " ++ Kind) || {Kind, Make} <- Keys, Case <- keyed_cases(Make)]
    ++ [{"keys", Map, fun maps:keys/1, ?UNORDERED},
        {"values", Map, fun maps:values/1, ?UNORDERED},
        {"to_list", Map, fun maps:to_list/1, ?UNORDERED},
        {"fold", Map, fun(M) -> maps:fold(fun(K, V, Sum) -> K + V + Sum end, 0, M) end},
        {"comprehension", Map, fun(M) -> #{K => V + 1 || K := V <- M} end},
        {"from_keys", fun inputs:integers/1, fun(L) -> maps:from_keys(L, []) end},
        {"find missing", fun(Size) -> {Map(Size), integers(Size)} end, ?EACH(M, K, maps:find(-K, M))},
        {"take", fun(Size) -> {Map(Size), integers(Size)} end, ?EACH(M, K, element(1, maps:take(K, M)))},
        {"merge one", fun(Size) -> {Map(Size), integers(Size)} end,
         ?EACH(M, K, map_size(maps:merge(M, #{K => new})))},
        {"equal", twice(Map), fun({A, B}) -> A =:= B end},
        {"order", twice(Map), fun({A, B}) -> A < B end},
        {"literal keys: make", fun inputs:integers/1, ?EACH(N, #{id => N, name => N, age => 1, tags => []})},
        {"literal keys: update", fun structures/1, ?EACH(M, M#{age := 2, tags := [new]})},
        {"literal keys: add", fun structures/1, ?EACH(M, M#{city => none})},
        {"literal keys: match", fun structures/1, ?EACH(#{id := Id, age := Age}, Id + Age)}].

%% The keys that are asked for are equal to those in the map, and not the same terms.
keyed_cases(Make) ->
    Filled = fun(Size) -> {map_of(Make(Size)), Make(Size)} end,
    Overlapping = fun(Size) -> {map_of(Make(Size)), map_of(lists:nthtail(Size div 2, Make(Size * 3 div 2)))} end,
    [{"get", Filled, ?EACH(M, K, map_get(K, M))},
     {"put", Make, fun(Keys) -> put_all(Keys, #{}) end},
     {"update", Filled, fun({M, Keys}) -> update_all(Keys, M) end},
     {"remove", Filled, fun({M, Keys}) -> remove_all(Keys, M) end},
     {"from_list", then(Make, fun inputs:pairs/1), fun maps:from_list/1},
     {"merge", Overlapping, fun({A, B}) -> maps:merge(A, B) end}].

map_of(Keys) -> maps:from_list(pairs(Keys)).

structures(Size) -> [#{id => N, name => N, age => 1, tags => []} || N <- integers(Size)].

put_all([Key | Keys], Map) -> put_all(Keys, Map#{Key => 0});
put_all([], Map) -> Map.

update_all([Key | Keys], Map) -> update_all(Keys, Map#{Key := 0});
update_all([], Map) -> Map.

remove_all([Key | Keys], Map) -> remove_all(Keys, maps:remove(Key, Map));
remove_all([], Map) -> Map.
