#!/usr/bin/env escript
%% Starts a gen_server, sends it some numbers, asks for their sum and stops it.
-module(counter).
-behaviour(gen_server).
-export([main/1, init/1, handle_call/3, handle_cast/2]).

-spec main([string()]) -> ok.
main(_) ->
    {ok, Server} = gen_server:start_link(?MODULE, 0, []),
    [gen_server:cast(Server, {add, N}) || N <- lists:seq(1, 100)],
    io:format("count: ~p~n", [gen_server:call(Server, count)]),
    gen_server:stop(Server).

-spec init(integer()) -> {ok, integer()}.
init(Count) -> {ok, Count}.

-spec handle_call(count, gen_server:from(), integer()) -> {reply, integer(), integer()}.
handle_call(count, _From, Count) -> {reply, Count, Count}.

-spec handle_cast({add, integer()}, integer()) -> {noreply, integer()}.
handle_cast({add, N}, Count) -> {noreply, Count + N}.
