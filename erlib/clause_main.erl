%% The first process: it becomes the program.
-module(clause_main).
-export([run/1, evaluate/1, format/1, explain/2]).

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

%% The lines that say what was wrong with the call in the top frame.
-spec explain(term(), erlang:stacktrace()) -> binary().
explain(Reason, [{Module, _, _, Location} | _] = Trace) ->
    {error_info, Info} = lists:keyfind(error_info, 1, Location),
    Explainer = maps:get(module, Info, Module),
    Function = maps:get(function, Info, format_error),
    Faults = lists:sort(maps:to_list(Explainer:Function(Reason, Trace))),
    Lines = [["       *** ", subject(Key), Text, $\n] || {Key, Text} <- Faults, Key =/= reason],
    <<_/binary>> = unicode:characters_to_binary(Lines).

-spec subject(pos_integer() | general) -> iolist().
subject(general) -> [];
subject(Position) -> ["argument ", integer_to_list(Position), ": "].
