%% zlib: options, states, owners, dictionaries, the end of a stream, and the stream as a term.
-module(zlib_edges).
-export([main/1]).

main(_) ->
    Text = iolist_to_binary([[integer_to_list(N * N), $\s] || N <- lists:seq(1, 30000)]),
    states(),
    bad_arguments(),
    settings(Text),
    dictionaries(),
    stream_ends(),
    whole_data(Text),
    bomb(),
    as_term().

states() ->
    Calls = [{close, []}, {deflateInit, []}, {inflateInit, []}, {deflate, ["a"]}, {deflate, [[], finish]},
             {inflate, [[]]}, {safeInflate, [[]]}, {deflateReset, []}, {inflateReset, []}, {deflateEnd, []},
             {inflateEnd, []}, {deflateParams, [1, rle]}, {deflateSetDictionary, ["a"]},
             {inflateSetDictionary, ["a"]}, {inflateGetDictionary, []}, {set_controlling_process, [self()]}],
    States = [{idle, fun(_) -> ok end}, {closed, fun zlib:close/1}, {deflating, fun zlib:deflateInit/1},
              {inflating, fun zlib:inflateInit/1},
              {begun, fun(Z) -> zlib:deflateInit(Z), zlib:deflate(Z, "a") end},
              {finished, fun(Z) -> zlib:deflateInit(Z), zlib:deflate(Z, "a", finish) end},
              {given_away, fun(Z) -> zlib:deflateInit(Z), zlib:set_controlling_process(Z, spawn(fun() -> ok end)) end}],
    [show({State, Name}, fun(Z) -> Prepare(Z), apply(zlib, Name, [Z | Rest]) end)
     || {State, Prepare} <- States, {Name, Rest} <- Calls],
    [show({plain_reference, Name}, fun(_) -> apply(zlib, Name, [make_ref() | Rest]) end) || {Name, Rest} <- Calls].

bad_arguments() ->
    [show({Name, Rest}, fun(Z) -> apply(zlib, Name, [Z | Rest]) end) || {Name, Rest} <- [
        {deflateInit, [10]}, {deflateInit, [-1]}, {deflateInit, [1, stored, 15, 8, default]},
        {deflateInit, [1, deflated, 15, 0, default]}, {deflateInit, [1, deflated, 15, 8, fixed]},
        {inflateInit, [15, stop]}, {set_controlling_process, [name]}]],
    [show({window, Bits}, fun(Z) -> [outcome(fun() -> zlib:deflateInit(Z, 1, deflated, Bits, 8, default) end),
                                     outcome(fun() -> zlib:inflateInit(zlib:open(), Bits) end)] end)
     || Bits <- [-16, -15, -9, -8, -7, 0, 7, 8, 9, 16, 17, 24, 25, 31, 32, 40, 47, 48, wide]],
    [show({deflate, Rest}, fun(Z) -> zlib:deflateInit(Z), apply(zlib, deflate, [Z | Rest]) end)
     || Rest <- [[[256]], [<<1:1>>], ["a", partial]]].

settings(Text) ->
    [show({Level, Bits, Memory, Strategy}, fun(Z) ->
         zlib:deflateInit(Z, Level, deflated, Bits, Memory, Strategy),
         Packed = [zlib:deflate(Z, Text, Flush) || Flush <- [none, sync, full, finish]],
         zlib:deflateEnd(Z),
         zlib:inflateInit(Z, Bits),
         {iolist_size(Packed) div 1000, iolist_to_binary(zlib:inflate(Z, Packed)) =:= binary:copy(Text, 4),
          zlib:inflateEnd(Z)}
     end) || {Level, Bits, Memory, Strategy} <- [{none, 15, 8, default}, {best_speed, -9, 1, filtered},
                                                 {4, 31, 9, huffman_only}, {best_compression, 12, 4, rle}]],
    show(parameters, fun(Z) ->
        zlib:deflateInit(Z, none),
        First = zlib:deflate(Z, Text),
        [ok = zlib:deflateParams(Z, Level, default) || Level <- [9, 1]],
        Packed = [First, zlib:deflate(Z, Text, finish)],
        {iolist_size(Packed) div 10000, zlib:uncompress(Packed) =:= <<Text/binary, Text/binary>>}
    end),
    show(reset, fun(Z) ->
        zlib:deflateInit(Z),
        zlib:deflate(Z, "dropped"),
        zlib:deflateReset(Z),
        zlib:uncompress(zlib:deflate(Z, "kept", finish))
    end).

