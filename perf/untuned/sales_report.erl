%% Queries over orders, built from closures that are composed at run time and passed to lists.
-module(sales_report).
-export([sizes/0, run/1]).

sizes() -> #{small => 60, large => 1500}.

run(N) ->
    Orders = lists:map(fun order/1, lists:seq(1, 2000)),
    lists:foldl(fun(I, Sum) -> erlang:phash2({Sum, [pipe(Orders, Query) || Query <- queries(I)]}) end,
                0, lists:seq(1, N)).

queries(I) ->
    [[where(all_of([above(quantity, I rem 5), negate(equals(region, north))])),
      select(fun(#{price := Price} = Order) -> Order#{price := Price * 9 div 10} end),
      group_by(field(region), fun(Group) -> lists:sum(lists:map(fun value/1, Group)) end)],
     [where(above(price, 400 + I rem 50)),
      fun(Orders) -> lists:sort(fun(A, B) -> value(A) >= value(B) end, Orders) end,
      fun(Orders) -> lists:sublist(Orders, 10) end,
      select(field(id))],
     [fun(Orders) -> lists:flatmap(field(tags), Orders) end,
      group_by(fun(Tag) -> Tag end, fun erlang:length/1)],
     [select(fun value/1),
      fun(Values) -> lists:zipwith(fun(A, B) -> B - A end, lists:droplast(Values), tl(Values)) end,
      where(fun(Change) -> Change > I end),
      fun(Rises) -> lists:foldl(fun(X, {Count, Top}) -> {Count + 1, max(X, Top)} end, {0, 0}, Rises) end]].

pipe(Input, Stages) -> lists:foldl(fun(Stage, Data) -> Stage(Data) end, Input, Stages).

where(Test) -> fun(Rows) -> lists:filter(Test, Rows) end.

select(Change) -> fun(Rows) -> lists:map(Change, Rows) end.

group_by(Key, Total) ->
    fun(Rows) -> maps:map(fun(_, Group) -> Total(Group) end, maps:groups_from_list(Key, Rows)) end.

field(Name) -> fun(Row) -> maps:get(Name, Row) end.

above(Name, Limit) -> fun(Row) -> maps:get(Name, Row) > Limit end.

equals(Name, Value) -> fun(Row) -> maps:get(Name, Row) =:= Value end.

negate(Test) -> fun(Row) -> not Test(Row) end.

all_of(Tests) -> fun(Row) -> lists:all(fun(Test) -> Test(Row) end, Tests) end.

value(#{price := Price, quantity := Quantity}) -> Price * Quantity.

order(Id) ->
    #{id => Id,
      region => lists:nth(Id rem 4 + 1, [north, south, east, west]),
      price => Id * 7919 rem 500,
      quantity => Id * 31 rem 11 + 1,
      tags => lists:sublist([web, gift, express], Id rem 4)}.
