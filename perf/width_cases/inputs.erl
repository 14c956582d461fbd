%% Inputs of a given size, which are the same on every system. They are made at run time, so none is a literal.
-module(inputs).
-export([integers/1, floats/1, atoms/1, words/1, strings/1, tuples/1, pairs/1, records/1, bytes/1, text/1,
         mixed_text/1, iolist/1, twice/1, then/2]).

%% Distinct, positive, of up to nine digits and in no order. The next five are distinct too.
integers(Size) -> [N * N * 7919 rem 499999993 * 2 + 1 || N <- lists:seq(1000, 999 + Size)].

floats(Size) -> [N / 1024.7 || N <- integers(Size)].

atoms(Size) -> [list_to_atom(String) || String <- strings(Size)].

words(Size) -> [list_to_binary(String) || String <- strings(Size)].

%% Of about 6 to 14 letters.
strings(Size) -> [letters(N) ++ lists:sublist("ingestion", N rem 9) || N <- integers(Size)].

letters(0) -> [];
letters(N) -> [$a + N rem 26 | letters(N div 26)].

tuples(Size) -> [{N rem 100, N} || N <- integers(Size)].

pairs(Keys) -> lists:zip(Keys, lists:seq(1, length(Keys))).

%% What a program might store or send.
records(Size) ->
    [{user, N, Word, N / 8, [admin, {level, N rem 7}], #{active => true, score => N rem 100}}
     || N <- integers(Size) && Word <- words(Size)].

bytes(Size) -> << <<(N bsr 8)>> || N <- integers(Size) >>.

%% Size words of ASCII, eight to a line.
text(Size) ->
    << <<Word/binary, (case N rem 8 of 0 -> $\n; _ -> $\s end)>> || {Word, N} <- pairs(words(Size)) >>.

%% The same with characters of two and three bytes among them.
mixed_text(Size) ->
    << <<(case C of $e -> $é; $o -> $ж; $z -> $語; _ -> C end)/utf8>> || <<C>> <= text(Size) >>.

iolist(Size) -> [[Word, $=, [integer_to_list(N) | <<"; ">>]] || {Word, N} <- pairs(words(Size))].

%% Each of these makes a Make. The two terms of this one are equal, and share nothing.
twice(Make) -> fun(Size) -> {Make(Size), Make(Size)} end.

then(Make, Change) -> fun(Size) -> Change(Make(Size)) end.
