%% Tuples of Size elements, and records.
-module(width_tuples).
-export([cases/0]).
-include("width.hrl").

cases() ->
    Tuple = then(fun inputs:integers/1, fun erlang:list_to_tuple/1),
    [{"element", fun(Size) -> {Tuple(Size), lists:seq(1, Size)} end, ?EACH(T, I, element(I, T))},
     {"setelement", Tuple, fun(T) -> setelement(tuple_size(T) div 2, T, new) end},
     {"setelement of records", fun inputs:records/1, ?EACH(R, setelement(element(2, R) rem 6 + 1, R, new))},
     {"tuple_to_list", Tuple, fun erlang:tuple_to_list/1},
     {"list_to_tuple", fun inputs:integers/1, fun erlang:list_to_tuple/1},
     {"make_tuple", fun(Size) -> Size end, fun(Size) -> erlang:make_tuple(Size, 0) end},
     {"append_element", Tuple, fun(T) -> erlang:append_element(T, new) end},
     {"insert_element", Tuple, fun(T) -> erlang:insert_element(3, T, new) end},
     {"delete_element", Tuple, fun(T) -> erlang:delete_element(3, T) end}].
