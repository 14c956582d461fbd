%% Builtins take short cuts for short, shallow and plain inputs. This crosses the edge of each.
-module(size_edges).
-export([main/1]).

main(_) ->
    rand:seed(exsss, 7),
    show(bitstring_keys, [bitstring_keys(Size, Skipped) || Size <- lists:seq(0, 200), Skipped <- [0, 3, 8]]),
    show(nested, [nested(Depth, Wrap) || Depth <- lists:seq(28, 36) ++ [64, 65, 100], Wrap <- wrappers()]),
    show(improper_keys, [{A =:= B, A == B, A < B} || A <- tails(), B <- tails()]),
    show(large_maps, large_maps()),
    show(searches, [search(Size, Length) || Size <- lists:seq(0, 70) ++ [5000], Length <- [2, 3, 16, 17, 40]]),
    show(utf8, [utf8(<<A, B, Rest/binary>>) || A <- edge_bytes(), B <- edge_bytes(), Rest <- utf8_ends()]),
    show(characters, [characters(Size) || Size <- lists:seq(0, 70) ++ [64000, 64001]]),
    show(iolists, [iolist(Bytes, Size) || Bytes <- [0, 1, 16383, 16384, 16385, 70000], Size <- [0, 9, 511, 512]]),
    show(huge_iolist, iolist_to_binary([lists:duplicate(70, binary:copy(<<"x">>, 1 bsl 20)), 1 | <<2>>])),
    show(integers, [integer(Sign * ((1 bsl Bits) + Step), Base)
                    || Bits <- lists:seq(50, 66), Step <- [-1, 0], Sign <- [1, -1], Base <- [2, 10, 16, 36]]),
    show(floats, [float_text(Digits * math:pow(10, Power))
                  || Digits <- [1, 1.5, 9.9996, -1.2345678], Power <- lists:seq(-6, 18)]),
    show(long_float, [outcome(fun() -> float_to_list(F, [{Style, N}]) end)
                      || F <- [-1.0e308, 1.0e-300], Style <- [decimals, scientific], N <- [0, 19, 247, 253, 300]]),
    show(atom_names, [atom_name(Size) || Size <- [0, 1, 8, 64, 65, 255]]).

show(Name, Results) -> io:format("~s ~b~n", [Name, erlang:phash2(Results)]).

outcome(Fun) ->
    try Fun() catch error:Reason -> Reason end.

%% Against a copy at another offset, and against each that differs in one bit.
bitstring_keys(Size, Skipped) ->
    <<Bits:Size/bits, _/bits>> = rand:bytes(26),
    Moved = fun(Key) ->
        <<_:Skipped, Copy:Size/bits, _/bits>> = <<-1:Skipped, Key/bits, (rand:bytes(70))/binary>>,
        Copy
    end,
    Map = maps:from_keys([Bits | lists:seq(1, 40)], found),
    Others = [<<Before/bits, (1 - Bit):1, After/bits>>
              || At <- lists:seq(0, Size - 1), <<Before:At/bits, Bit:1, After/bits>> <- [Bits]],
    [{Key =:= Bits, Key < Bits, lists:member(Key, [Bits]), maps:find(Key, Map), erlang:phash2(Key)}
     || Key <- lists:map(Moved, [Bits | Others])].

