%% oracle: none
%% exit: 127
%% stderr: called as binary:part\(<<"abc">>, 1, one\)\n +\*\*\* argument 3: not an integer\n  in
-module(crash_names_argument).
-export([main/1]).

main(_) ->
    io:format("~p~n", [binary:part(<<"abc">>, 1, list_to_atom("one"))]).
