%% The first process: it becomes the program.
-module(clause_main).
-export([run/1, evaluate/1, format/1]).

%% A tail call, so that this module is in no stack trace.
-spec run(module()) -> term().
run(Module) ->
    Module:main(tl(clause_system:command_line())).

-spec evaluate(module()) -> ok.
evaluate(Module) ->
    io:format("~p~n", [Module:eval()]).

%% For the runtime's error reports.
-spec format(term()) -> binary().
format(Term) ->
    <<_/binary>> = unicode:characters_to_binary(io_lib:format("~tp", [Term])).
