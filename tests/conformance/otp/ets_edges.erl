%% ETS at its edges: bad arguments with their causes, match specifications, continuations and heirs.
-module(ets_edges).
-export([main/1]).

main(_) ->
    arguments(),
    options(),
    specifications(),
    replacements(),
    continuations(),
    owners().

show(Function, Arguments) ->
    io:format("~w ~0p: ~0p~n", [Function, plain(Arguments), plain(attempt(Function, Arguments))]).

attempt(Function, Arguments) ->
    try apply(ets, Function, Arguments)
    catch error:Reason:Stack ->
        [{_, _, _, Location} | _] = Stack,
        {raised, Reason, [maps:get(cause, Info, none) || {error_info, Info} <- Location]}
    end.

plain(Term) when is_reference(Term) -> ref;
plain(Term) when is_pid(Term) -> pid;
plain([Head | Tail]) -> [plain(Head) | plain(Tail)];
plain(Term) when is_tuple(Term) -> list_to_tuple(plain(tuple_to_list(Term)));
plain(Term) -> Term.

arguments() ->
    Gone = ets:new(gone, []),
    ets:delete(Gone),
    [show(F, [Id | Rest]) || Id <- [Gone, nobody, make_ref(), 1],
                             {F, Rest} <- [{lookup, [1]}, {insert, [{1}]}, {info, []}, {info, [size]}, {delete, []},
                                           {first, []}, {select, [bad]}, {whereis, []}, {tab2list, []},
                                           {rename, [1]}, {update_counter, [1, 1]}]],
    [begin
         ets:new(Type, [Type, named_table]),
         ets:insert(Type, [{1, 10, a}, {2, x}]),
         [show(F, [Type | Rest]) || {F, Rest} <- calls()],
         io:format("~0p~n", [lists:sort(ets:tab2list(Type))])
     end || Type <- [set, ordered_set, bag, duplicate_bag]].

calls() ->
    [{insert, [Bad]} || Bad <- [{}, a, [{5} | {6}], [{5}, {}], []]] ++
    [{insert_new, [Objects]} || Objects <- [[{7}, {1}], [{8, a}, {8, b}], [], [a]]] ++
    [{lookup_element, Rest} || Rest <- [[1, 0], [1, 4], [1, a], [9, 1], [9, 1, d], [9, 0, d], [1, 4, d], [1.0, 2]]] ++
    [{update_counter, Rest}
     || Rest <- [[1, {1, 1}], [1, {0, 1}], [1, {4, 1}], [1, {3, 1}], [1, {a, 1}], [1, {2, a}], [1, a], [1, {2}], [9, 1],
                 [1, []], [1, [{2, 1}, {3, 1}]], [1, [{2, 1} | a]], [1, [1]], [1, {2, 1, 5}], [1, {2, 1, a, 0}],
                 [1, [{2, 1, 11, 0}, {2, 1, 11, 0}, {2, -1, 0, 7}]], [1, 1 bsl 70], [1, 0], [1, -(1 bsl 70)],
                 [1, {2, 0, 3, 4}], [9, 1, {}], [9, 1, x], [9, 1, {k}], [9, 1, {k, a}], [10, 1, {k, 5}], [1.0, 1]]] ++
    [{update_element, Rest}
     || Rest <- [[1, {1, a}], [1, {4, a}], [1, {a, a}], [1, bad], [9, bad], [1, []], [1, [{2, "b"}, {3, c}, {2, <<"d">>}]],
                 [1, [{2, z}, {4, z}]], [11, {2, v}, {k, 0, 0}], [12, {4, v}, {k, 0}], [12, {2, v}, {}], [12, {2, v}, x]]] ++
    [{delete_object, [{}]}, {delete_object, [{2.0, x}]}, {take, [8]}, {take, [99]}, {next, [99]}, {prev, [0]},
     {slot, [-1]}, {slot, [1 bsl 40]}, {slot, [a]}, {safe_fixtable, [perhaps]}, {info, [bad]}, {info, [fixed]},
     {select, [[]]}, {select, [[], 1]}, {select, [[{'_', [], [1]}], 0]}, {match, ['_', a]}, {match, [foo]},
     {select_count, [[]]}, {select_delete, [[bad]]}, {select_replace, [[]]}, {setopts, [bad]},
     {setopts, [[{protection, open}]]}, {setopts, [[]]}, {give_away, [self(), x]}, {give_away, [a, x]}, {rename, [set]},
     {rename, ["name"]}].

