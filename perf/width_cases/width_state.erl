%% What holds state outside terms: the dictionary, persistent terms, atomics and counters.
-module(width_state).
-export([cases/0]).
-include("width.hrl").

cases() ->
    Atomics = fun(Size) -> {atomics:new(Size, []), lists:seq(1, Size)} end,
    Counters = fun(Size) -> {counters:new(Size, [write_concurrency]), lists:seq(1, Size)} end,
    [{"dictionary " ++ Name ++ " " ++ Kind, stored(fun erlang:put/2, Make), Run}
     || {Kind, Make} <- [{"atom", fun inputs:atoms/1}, {"tuple", fun inputs:tuples/1}],
        {Name, Run} <- [{"get", ?EACH(K, get(K))}, {"put", ?EACH(K, put(K, 1))},
                        {"erase, put", ?EACH(K, put(K, erase(K)))}]]
    ++ [{"persistent_term get " ++ Kind, stored(fun persistent_term:put/2, Make),
         ?EACH(K, persistent_term:get(K)), ?SLOW}
        || {Kind, Make} <- [{"atom", fun inputs:atoms/1}, {"tuple", fun inputs:tuples/1}]]
    ++ [{"persistent_term put", fun inputs:integers/1,
         fun(L) -> persistent_term:put(list, L), persistent_term:put(list, []) end},
        {"atomics get", Atomics, ?EACH(A, I, atomics:get(A, I))},
        {"atomics add_get", Atomics, ?EACH(A, I, atomics:add_get(A, I, 2))},
        {"atomics compare_exchange", Atomics, ?EACH(A, I, atomics:compare_exchange(A, I, 0, 0))},
        {"counters add", Counters, ?EACH(C, I, counters:add(C, I, 1))},
        {"counters get", Counters, ?EACH(C, I, counters:get(C, I))}].

stored(Put, Make) ->
    fun(Size) ->
        [Put(Key, Value) || {Key, Value} <- pairs(Make(Size))],
        Make(Size)
    end.
