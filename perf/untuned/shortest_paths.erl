%% Dijkstra's algorithm on a road grid, with maps for the graph and gb_sets for the frontier.
-module(shortest_paths).
-export([sizes/0, run/1]).

sizes() -> #{small => 55, large => 220}.

run(Side) ->
    Range = lists:seq(1, Side),
    Graph = maps:from_list([{{X, Y}, roads({X, Y}, Side)} || X <- Range, Y <- Range]),
    [begin
         Best = search(gb_sets:singleton({0, Source}), #{Source => {0, none}}, Graph),
         Total = maps:fold(fun(_, {Distance, _}, Sum) -> Sum + Distance end, 0, Best),
         {Total, length(route({Side, Side}, Best, []))}
     end || Source <- [{1, 1}, {Side div 2, Side div 2}, {Side, 1}]].

search(Frontier, Best, Graph) ->
    case gb_sets:is_empty(Frontier) of
        true ->
            Best;
        false ->
            {{Distance, Town}, Rest} = gb_sets:take_smallest(Frontier),
            Relax = fun({Next, Length}, Acc) -> relax(Town, Next, Distance + Length, Acc) end,
            {NewFrontier, NewBest} = lists:foldl(Relax, {Rest, Best}, maps:get(Town, Graph)),
            search(NewFrontier, NewBest, Graph)
    end.

relax(From, To, Distance, {Frontier, Best}) ->
    case maps:get(To, Best, {infinity, none}) of
        {Known, _} when Known =< Distance ->
            {Frontier, Best};
        {Known, _} ->
            {gb_sets:add({Distance, To}, gb_sets:delete_any({Known, To}, Frontier)),
             maps:put(To, {Distance, From}, Best)}
    end.

route(none, _, Acc) -> Acc;
route(Town, Best, Acc) ->
    #{Town := {_, Previous}} = Best,
    route(Previous, Best, [Town | Acc]).

roads({X, Y} = From, Side) ->
    [{To, 1 + erlang:phash2({From, To}, 50)}
     || {A, B} = To <- [{X - 1, Y}, {X + 1, Y}, {X, Y - 1}, {X, Y + 1}],
        A >= 1, A =< Side, B >= 1, B =< Side].
