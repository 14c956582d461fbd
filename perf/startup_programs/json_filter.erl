#!/usr/bin/env escript
%% Reads a JSON object from each line of standard input, and writes the name and total of those that are paid.
-module(json_filter).
-export([main/1]).

-spec main([string()]) -> ok.
main(_) ->
    ok = io:setopts([binary]),
    filter(io:get_line("")).

-spec filter(binary() | eof) -> ok.
filter(eof) ->
    ok;
filter(Line) ->
    case json:decode(Line) of
        #{<<"paid">> := true, <<"name">> := Name, <<"items">> := Items} ->
            io:put_chars([json:encode([Name, lists:sum(Items)]), $\n]);
        #{} ->
            ok
    end,
    filter(io:get_line("")).
