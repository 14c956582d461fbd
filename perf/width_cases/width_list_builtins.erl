%% The list operations that are builtins. A search is for the last element.
-module(width_list_builtins).
-export([cases/0]).
-include("width.hrl").

cases() ->
    Integers = fun inputs:integers/1,
    [{"length", Integers, fun(L) -> length(L) end},
     {"++", Integers, fun(L) -> L ++ L end},
     {"++ of short lists", fun inputs:strings/1, ?EACH(S, S ++ "!")},
     {"--", Integers, fun(L) -> L -- tl(L) end},
     {"-- one", Integers, fun(L) -> L -- [hd(tl(L))] end},
     {"reverse", Integers, fun(L) -> lists:reverse(L) end}]
    ++ [{"member " ++ Kind, with_last(Make, fun(Keys) -> Keys end), fun({K, L}) -> lists:member(K, L) end}
        || {Kind, Make} <- keys()]
    ++ [{"keyfind " ++ Kind, with_last(Make, fun inputs:pairs/1), fun({K, L}) -> lists:keyfind(K, 1, L) end}
        || {Kind, Make} <- keys()].

keys() ->
    [{"atom", fun inputs:atoms/1}, {"integer", fun inputs:integers/1}, {"binary", fun inputs:words/1},
     {"string", fun inputs:strings/1}, {"tuple", fun inputs:tuples/1}].

with_last(Make, Change) -> fun(Size) -> {lists:last(Make(Size)), Change(Make(Size))} end.
