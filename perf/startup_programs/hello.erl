#!/usr/bin/env escript
%% Prints one term.
-module(hello).
-export([main/1]).

-spec main([string()]) -> ok.
main(_) -> io:format("~p~n", [{hello, "world", [1, 2, 3]}]).
