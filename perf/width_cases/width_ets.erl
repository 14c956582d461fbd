%% ETS tables of each type.
-module(width_ets).
-export([cases/0]).
-include("width.hrl").

cases() ->
    Types = [{"set", [set]}, {"ordered_set", [ordered_set]}, {"bag", [bag]}, {"duplicate_bag", [duplicate_bag]},
             {"concurrent set", [set, public, {read_concurrency, true}, {write_concurrency, true}]}],
    [setelement(1, Case, Type ++ " " ++ element(1, Case)) || {Type, Options} <- Types, Case <- common(Options)]
    ++ [setelement(1, Case, atom_to_list(Type) ++ " " ++ element(1, Case))
        || Type <- [set, ordered_set], Case <- of_sets([Type])]
    ++ [{"new, delete", fun inputs:integers/1, ?EACH(_, ets:delete(ets:new(table, []))), ?SLOW},
        {"named lookup", fun named/1, ?EACH(T, K, ets:lookup(T, K))},
        {"bag of few keys", fun inputs:tuples/1, fun(L) -> fill_and_delete([bag], L) end, ?QUADRATIC},
        {"duplicate_bag of few keys", fun inputs:tuples/1, fun(L) -> fill_and_delete([duplicate_bag], L) end},
        {"ordered_set prefix select", filled([ordered_set], fun inputs:tuples/1),
         fun({T, _}) -> ets:select(T, [{{{7, '$1'}, '_'}, [], ['$1']}]) end}].

common(Options) ->
    Filled = filled(Options, fun inputs:integers/1),
    Above = [{{'$1', '$2'}, [{'>', '$2', 5}], [{{'$2', '$1'}}]}],
    [{"fill", fun(Size) -> pairs(integers(Size)) end, fun(L) -> fill_and_delete(Options, L) end},
     {"lookup", Filled, ?EACH(T, K, ets:lookup(T, K))},
     {"delete, insert", Filled, ?EACH(T, K, ets:delete(T, K) andalso ets:insert(T, {K, 0}))},
     {"tab2list", Filled, fun({T, _}) -> ets:tab2list(T) end, ?UNORDERED},
     {"select", Filled, fun({T, _}) -> ets:select(T, Above) end, ?UNORDERED}].

of_sets(Options) ->
    Filled = filled(Options, fun inputs:integers/1),
    Records = fun(Size) -> {table([{keypos, 2} | Options], records(Size)), records(Size)} end,
    [{"lookup binary", filled(Options, fun inputs:words/1), ?EACH(T, K, ets:lookup(T, K))},
     {"lookup tuple", filled(Options, fun inputs:tuples/1), ?EACH(T, K, ets:lookup(T, K))},
     {"lookup tagged", filled(Options, then(fun inputs:integers/1, ?EACH(N, {session, N}))),
      ?EACH(T, K, ets:lookup(T, K))},
     {"lookup string", filled(Options, fun inputs:strings/1), ?EACH(T, K, ets:lookup(T, K))},
     {"lookup records", Records, ?EACH(T, R, tuple_size(hd(ets:lookup(T, element(2, R)))))},
     {"overwrite records", Records, ?EACH(T, R, ets:insert(T, R))},
     {"insert list", Records, fun({T, L}) -> ets:insert(T, L) end},
     {"member", Filled, ?EACH(T, K, ets:member(T, K))},
     {"lookup_element", Filled, ?EACH(T, K, ets:lookup_element(T, K, 2))},
     {"update_counter", Filled, ?EACH(T, K, ets:update_counter(T, K, 1))},
     {"update_element", Filled, ?EACH(T, K, ets:update_element(T, K, {2, K}))},
     {"match by key", Filled, ?EACH(T, K, ets:match(T, {K, '$1'})), ?SLOW},
     {"match_object", Filled, fun({T, _}) -> ets:match_object(T, {'_', 5}) end},
     {"select_count", Filled, fun({T, _}) -> ets:select_count(T, [{{'_', '$1'}, [{'>', '$1', 5}], [true]}]) end},
     {"foldl", Filled, fun({T, _}) -> ets:foldl(fun({_, V}, Sum) -> V + Sum end, 0, T) end},
     {"next", Filled, fun({T, _}) -> count_keys(T, ets:first(T), 0) end}].

filled(Options, Make) -> fun(Size) -> {table(Options, pairs(Make(Size))), Make(Size)} end.

named(Size) ->
    Name = ets:new(list_to_atom("table" ++ integer_to_list(Size)), [named_table]),
    ets:insert(Name, pairs(integers(Size))),
    {Name, integers(Size)}.

table(Options, Objects) ->
    Table = ets:new(table, Options),
    [ets:insert(Table, Object) || Object <- Objects],
    Table.

fill_and_delete(Options, Objects) ->
    Table = table(Options, Objects),
    {ets:info(Table, size), ets:delete(Table)}.

count_keys(_Table, '$end_of_table', Count) -> Count;
count_keys(Table, Key, Count) -> count_keys(Table, ets:next(Table, Key), Count + 1).
