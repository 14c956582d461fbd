%% Seeded arguments for pure_functions. All are the same on every system: funs are external,
%% identifiers are read from text, and only `any_map` has keys whose order is undefined.
-module(pure_arguments).
-export([seed/1, for/1]).
-export([wrap/1, wrap/2, wrap/3, is_even/1]).

seed(Seed) -> put(seed, Seed + 1).

%% From 0 to Limit - 1.
below(Limit) ->
    Seed = get(seed) * 48271 rem 2147483647,
    put(seed, Seed),
    (Seed bsr 4) rem Limit.

pick(Choices) -> lists:nth(1 + below(length(Choices)), Choices).

times(Count, Kind) -> [make(Kind) || _ <- lists:seq(1, Count)].

for(Kinds) -> [perhaps_bad(Kind) || Kind <- Kinds].

perhaps_bad(Kind) ->
    case below(12) of
        0 -> make(term);
        1 -> make(pick([number, atom, bitstring, list, iodata, name, tuple]));
        2 -> spoil(make(Kind));
        _ -> make(Kind)
    end.

%% Nearly right.
spoil({re_pattern, _, _, _, _}) -> {re_pattern, 0, 0, 0, <<>>};
spoil({re_exported_pattern, _, _, _, _}) -> {re_exported_pattern, a, b, c, d};
spoil({Algorithm, _}) when Algorithm =:= bm; Algorithm =:= ac -> {Algorithm, make(atom)};
spoil(List) when length(List) >= 0 -> pick([List ++ make(leaf), List ++ [make(leaf)], [make(leaf) | List]]);
spoil(Tuple) when tuple_size(Tuple) > 0 -> setelement(1 + below(tuple_size(Tuple)), Tuple, make(leaf));
spoil(Binary) when is_binary(Binary) -> <<Binary/binary, 1:3>>;
spoil(Integer) when is_integer(Integer) -> pick([-Integer, Integer + (1 bsl 64), Integer rem 1000 / 1]);
spoil(Other) -> [Other].

make({one_of, Values}) -> pick(Values);
make({any_of, Kinds}) -> make(pick(Kinds));
make({options, Values}) -> times(below(3), {one_of, Values});
make({list, Kind}) -> times(below(5), Kind);
make({exactly, Kinds}) -> [make(Kind) || Kind <- Kinds];
make({tuple, Kinds}) -> list_to_tuple(make({exactly, Kinds}));
make({binary_of, Kind}) -> << <<C/utf8>> || C <- make(Kind) >>;
make({altered, Texts}) -> alter(pick(Texts), "0123456789+-._eE <>x");
%% Which numbers an identifier can have is up to the system.
make({misspelt, Texts}) -> alter(pick(Texts), "<>x#");
make({function, Arity}) -> fun ?MODULE:wrap/Arity;
make({predicate, 1}) -> pick([fun ?MODULE:is_even/1, fun erlang:is_number/1]);
make({predicate, 2}) -> pick([fun erlang:'=<'/2, fun erlang:'>='/2]);

make(term) -> make(pick([leaf, leaf, leaf, leaf, list, tuple, map, name, {tuple, [term, term]}]));
make(leaf) -> make(pick([key, key, integer, float, atom, bitstring, identifier, {function, 1}, {one_of, [[]]}]));
make(key) -> pick([0, 1, 2, 3, 1.0, 2.0, a, <<"a">>, "a", {1}, {1.0}, 1 bsl 64]);
make(boolean) -> pick([true, false]);
make(atom) -> pick([a, a, '', true, undefined, 'two words', 'é', '日本', infinity]);
make(identifier) -> pick([list_to_pid("<0.7.0>"), list_to_port("#Port<0.3>"), list_to_ref("#Ref<0.1.2.3>")]);
make(list) -> make({list, pick([key, key, leaf, index, {list, key}])});
make(two) -> times(pick([2, 2, 2, 2, 0, 3]), key);
make(tuple) -> list_to_tuple(make({list, key}));
make(pairs) -> make({list, {tuple, [key, leaf]}});
make(map) -> maps:from_list(make(pairs));
make(any_map) ->
    More = pick([[], [], [b, zebra, ok], lists:seq(1, 31), lists:seq(1, 50)]),
    maps:merge(maps:from_keys(More, more), make(map));
make(iterator) -> maps:iterator(make(map), pick([undefined, ordered]));

make(number) -> make(pick([integer, float, float]));
make(byte) -> below(256);
make(index) -> pick([0, 1, 1, 1, 2, 2, 3, 4, 7, -1]);
make(size) -> pick([0, 1, 2, 5, 15, 17, 20, 60, 249, 250, 253, 254, -1]);
make(base) -> pick([2, 8, 10, 10, 16, 16, 36, 36, 1, 37]);
make(integer) ->
    Edge = 1 bsl pick([7, 8, 16, 27, 31, 32, 53, 59, 60, 63, 64, 65, 128, 1024]),
    pick([1, 1, 1, -1]) * pick([below(4), below(20), below(300), below(1 bsl 27), Edge + below(3) - 1]);