dictionaries() ->
    Pack = fun(Bits) ->
        Z = zlib:open(),
        zlib:deflateInit(Z, default, deflated, Bits, 8, default),
        io:format("~w~n", [zlib:deflateSetDictionary(Z, ["hello", <<" world">>])]),
        zlib:deflate(Z, "hello world, hello", finish)
    end,
    Packed = Pack(15),
    [show(dictionary, fun(Z) ->
         zlib:inflateInit(Z, 15, AfterEnd),
         steps([fun() -> Inflate(Z) end, fun() -> zlib:inflate(Z, []) end,
                fun() -> zlib:inflateSetDictionary(Z, "wrong") end,
                fun() -> zlib:inflateSetDictionary(Z, "hello world") end, fun() -> zlib:inflateGetDictionary(Z) end,
                fun() -> zlib:inflate(Z, []) end, fun() -> zlib:inflateEnd(Z) end])
     end) || AfterEnd <- [cut, reset],
             Inflate <- [fun(Z) -> zlib:inflate(Z, Packed) end, fun(Z) -> zlib:safeInflate(Z, Packed) end,
                         fun(Z) -> zlib:inflate(Z, Packed, [{exception_on_need_dict, false}]) end]],
    show(without_dictionary, fun(_) -> zlib:uncompress(Packed) end),
    show(raw_dictionary, fun(Z) ->
        zlib:inflateInit(Z, -15),
        zlib:inflateSetDictionary(Z, "hello world"),
        zlib:inflate(Z, Pack(-15))
    end).

stream_ends() ->
    One = zlib:compress("one"),
    [show({AfterEnd, Name}, fun(Z) ->
         zlib:inflateInit(Z, 15, AfterEnd),
         steps([fun() -> zlib:inflate(Z, Part) end || Part <- Parts] ++ [fun() -> zlib:inflateEnd(Z) end])
     end) || AfterEnd <- [cut, reset, error],
             {Name, Parts} <- [{once, [One, []]}, {joined, [[One, One]]}, {apart, [One, One]},
                               {junk, [[One, "junk"], []]}, {short, [binary:part(One, 0, 6)]},
                               {damaged, ["junk", One]}]].

whole_data(Text) ->
    [show({Name, Data}, fun(_) -> zlib:Name(Data) end)
     || Name <- [compress, uncompress, zip, unzip, gzip, gunzip], Data <- [<<>>, "a", atom, [1 | 2], <<1:9>>]],
    <<_:3, Unaligned/binary>> = <<0:3, Text/binary>>,
    show(unaligned, fun(_) -> zlib:unzip(zlib:zip(Unaligned)) =:= Text end),
    show(members, fun(_) -> zlib:gunzip([zlib:gzip(Part) || Part <- ["a", "", "b"]]) end),
    show(padded, fun(_) -> zlib:gunzip([zlib:gzip("a"), 0, 0, 0]) end),
    show(trailing, fun(_) -> zlib:uncompress([zlib:compress("a"), "junk"]) end),
    show(step_sizes, fun(_) ->
        {[Size || Step <- [8192, 16384, 65536, 131072], Size <- [Step - 1, Step, Step + 1],
                  {Pack, Unpack} <- [{zip, unzip}, {gzip, gunzip}],
                  Data <- [<<0:Size/unit:8>>, binary:part(Text, 0, Size)], zlib:Unpack(zlib:Pack(Data)) =/= Data]}
    end).

bomb() ->
    show(bomb, fun(Z) ->
        zlib:inflateInit(Z),
        Sizes = safe_sizes(Z, zlib:safeInflate(Z, zlib:compress(<<0:4000000/unit:8>>))),
        {lists:max(Sizes), lists:sum(Sizes), zlib:inflateEnd(Z)}
    end).

safe_sizes(_, {finished, Output}) -> [iolist_size(Output)];
safe_sizes(Z, {continue, Output}) -> [iolist_size(Output) | safe_sizes(Z, zlib:safeInflate(Z, []))].

as_term() ->
    show(reference, fun(Z) ->
        Decoded = binary_to_term(term_to_binary(Z)),
        Large = maps:from_keys([Z | lists:seq(1, 100)], found),
        {is_reference(Z), Z =:= Decoded, {Z} == {Decoded}, Z =:= zlib:open(), maps:get(Decoded, Large),
         erlang:phash2(Z) =:= erlang:phash2(Decoded), list_to_ref(ref_to_list(Z)) =:= Z, node(Z) =:= node()}
    end),
    show(outlives_its_maker, fun(_) ->
        Parent = self(),
        {_, Monitor} = spawn_monitor(fun() ->
            Z = zlib:open(),
            zlib:deflateInit(Z),
            zlib:set_controlling_process(Z, Parent),
            Parent ! {stream, Z}
        end),
        receive {'DOWN', Monitor, _, _, _} -> ok end,
        receive {stream, Z} -> garbage_collect(), zlib:uncompress(zlib:deflate(Z, "alive", finish)) end
    end).

steps(Funs) -> list_to_tuple([outcome(Fun) || Fun <- Funs]).

show(Label, Fun) -> io:format("~0p: ~0p~n", [Label, outcome(fun() -> Fun(zlib:open()) end)]).

%% How output is divided into binaries is not specified.
outcome(Fun) ->
    try Fun() of
        {Status, Output} when is_list(Output) -> {Status, iolist_to_binary(Output)};
        {need_dictionary, Adler32, Output} -> {need_dictionary, Adler32, iolist_to_binary(Output)};
        [First | _] = Output when is_binary(First); is_list(First) -> iolist_to_binary(Output);
        Other -> Other
    catch Class:Reason -> {Class, Reason}
    end.
