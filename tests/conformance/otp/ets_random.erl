%% A seeded sequence of operations on every type of table, as checksums of the results.
-module(ets_random).
-export([main/1]).

main(_) ->
    [run(Type, Options, Range) || Type <- [set, ordered_set, bag, duplicate_bag],
                                  {Options, Range} <- [{[], 6}, {[public], 900}]],
    ok.

run(Type, Options, Range) ->
    put(seed, 20270102 + Range),
    Table = ets:new(table, [Type, {keypos, 2} | Options]),
    Sums = [lists:foldl(fun(_, Sum) -> erlang:phash2({Sum, step(Table, Type, Range)}) end, 0, lists:seq(1, 400))
            || _ <- lists:seq(1, 4)],
    io:format("~w ~w ~w ~w~n", [Type, Range, Sums, ets:info(Table, size)]).

random(Range) ->
    Seed = get(seed) * 48271 rem 2147483647,
    put(seed, Seed),
    Seed rem Range.

key(Range) ->
    N = random(Range) - Range div 2,
    element(1 + random(10), {N, float(N), {N rem 7, N}, {N rem 7, a, N}, integer_to_binary(N), [N rem 7, N],
                             N bsl 70, #{key => N}, {{N}, <<N:600>>}, list_to_atom("atom" ++ integer_to_list(N))}).

object(Range) ->
    Key = key(Range),
    Count = random(3),
    {element(1 + random(4), {a, <<"short", 1:3>>, [1.5, {x}], <<7:800>>}), Key, Count}.

specification(Range) ->
    Clause = fun() ->
                     Key = key(Range),
                     N = random(7),
                     Pattern = element(1 + random(6), {Key, Key, '_', {N, '_'}, {N, a, '_'}, [N | '_']}),
                     {{'_', Pattern, '$1'}, [{'/=', '$1', random(3)}], ['$_']}
             end,
    [Clause() || _ <- lists:seq(0, random(2))].

%% Only an ordered_set has an order. 1 and 1.0 are told apart by their hashes.
settle(ordered_set, List) -> List;
settle(_, List) -> lists:sort([erlang:phash2(Element) || Element <- List]).

chunks('$end_of_table') -> [];
chunks({Results, Continuation}) -> Results ++ chunks(ets:select(Continuation)).

slots(Table, Number) ->
    case ets:slot(Table, Number) of
        '$end_of_table' -> [];
        Objects -> Objects ++ slots(Table, Number + 1)
    end.

step(Table, Type, Range) ->
    Key = key(Range),
    Object = object(Range),
    Specification = specification(Range),
    try
        case random(20) of
            0 -> ets:insert(Table, [object(Range) || _ <- lists:seq(1, 25)]);
            1 -> ets:insert_new(Table, [Object, object(Range)]);
            2 -> settle(Type, ets:lookup(Table, Key));
            3 -> ets:delete(Table, Key);
            4 -> ets:delete_object(Table, Object);
            5 -> settle(Type, ets:take(Table, Key));
            6 -> ets:update_counter(Table, Key, {3, 1, 2, 0}, Object);
            7 -> ets:update_element(Table, Key, {1, Object});
            8 -> settle(Type, ets:select(Table, Specification));
            9 -> settle(Type, chunks(ets:select_reverse(Table, Specification, 1 + random(40))));
            10 -> ets:select_count(Table, [{Head, Guards, [true]} || {Head, Guards, _} <- Specification]);
            11 -> ets:select_delete(Table, [{Head, Guards, [true]} || {{_, K, _} = Head, Guards, _} <- Specification, K =/= '_']);
            12 -> ets:select_replace(Table, [{{a, '$1', '$2'}, [{'<', '$1', {const, Key}}], [{{b, '$1', '$2'}}]}]);
            13 when Type =:= ordered_set -> {ets:next(Table, Key), ets:prev_lookup(Table, Key), ets:last(Table)};
            14 when Range < 10 -> settle(Type, slots(Table, 0));
            15 when Range < 10 -> settle(Type, ets:foldr(fun(Each, All) -> [Each | All] end, [], Table));
            16 -> {ets:member(Table, Key), ets:info(Table, size)};
            _ -> ets:insert(Table, Object)
        end
    catch error:badarg -> badarg
    end.