make(float) ->
    Edge = pick([0.0, 0.5, 1.0, 1.5, 2.5, 0.1, 5.0e-324, 1.7976931348623157e308, 9007199254740992.0, 1.0e22]),
    pick([1, 1, -1]) * pick([Edge, below(1000) / 1000, below(1 bsl 27) / 1024, below(99) * 1.0e17]);
make(time_unit) -> pick([second, millisecond, microsecond, nanosecond, seconds, milli_seconds, 1, 7, 1000, 0]);

make(binary) ->
    Bytes = list_to_binary(times(pick([0, 1, 3, 4, 6, 8, 12, 70]), pick([byte, letter, letter]))),
    Skipped = pick([0, 0, 3, 8]),
    <<_:Skipped, Binary/binary>> = <<0:Skipped, Bytes/binary>>,
    Binary;
make(letter) -> pick("aaabbc, \n");
make(bitstring) -> <<(make(binary))/binary, 5:(pick([0, 0, 1, 7]))>>;
make(iodata) -> make(pick([binary, iolist, iolist, iolist]));
make(iolist) -> times(below(4), {any_of, [byte, byte, binary, iolist]}) ++ pick([[], [], make(binary)]);
make(part) -> {make(index), make(index)};
make(scope) -> {scope, make(part)};
make(needle) -> make(pick([word, {list, word}]));
make(word) -> list_to_binary(times(pick([1, 1, 1, 1, 2, 2, 3, 0]), letter));
make(binary_pattern) -> pick([make(needle), binary:compile_pattern(pick([<<"ab">>, [<<"a">>, <<"ab">>]]))]);
make(md5_context) -> erlang:md5_update(erlang:md5_init(), make(binary));
make(packet) ->
    Start = pick([<<0, 2>>, <<0, 0, 0, 1>>, <<3, 0, 0, 6>>, <<48, 129, 2>>, <<"GET /a?b HTTP/1.1\r\n">>, <<>>,
                  <<"HTTP/1.0 404 Gone\r\n">>, <<"content-TYPE:  a\r\n b\r\n">>, <<"\r\n">>]),
    <<Start/binary, (make(binary))/binary>>;
make(encoded) ->
    Term = make({list, {any_of, [key, integer, float, atom, bitstring, name, {tuple, [key, atom]},
                                 {one_of, [#{}, #{1 => 2, 3 => 4}, fun lists:sort/1]}]}}),
    Bytes = binary_to_list(term_to_binary(Term, [{minor_version, 1 + below(2)}])),
    list_to_binary(alter(Bytes, [0, 1, 2, 255 | "FMabdhijklmnstvw"]));

make(character) ->
    pick([below(128), below(128), below(256), below(16#3000), below(16#110000), 16#301, 16#FFFF, 16#10FFFF]);
make(name) ->
    Text = [C || C <- times(below(6), character), C < 16#D800 orelse C > 16#DFFF],
    pick([Text, Text, Text, times(4, letter), lists:duplicate(pick([255, 256]), pick("aé日"))]);
make(chardata) ->
    make(pick([name, {binary_of, name}, binary,
               {list, {any_of, [character, name, {binary_of, name}, chardata,
                                {one_of, [16#D800, 16#110000, <<226, 130>>, <<172>>, <<192, 128>>]}]}}]));
make(atom_encoding) -> pick([latin1, utf8, unicode]);
make(encoding) -> pick([latin1, unicode, utf8, utf8, utf16, utf32, {utf16, little}, {utf32, little}]);
make(integer_text) -> make({altered, [integer_to_list(make(integer)), "+1", "-0", "101", "fF", "Zz"]});
make(float_text) -> make({altered, [float_to_list(make(float), [short]), "1.0e308", "+0.5E-400", "1,5"]});

make(regex_text) ->
    Text = pick(["a", "", "b*", "(a)(b)?", "(?<n>[a-c]+),", "^.", "\\s|$", "(", "a{2,1}", "é"]),
    pick([Text, list_to_binary(Text)]);
make(compiled_regex) -> element(2, re:compile(pick(["a", "(?<n>b)(?<m>c)?", ",*"]), make({options, [unicode]})));
make(exported_regex) -> element(2, re:compile(pick(["a", "(b)"]), [export]));
make(regex) -> make(pick([regex_text, regex_text, compiled_regex])).

%% Half of the time, cuts the text short, or changes, adds or drops one element.
alter(Text, Alphabet) ->
    {Front, Back} = lists:split(below(length(Text) + 1), Text),
    Rest = lists:nthtail(min(1, length(Back)), Back),
    Front ++ pick([[], Rest, [pick(Alphabet) | Rest], [pick(Alphabet) | Back], Back, Back, Back, Back]).

wrap(A) -> [A].
wrap(A, B) -> {A, B}.
wrap(A, B, C) -> {A, B, C}.
is_even(Term) -> erlang:phash2(Term, 2) =:= 0.
