%% The first process: it starts standard I/O and becomes the program.
-module(clause_main).
-export([run/1, evaluate/1, format/1]).

%% A tail call, so that this module is in no stack trace.
-spec run(module()) -> term().
run(Module) ->
    clause_stdio:start(),
    Module:main(tl(clause_system:command_line())).

-spec evaluate(module()) -> ok.
evaluate(Module) ->
    clause_stdio:start(),
    io:format("~p~n", [Module:eval()]).

%% For the runtime's error reports.
-spec format(term()) -> binary().
format(Term) ->
    <<_/binary>> = unicode:characters_to_binary(io_lib:format("~tp", [Term])).
