%% An ordered_set keeps its order while it grows and shrinks through several levels of its tree.
-module(ets_ordered).
-export([main/1]).

main(_) ->
    rand:seed(exsss, 11),
    Up = lists:seq(1, 40000),
    Shuffled = [N || {_, N} <- lists:sort([{rand:uniform(), N} || N <- Up])],
    Orders = [{up, Up}, {down, lists:reverse(Up)}, {shuffled, Shuffled}],
    Keys = [{integers, fun(N) -> N end}, {alike, fun(N) -> {tag, N div 100, N} end},
            {groups, fun(N) -> {N div 50, N} end}],
    [io:format("~w ~w ~w ~w~n", [Kind, In, Out, run(lists:map(Key, Inserted), lists:map(Key, Deleted))])
     || {Kind, Key} <- Keys, {In, Inserted} <- Orders && {Out, Deleted} <- tl(Orders) ++ [hd(Orders)]],
    ok.

run(Inserted, Deleted) ->
    Table = ets:new(table, [ordered_set]),
    Empty = ets:info(Table, memory),
    [ets:insert(Table, {Key}) || Key <- Inserted],
    Full = view(Table, Deleted),
    {Most, Rest} = lists:split(39700, Deleted),
    [[{Key}] = ets:take(Table, Key) || Key <- Most],
    Sparse = view(Table, Deleted),
    IsSmall = ets:info(Table, memory) < 30 * length(Rest),
    [ets:insert(Table, {Key}) || Key <- lists:sublist(Most, 5000)],
    Refilled = view(Table, Deleted),
    [ets:delete(Table, Key) || Key <- Deleted],
    {Full, Sparse, Refilled, IsSmall, ets:first(Table), ets:info(Table, memory) =:= Empty}.

view(Table, Keys) ->
    Size = ets:info(Table, size),
    Patterns = [[{tag, 7, '_'}], [{399, '_'}], [{3, '_'}, {790, '_'}], [{tag, 1, '_'}, {tag, 398, '_'}]],
    Selections = [[{{Pattern}, [], ['$_']} || Pattern <- Group] || Group <- Patterns],
    erlang:phash2([ets:tab2list(Table), ets:select_reverse(Table, [{'_', [], ['$_']}]), ets:last(Table),
                   [{ets:member(Table, K), ets:next(Table, K), ets:prev(Table, K)}
                    || K <- lists:sublist(Keys, 37000, 3000)],
                   [{ets:select(Table, S), ets:select_reverse(Table, S)} || S <- Selections],
                   [ets:slot(Table, N) || N <- [0, Size - 1, Size div 2, Size div 2, 33, 32, 31, Size]]]).
