%% Tuple patterns of hundreds of elements, which are matched an element at a time.
-module(wide_patterns).
-export([main/1]).

-define(TEN(X), X, X, X, X, X, X, X, X, X, X).
-define(MANY(X), ?TEN(X), ?TEN(X), ?TEN(X)).
-define(WIDE(X), ?MANY(X), ?MANY(X), ?MANY(X), ?MANY(X), ?MANY(X),
                 ?MANY(X), ?MANY(X), ?MANY(X), ?MANY(X), ?MANY(X)).

main(_) ->
    Zeros = erlang:make_tuple(301, 0),
    Subjects = [Zeros, setelement(301, Zeros, {a}), erlang:make_tuple(301, b), setelement(7, Zeros, 1),
                erlang:make_tuple(300, 0), {0}, none],
    io:format("~p~n", [[classify(Subject) || Subject <- Subjects]]).

classify({?WIDE(0), {Last}}) -> {zeros_then, Last};
classify({?WIDE(X), X}) -> {all, X};
classify({0}) -> narrow;
classify({?WIDE(_), Last}) -> {ends_with, Last};
classify(_) -> other.
