%% Tidies, wraps and titles paragraphs held as lists of characters, with the string module.
-module(text_layout).
-export([sizes/0, run/1]).

-define(WIDTH, 40).

sizes() -> #{small => 400, large => 12000}.

run(N) ->
    lists:foldl(fun(I, Sum) -> erlang:phash2({Sum, layout(paragraph(I))}) end, 0, lists:seq(1, N)).

layout(Text) ->
    Expanded = lists:flatten(string:replace(string:trim(Text), "&", "and", all)),
    Words = string:lexemes(Expanded, " \t\n"),
    Heading = lists:sublist(Words, 4),
    Title = string:join([string:titlecase(string:lowercase(Word)) || Word <- Heading], " "),
    Lines = [string:pad(Line, ?WIDTH) || Line <- wrap(Words, "")],
    Links = [Word || Word <- Words, string:prefix(Word, "www.") =/= nomatch],
    {slug(Title), lists:usort(Links),
     lists:flatten(lists:join("\n", [string:pad(Title, ?WIDTH, both, $=) | Lines]))}.

wrap([], Line) -> [Line];
wrap([Word | Words], "") -> wrap(Words, Word);
wrap([Word | Words], Line) when length(Line) + length(Word) < ?WIDTH ->
    wrap(Words, Line ++ " " ++ Word);
wrap(Words, Line) -> [Line | wrap(Words, "")].

slug(Title) ->
    Letters = [C || C <- string:lowercase(Title), C =:= $\s orelse (C >= $a andalso C =< $z)],
    string:join(string:tokens(Letters, " "), "-").

paragraph(I) ->
    Words = {"the", "Harbour", "lights,", "&", "a", "FERRY", "crossing", "slowly.", "café",
             "www.example.org", "timetable\n", "of", "winter\t", "passengers", "wait"},
    lists:append(["  " | [element(erlang:phash2({I, J}, tuple_size(Words)) + 1, Words) ++ " "
                          || J <- lists:seq(1, 60)]]).