wrappers() ->
    [fun(T) -> [T, "end"] end, fun(T) -> {T, <<"end">>} end, fun(T) -> {first, T} end,
     fun(T) -> #{a => T, b => {}} end, fun(T) -> [{}, T | 1.5] end].

nested(Depth, Wrap) ->
    Nest = fun(Leaf) -> lists:foldl(fun(_, T) -> Wrap(T) end, Leaf, lists:seq(1, Depth)) end,
    [One, Same, Float, Two] = lists:map(Nest, [1, 1, 1.0, 2]),
    Table = ets:new(nested, []),
    ets:insert(Table, {One, Two}),
    [ets:lookup(Table, Same), ets:lookup(Table, Float), erlang:phash2(One)
     | [{One =:= Other, One == Other, One < Other, Other < One} || Other <- [Same, Float, Two]]].

tails() ->
    [lists:seq(1, Size) ++ Tail || Size <- [0, 1, 2],
                                   Tail <- [[], 1, 1.0, [1.0], {1}, <<1>>, [[]], [<<1>>], [1 bsl 70]]].

large_maps() ->
    Base = maps:from_keys(lists:seq(1, 100), 0),
    Maps = [Base, Base#{7 := 0.0}, Base#{7 := 1, 90 := -1}, Base#{7 := -1, 90 := 1}
            | [(maps:remove(Old, Base))#{New => 0} || Old <- [1, 50, 100], New <- [0, 50.0, 101]]],
    [{A == B, A < B} || A <- Maps, B <- Maps].

%% Nearly every place is a near miss.
search(Size, Length) ->
    Pattern = <<"a", (binary:copy(<<"b">>, min(1, Length - 2)))/binary,
                (binary:copy(<<"a">>, max(1, Length - 2)))/binary>>,
    Filler = binary:copy(<<"a">>, Size),
    [binary:matches(Text, Pattern)
     || Text <- [Filler, <<Filler/binary, Pattern/binary>>, <<Pattern/binary, Filler/binary, Pattern/binary, "a">>]].

edge_bytes() ->
    [16#7F, 16#80, 16#8F, 16#90, 16#9F, 16#A0, 16#BF, 16#C0, 16#C1, 16#C2, 16#DF, 16#E0, 16#E1, 16#EC, 16#ED, 16#EE,
     16#EF, 16#F0, 16#F1, 16#F3, 16#F4, 16#F5, 16#F8, 16#FF].

utf8_ends() -> [<<"z">>, <<16#80, "z">>, <<16#BF, 16#BF, "z">>, <<16#80, 16#C0, "zz">>].

utf8(Start) ->
    Bytes = <<Start/binary, "zzz">>,
    {unicode:characters_to_binary(Bytes), unicode:characters_to_list(Bytes), [C || <<C/utf8>> <= Bytes],
     outcome(fun() -> binary_to_atom(Bytes) end)}.

characters(Size) ->
    Text = [element(N rem 4 + 1, {$a, 16#E9, 16#20AC, 16#1F600}) || N <- lists:seq(1, Size)],
    Binary = << <<C/utf8>> || C <- Text >>,
    [{unicode:characters_to_binary(Data), unicode:characters_to_list(Data)}
     || Data <- [Text, Binary, [Text, Binary, Text], Text ++ [16#D800]]].

iolist(Bytes, Size) ->
    <<_:3, Unaligned:Size/binary, _:5>> = rand:bytes(Size + 1),
    List = [binary_to_list(rand:bytes(Bytes)), rand:bytes(Size), 7, Unaligned | rand:bytes(Size)],
    [iolist_to_binary(List), iolist_to_binary(erlang:iolist_to_iovec(List)), erlang:md5(List)
     | [outcome(fun() -> iolist_to_binary([List, Bad]) end) || Bad <- [256, <<1:7>>, bad]]].

integer(Integer, Base) ->
    Text = integer_to_list(Integer, Base),
    {Text, list_to_integer(Text, Base), binary_to_integer(list_to_binary(string:lowercase(Text)), Base),
     string:to_integer(Text ++ " and more"), outcome(fun() -> list_to_integer(Text ++ "!", Base) end)}.

float_text(Float) ->
    [float_to_list(Float, Options)
     || Options <- [[short], [], [{decimals, 0}], [{decimals, 3}], [{decimals, 18}, compact], [{scientific, 0}]]].

atom_name(Size) ->
    Name = atom_to_binary(list_to_atom(lists:duplicate(Size, $n))),
    self() ! Name,
    garbage_collect(),
    receive Sent -> {Sent, <<Name/binary, "!">>, Name} end.
