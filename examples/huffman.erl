%% Huffman coding with the bit syntax: packs a text into as few bits as its letter counts allow, and
%% unpacks it again.
%%
%%     tools/run examples/huffman.erl            packs the numbers up to 60,000, written out in words
%%     tools/run examples/huffman.erl WORDS...   packs yours
%%
%% The packed form is the text's length, then the tree, then each byte's path from the root of the tree.
-module(huffman).
-export([main/1]).

-type tree() :: byte() | {Zero :: tree(), One :: tree()}.
-type weighted() :: [{Weight :: pos_integer(), tree()}].

-spec main([string()]) -> ok.
main([]) ->
    report(<< <<(iolist_to_binary(spell(N)))/binary, ", ">> || N <- lists:seq(1, 60000) >>);
main(Words) ->
    report(unicode:characters_to_binary([lists:join(" ", Words), "\n"])).

-spec report(binary()) -> ok.
report(Text) ->
    Counts = count(Text, #{}),
    Tree = tree(lists:sort([{Count, Byte} || {Byte, Count} <- maps:to_list(Counts)]), []),
    Packed = pack(Text, Tree),
    Text = unpack(Packed),
    Size = byte_size(Text),
    [io:format("~4s  ~-12s~8b  ~s~n", [name(Byte), [$0 + Bit || <<Bit:1>> <= Code], Count,
                                       lists:duplicate(ceil(100 * Count / Size), $#)])
     || {Count, Byte, Code} <- lists:reverse(lists:sort([{map_get(Byte, Counts), Byte, Code}
                                                         || {Byte, Code} <- codes(Tree, <<>>)]))],
    Entropy = lists:sum([Count / Size * math:log2(Size / Count) || Count <- lists:sort(maps:values(Counts))]),
    io:format("~n~b bytes packed into ~b and unpacked again.~n", [Size, (bit_size(Packed) + 7) div 8]),
    io:format("That is ~.3f bits for each, where the entropy is ~.3f.~n", [bit_size(Packed) / Size, Entropy]).

-spec name(byte()) -> string().
name(Byte) when Byte >= $\s, Byte =< $~ -> [$', Byte, $'];
name(Byte) -> integer_to_list(Byte).

%%% The code

-spec count(binary(), Counts) -> Counts when Counts :: #{byte() => pos_integer()}.
count(<<Byte, Rest/binary>>, Counts) -> count(Rest, Counts#{Byte => maps:get(Byte, Counts, 0) + 1});
count(<<>>, Counts) -> Counts.

%% Joins the two lightest trees until one is left. Joined trees come out in order of weight, so the
%% lightest is always at the front of one of two queues.
-spec tree(Leaves :: weighted(), Joined :: weighted()) -> tree().
tree(Leaves, Joined) ->
    case lightest(Leaves, Joined) of
        {{_, Tree}, [], []} ->
            Tree;
        {{ZeroWeight, Zero}, Leaves1, Joined1} ->
            {{OneWeight, One}, Leaves2, Joined2} = lightest(Leaves1, Joined1),
            tree(Leaves2, Joined2 ++ [{ZeroWeight + OneWeight, {Zero, One}}])
    end.

-spec lightest(weighted(), weighted()) -> {{pos_integer(), tree()}, weighted(), weighted()}.
lightest([Leaf | Leaves], Joined) when Joined =:= []; Leaf < hd(Joined) -> {Leaf, Leaves, Joined};
lightest(Leaves, [Tree | Joined]) -> {Tree, Leaves, Joined}.

-spec codes(tree(), Path :: bitstring()) -> [{byte(), bitstring()}].
codes({Zero, One}, Path) -> codes(Zero, <<Path/bits, 0:1>>) ++ codes(One, <<Path/bits, 1:1>>);
codes(Byte, Path) -> [{Byte, Path}].

%%% Packing and unpacking

-spec pack(binary(), tree()) -> bitstring().
pack(Text, Tree) ->
    Codes = maps:from_list(codes(Tree, <<>>)),
    Paths = << <<(map_get(Byte, Codes))/bits>> || <<Byte>> <= Text >>,
    <<(byte_size(Text)):32, (pack_tree(Tree))/bits, Paths/bits>>.

-spec pack_tree(tree()) -> bitstring().
pack_tree({Zero, One}) -> <<1:1, (pack_tree(Zero))/bits, (pack_tree(One))/bits>>;
pack_tree(Byte) -> <<0:1, Byte>>.

-spec unpack(bitstring()) -> binary().
unpack(<<Size:32, Bits/bits>>) ->
    {Tree, Paths} = unpack_tree(Bits),
    walk(Paths, Tree, Tree, Size, <<>>).

-spec unpack_tree(bitstring()) -> {tree(), bitstring()}.
unpack_tree(<<0:1, Byte, Rest/bits>>) ->
    {Byte, Rest};
unpack_tree(<<1:1, Bits/bits>>) ->
    {Zero, AfterZero} = unpack_tree(Bits),
    {One, Rest} = unpack_tree(AfterZero),
    {{Zero, One}, Rest}.

-spec walk(bitstring(), Here :: tree(), Root :: tree(), Left :: non_neg_integer(), binary()) -> binary().
walk(<<>>, _, _, 0, Text) -> Text;
walk(<<0:1, Rest/bits>>, {Zero, _}, Root, Left, Text) -> walk(Rest, Zero, Root, Left, Text);
walk(<<1:1, Rest/bits>>, {_, One}, Root, Left, Text) -> walk(Rest, One, Root, Left, Text);
walk(<<Rest/bits>>, Byte, Root, Left, Text) -> walk(Rest, Root, Root, Left - 1, <<Text/binary, Byte>>).

%%% Something to pack

-spec spell(1..999999) -> iolist().
spell(N) when N < 20 ->
    element(N, {"one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten", "eleven",
                "twelve", "thirteen", "fourteen", "fifteen", "sixteen", "seventeen", "eighteen", "nineteen"});
spell(N) when N < 100 ->
    Tens = {"ten", "twenty", "thirty", "forty", "fifty", "sixty", "seventy", "eighty", "ninety"},
    [element(N div 10, Tens) | spell_rest("-", N rem 10)];
spell(N) when N < 1000 ->
    [spell(N div 100), " hundred" | spell_rest(" and ", N rem 100)];
spell(N) ->
    [spell(N div 1000), " thousand" | spell_rest(" ", N rem 1000)].

-spec spell_rest(string(), non_neg_integer()) -> iolist().
spell_rest(_, 0) -> [];
spell_rest(Joint, N) -> [Joint, spell(N)].
