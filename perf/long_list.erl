%% Builds a list by body recursion, plainly and through a call that the optimiser cannot make a loop of.
-module(long_list).
-export([main/1]).

main([Length]) ->
    [io:format("~s: ~w ms~n", [Name, element(1, timer:tc(fun() -> length(Build(list_to_integer(Length))) end)) div 1000])
     || {Name, Build} <- [{"[N | build(N - 1)]", fun build/1}, {"with work after the call", fun build_late/1}]].

build(0) -> [];
build(N) -> [N | build(N - 1)].

build_late(0) ->
    [];
build_late(N) ->
    Rest = build_late(N - 1),
    [N + 1 | Rest].