options() ->
    [case attempt(new, [name, Options]) of
         {raised, _, _} = Error -> io:format("~0p: ~0p~n", [plain(Options), Error]);
         Table -> io:format("~0p: ~0p~n", [plain(Options), plain(lists:keydelete(memory, 1, ets:info(Table)))])
     end || Options <- [bad, [bad], [set | bag], [bag, set], [bag, ordered_set], [ordered_set, bag], [{keypos, 0}],
                        [{keypos, 3}, compressed, private], [{heir, none}], [{heir, none, x}], [{heir, self()}],
                        [{heir, self(), x}], [{heir, a}], [{read_concurrency, auto}], [public, private, protected],
                        [ordered_set, {write_concurrency, true}], [{decentralized_counters, true}],
                        [{write_concurrency, true}, {decentralized_counters, true}, {read_concurrency, true}],
                        [named_table], [named_table]]].

specifications() ->
    Object = {1, [a, 2.0], #{k => {v}, 1 => 2}, <<"abc">>, 1},
    Test = fun(Specification) ->
                   Result = case ets:test_ms(Object, Specification) of
                                {error, [{error, _} | _]} -> error;
                                {ok, Value} -> plain(Value)
                            end,
                   io:format("~0kp: ~0kp~n", [Specification, Result])
           end,
    [Test(Bad) || Bad <- [[], a, [a], [{'_', [], []}], [{'_', a, [1]}], [{'_', [], a}], [{'_', [], [1]} | a]]],
    [Test([{Head, [], ['$$']}])
     || Head <- ['$5', {'$1', '_', '_', '_', '$1'}, {'$1', '$1', '_', '_', '_'}, {1.0, '_', '_', '_', '_'},
                 {'$10', ['$9' | '$0'], '_', '_', '_'}, {'_', '_', #{k => {'$1'}}, '_', '_'}, {'_', '_', #{}, <<"abc">>, '_'},
                 {'_', '_', #{1.0 => '_'}, '_', '_'}, {'_', '_', #{'$1' => 2}, '_', '_'}, {'$01', '_', '_', '_', '_'}, '$_']],
    Head = {'$1', '$2', '$3', '$4', '_'},
    [begin Test([{Head, [], [E]}]), Test([{Head, [E], [yes]}, {'_', [], [no]}]) end
     || E <- ['$_', '$7', '_', {}, {{}}, {1, 2}, {nothing, 1}, {const, {'$1'}}, {const, 1, 2}, ['$1', {{'$2'}} | '$4'],
              #{'$1' => {{'$4'}}, a => {hd, '$2'}}, {hd, '$1'}, {{{hd, '$1'}, 1}}, {is_atom, {hd, '$1'}},
              {'andalso', true, 1}, {'andalso', 1, true}, {'andalso', false, {hd, 1}}, {'orelse', false, false, true},
              {'orelse', true, {hd, 1}}, {'orelse', {hd, 1}, true}, {'andalso', true}, {'and', true, true, false},
              {'and', false, 1}, {'or', false, true}, {'or'}, {'xor', true, false}, {'not', 1}, {length, '$2'},
              {length, '$1'}, {'+', '$1', 1 bsl 64}, {'/', '$1', 0}, {'-', '$1'}, {'==', '$1', 1.0}, {'=:=', '$1', 1.0},
              {binary_part, '$4', 1, 2}, {binary_part, '$4', {{0, 1}}}, {map_get, k, '$3'}, {is_map_key, 1, '$3'},
              {element, 2, '$_'}, {size, '$_'}, {max, '$2', '$4'}, {is_record, {{r, 1}}, r, 2}, {is_record, '$1', r},
              {is_integer, '$1', 0, 5}, {self}, {node}, {is_pid, {self}}, {tl, '$$'}, {message, 1}, {return_trace}]],
    Compiled = ets:match_spec_compile([{{'$1'}, [{'>', '$1', 1}], [{{'$1', "text"}}]}]),
    show(match_spec_run, [[{1}, {2}, a, {3}], Compiled]),
    show(match_spec_run, [[{1} | a], Compiled]),
    show(match_spec_run, [[], make_ref()]),
    [show(is_compiled_ms, [Term]) || Term <- [Compiled, make_ref(), []]].

replacements() ->
    [begin
         Table = ets:new(table, [Type]),
         ets:insert(Table, [{1, a}, {{2, b}, c}]),
         show(select_replace, [Table, [Clause]]),
         io:format("~0p~n", [lists:sort(ets:tab2list(Table))])
     end || Type <- [ordered_set, duplicate_bag],
            Clause <- [{{'$1', '$2'}, [], [{{'$1', ['$2'], x}}]}, {{'$1', '$2'}, [], [{{'$2', '$1'}}]},
                       {{1, '_'}, [], [{const, {1, z}}]}, {{1, '_'}, [], [{const, {1.0, z}}]}, {{1, '_'}, [], [{{1}}]},
                       {{{'$1', b}, '_'}, [], [{{{{'$1', b}}, z}}]}, {{{'$1', '_'}, '_'}, [], [{{{{'$1', '_'}}, z}}]},
                       {{'_', '_'}, [], [{{{element, 1, '$_'}, z}}]}, {{'$1', '_'}, [], ['$_']}, {'$1', [], ['$1']},
                       {{'$1', '_'}, [{'=:=', '$1', 1}], [{{1, z}}]}, {{{2, b}, '_'}, [], [{{{const, {2, b}}, z}}]},
                       {{'$1', '_'}, [], [1, {{'$1', z}}]}, {{'$1', '_'}, [], [z]}]].

chunks('$end_of_table') -> [];
chunks({Results, Continuation}) -> [Results | chunks(ets:select(Continuation))].

continuations() ->
    Ordered = ets:new(ordered, [ordered_set]),
    ets:insert(Ordered, [{{A, B}, A * B} || A <- [1, 2, 3], B <- [1, 2, 3]]),
    [io:format("~0p~n", [chunks(ets:Select(Ordered, [{{Key, '_'}, [], ['$_']} || Key <- Keys], 2))])
     || Select <- [select, select_reverse], Keys <- [['_'], [{2, '_'}], [{3, '_'}, {1, '_'}], [{3, 1}, {1, 2}, {3, 1}, {2, 2}], [{'_', 2}]]],
    Bag = ets:new(bag, [duplicate_bag]),
    ets:insert(Bag, [{N rem 3, N} || N <- lists:seq(1, 30)]),
    Chunks = chunks(ets:match_object(Bag, '_', 4)),
    io:format("~w ~w~n", [[length(Chunk) || Chunk <- Chunks], lists:sum([N || {_, N} <- lists:append(Chunks)])]),
    All = [{'_', [], ['$_']}],
    {_, Continuation} = ets:select(Ordered, All, 4),
    io:format("~0p~n", [chunks(ets:select(ets:repair_continuation(setelement(5, Continuation, make_ref()), All)))]),
    [show(select, [Bad]) || Bad <- [bad, {}, '$end_of_table']],
    ets:delete(Ordered),
    io:format("~w~n", [element(2, attempt(select, [Continuation]))]).

owners() ->
    Parent = self(),
    [begin
         {Pid, Monitor} = spawn_monitor(fun() -> ets:new(estate, [named_table, private, Heir]) end),
         Messages = until_down(Monitor),
         io:format("~0p ~w~n", [plain(Messages), [ets:info(estate, owner) =:= Owner || Owner <- [Parent, Pid, undefined]]]),
         attempt(delete, [estate])
     end || Heir <- [{heir, Parent, <<1:1000>>}, {heir, Parent}, {heir, none}]],
    Table = ets:new(table, [protected]),
    {_, Fixer} = spawn_monitor(fun() ->
                                       ets:safe_fixtable(Table, true),
                                       ets:safe_fixtable(Table, true),
                                       io:format("~w~n", [plain(element(2, ets:info(Table, safe_fixed_monotonic_time)))]),
                                       show(insert, [Table, {1}]),
                                       show(setopts, [Table, []]),
                                       show(give_away, [Table, Parent, gift])
                               end),
    until_down(Fixer),
    show(info, [Table, safe_fixed]),
    show(insert, [binary_to_term(term_to_binary(Table)), {1}]),
    io:format("~w~n", [[lists:member(Id, ets:all()) || Id <- [Table, set, estate]]]).

until_down(Monitor) ->
    receive
        {'DOWN', Monitor, _, _, _} -> [];
        Message -> [Message | until_down(Monitor)]
    end.
