%% Large tables, long lists and deep terms, while other processes use the table.
-module(ets_large).
-export([main/1]).

-define(COUNT, 20000).

main(_) ->
    [begin whole(Type), traversal(Type), atomic(Type) end || Type <- [set, ordered_set, duplicate_bag]],
    deep().

objects() -> [{N, {N}} || N <- lists:seq(1, ?COUNT)].

whole(Type) ->
    Table = ets:new(table, [Type]),
    Empty = ets:info(Table, memory),
    Objects = objects(),
    Refused = try ets:insert(Table, Objects ++ [bad]) catch error:badarg -> ets:info(Table, size) end,
    ets:insert(Table, {?COUNT, {?COUNT}}),
    Taken = ets:insert_new(Table, Objects),
    ets:delete_all_objects(Table),
    true = ets:insert_new(Table, Objects),
    Full = ets:info(Table, memory),
    Same = lists:sort(ets:tab2list(Table)) =:= Objects,
    Replaced = ets:select_replace(Table, [{{'$1', {'$2'}}, [], [{{'$1', '$2'}}]}]),
    Deleted = [ets:select_delete(Table, [{{'_', '$1'}, [{'>', '$1', Limit}], [true]}]) || Limit <- [10, 0]],
    io:format("~w~n", [{Type, Refused, Taken, Same, Replaced, Deleted, Full - Empty > 5 * ?COUNT,
                        ets:info(Table, memory) < Full div 2}]).

%% Each key that stays is met once, while the table grows and the key in hand is deleted.
traversal(Type) ->
    Table = ets:new(table, [Type, public]),
    ets:insert(Table, [{N} || N <- lists:seq(1, 1000)]),
    ets:safe_fixtable(Table, true),
    io:format("~w~n", [lists:sort(walk(Table, ets:first(Table))) =:= lists:seq(1, 1000)]).

walk(_, '$end_of_table') ->
    [];
walk(Table, Key) when is_integer(Key) ->
    ets:insert(Table, [{{Key, N}} || N <- [1, 2, 3]]),
    ets:delete(Table, Key),
    [Key | walk(Table, ets:next(Table, Key))];
walk(Table, Key) ->
    walk(Table, ets:next(Table, Key)).

%% Whoever sees the first object of a list sees the last, even if the writer is killed at that moment.
atomic(Type) ->
    Table = ets:new(table, [Type, public]),
    Writer = spawn(fun() -> ets:insert(Table, objects()) end),
    await(Table),
    exit(Writer, kill),
    io:format("~w~n", [{ets:member(Table, ?COUNT), ets:info(Table, size)}]).

await(Table) ->
    ets:member(Table, 1) orelse begin erlang:yield(), await(Table) end.

nest(0, Term) -> Term;
nest(Depth, Term) -> nest(Depth - 1, {[Term]}).

deep() ->
    Deep = nest(100000, leaf),
    [begin
         Table = ets:new(table, [Type]),
         ets:insert(Table, {Deep, Deep}),
         io:format("~w~n", [{ets:lookup(Table, Deep) =:= [{Deep, Deep}], ets:match(Table, {'$1', '$1'}) =:= [[Deep]]}])
     end || Type <- [set, ordered_set]].
