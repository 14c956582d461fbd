%% The Erlang half of the example host: the pricing rules of a shop.
-module(cart).
-export([total/1, receipt/1, await_payment/0, main/1]).

-type item() :: #{name := binary(), cents := non_neg_integer(), count := pos_integer()}.

-spec total([item()]) -> {ok, non_neg_integer()}.
total(Items) ->
    {ok, lists:sum([price(Item) || Item <- Items])}.

-spec receipt([item()]) -> ok.
receipt(Items) ->
    lists:foreach(fun(#{name := Name} = Item) -> io:format("~-8ts ~5b~n", [Name, price(Item)]) end, Items).

%% Every third one is free.
price(#{cents := Cents, count := Count}) when Count > 0 -> Cents * (Count - Count div 3);
price(#{name := Name}) -> error({bad_count, Name}).

-spec await_payment() -> ok.
await_payment() ->
    receive paid -> ok end.

%% Each customer pays at a till of their own.
-spec main([string()]) -> ok.
main(Customers) ->
    Tills = [{Customer, spawn_monitor(fun await_payment/0)} || Customer <- Customers],
    lists:foreach(fun({Customer, {Till, Monitor}}) ->
                      Till ! paid,
                      receive {'DOWN', Monitor, _, _, normal} -> io:format("~ts has paid~n", [Customer]) end
                  end, Tills).
