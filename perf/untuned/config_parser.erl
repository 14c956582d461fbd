%% A tokeniser and a recursive-descent parser for a configuration language; errors are thrown.
-module(config_parser).
-export([sizes/0, run/1]).

sizes() -> #{small => 1000, large => 25000}.

run(N) ->
    Documents = list_to_tuple([lists:flatten(document(I)) || I <- lists:seq(1, 100)]),
    lists:foldl(fun(I, Sum) -> erlang:phash2({Sum, parse(element(I rem 100 + 1, Documents))}) end,
                0, lists:seq(1, N)).

parse(Text) ->
    try settings(tokens(Text, 1), #{}) of
        {ok, Settings, []} -> {ok, Settings};
        {ok, _, [Token | _]} -> {error, {trailing, Token}}
    catch
        throw:{syntax, Reason} -> {error, Reason}
    end.

tokens([], _) -> [];
tokens([$\n | Rest], Line) -> tokens(Rest, Line + 1);
tokens([$\s | Rest], Line) -> tokens(Rest, Line);
tokens([$# | Rest], Line) -> tokens(lists:dropwhile(fun(C) -> C =/= $\n end, Rest), Line);
tokens([$" | Text], Line) ->
    {String, [$" | Rest]} = lists:splitwith(fun(C) -> C =/= $" end, Text),
    [{string, Line, String} | tokens(Rest, Line)];
tokens([C | _] = Text, Line) when C >= $0, C =< $9 ->
    {Digits, Rest} = lists:splitwith(fun(D) -> D >= $0 andalso D =< $9 end, Text),
    [{integer, Line, list_to_integer(Digits)} | tokens(Rest, Line)];
tokens([C | _] = Text, Line) when C >= $a, C =< $z ->
    {Name, Rest} = name(Text, []),
    [{name, Line, Name} | tokens(Rest, Line)];
tokens([C | Rest], Line) ->
    case lists:member(C, "={}[](),;+*") of
        true -> [{list_to_atom([C]), Line} | tokens(Rest, Line)];
        false -> throw({syntax, {bad_character, Line, C}})
    end.

name([C | Rest], Acc) when C >= $a, C =< $z; C >= $0, C =< $9; C =:= $_ -> name(Rest, [C | Acc]);
name(Rest, Acc) -> {lists:reverse(Acc), Rest}.

settings([{name, _, Key} | Tokens], Acc) ->
    {ok, Value, Rest} = value(expect('=', Tokens)),
    settings(expect(';', Rest), Acc#{Key => Value});
settings(Tokens, Acc) ->
    {ok, Acc, Tokens}.

value([{string, _, String} | Rest]) -> {ok, String, Rest};
value([{'[', _} | Rest]) -> elements(Rest, []);
value([{'{', _} | Tokens]) ->
    {ok, Section, Rest} = settings(Tokens, #{}),
    {ok, Section, expect('}', Rest)};
value(Tokens) -> sum(Tokens).

elements(Tokens, Acc) ->
    case value(Tokens) of
        {ok, Value, [{',', _} | Rest]} -> elements(Rest, [Value | Acc]);
        {ok, Value, Rest} -> {ok, lists:reverse([Value | Acc]), expect(']', Rest)}
    end.

sum(Tokens) -> infix('+', fun product/1, Tokens).

product(Tokens) -> infix('*', fun factor/1, Tokens).

infix(Operator, Operand, Tokens) ->
    case Operand(Tokens) of
        {ok, Left, [{Operator, _} | More]} ->
            {ok, Right, Rest} = infix(Operator, Operand, More),
            {ok, {Operator, Left, Right}, Rest};
        Single ->
            Single
    end.

factor([{integer, _, N} | Rest]) -> {ok, N, Rest};
factor([{name, _, Name} | Rest]) -> {ok, {variable, Name}, Rest};
factor([{'(', _} | Tokens]) ->
    {ok, Inner, Rest} = sum(Tokens),
    {ok, Inner, expect(')', Rest)};
factor(Tokens) -> throw({syntax, {expected, value, lists:sublist(Tokens, 1)}}).

expect(Kind, [{Kind, _} | Rest]) -> Rest;
expect(Kind, Tokens) -> throw({syntax, {expected, Kind, lists:sublist(Tokens, 1)}}).

document(I) when I rem 7 =:= 0 -> [document(I + 1), "broken = [1, (2 + ];\n"];
document(I) -> [section(I * J) || J <- lists:seq(1, 2 + I rem 5)].

section(I) ->
    Id = integer_to_list(I),
    ["# Service ", Id, "\nservice_", Id, " = {\n  host = \"node", Id, ".example\";\n"
     "  ports = [80, 443, 8000 + ", Id, "];\n"
     "  limits = { memory = (base + ", Id, ") * 1024; retries = 3; };\n};\n"].
