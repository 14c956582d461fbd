%% Builtins give the same results and errors when their work takes several portions.
-module(long_builtins).
-export([main/1]).

main(_) ->
    [lists_of(N) || N <- [63999, 64000, 64001, 128000, 200001]],
    subtraction(),
    iolists(),
    binaries(),
    searches(),
    characters(),
    maps_of(150000),
    late_errors().

lists_of(N) ->
    List = [{I, -I} || I <- lists:seq(1, N)],
    show({lists, N},
         [length(List), if length(List) =:= N -> yes; true -> no end,
          List ++ tail, lists:reverse(List, tail), tuple_to_list(list_to_tuple(List)),
          lists:member({N, -N}, List), lists:member(absent, List),
          lists:keyfind(-N, 2, List), lists:keymember(N, 1, List), lists:keysearch(N * 1.0, 1, List),
          lists:keyfind(absent, 1, List)]).

subtraction() ->
    Long = [{I rem 70001} || I <- lists:seq(1, 200000)],
    Shorter = [{I * 7 rem 90001} || I <- lists:seq(1, 130000)],
    show(subtraction, [Long -- Shorter, Shorter -- Long, Long -- Long, Long -- [], [] -- Long,
                       Long -- [{0}, {0}, {1.0}], [{1}, {1}, {1}, {1}, other] -- Long]).

iolists() ->
    Big = bytes(2500001),
    Cases = [{left_deep, nest(fun(I, Acc) -> [Acc, I band 255] end)},
             {right_deep, nest(fun(I, Acc) -> [I band 255, Acc] end)},
             {binary_tails, nest(fun(I, Acc) -> [Acc | <<I:24>>] end)},
             {nearly_empty, [1, lists:duplicate(200000, []), <<2, 3>>]},
             {large_leaves, [1, [Big, 2 | unaligned(Big)], <<>> | Big]}],
    [show(Name, [iolist_size(Data), list_to_binary(Data), iolist_to_binary(erlang:iolist_to_iovec(Data)),
                 list_to_bitstring([<<1:3>>, Data, <<1:2>>]), erlang:crc32(Data), erlang:adler32(7, Data),
                 erlang:md5(Data), erlang:md5_final(erlang:md5_update(erlang:md5_init(), Data))])
     || {Name, Data} <- Cases].

binaries() ->
    Bytes = bytes(200001),
    show(to_list, [binary_to_list(Bytes), binary_to_list(unaligned(Bytes), 3, 190000),
                   bitstring_to_list(<<Bytes/binary, 5:3>>)]),
    show(copy, [binary:copy(<<"abcdefg">>, 500000), binary:copy(unaligned(bytes(1500001)), 3),
                binary:copy(Bytes, 17), binary:copy(bytes(2048000)), binary:copy(Bytes, 0)]).

%% The needle is tried at each place around the end of the first portion.
searches() ->
    Patterns = [<<"needle">>, [<<"need">>, <<"needle">>, <<"dle!">>]],
    Padding = binary:copy(<<".">>, 1100000),
    show(borders, [binary:matches(<<Padding:At/binary, "needle!", Padding/binary, "need">>, Pattern)
                   || At <- lists:seq(1023998, 1024014), Pattern <- Patterns]),
    Fields = unaligned(<<(binary:copy(<<"a,,bc;">>, 30000))/binary, Padding/binary,
                         (binary:copy(<<",">>, 40000))/binary>>),
    show(split, [binary:split(Fields, Pattern, Options)
                 || Pattern <- [<<",">>, [<<",">>, <<",,">>, <<";">>]],
                    Options <- [[global], [global, trim], [global, trim_all], [{scope, {180000, 1100001}}]]]),
    show(match, [binary:match(Fields, <<".,">>), binary:match(Fields, <<"x">>), binary:matches(Fields, <<",,">>)]).

characters() ->
    Text = lists:append(lists:duplicate(110000, [$a, 16#E9, 16#20AC, 16#1F600, $b])),
    Utf8 = << <<C/utf8>> || C <- Text >>,
    Utf16 = << <<C/utf16>> || C <- Text >>,
    Cases = [{text, Text, utf8}, {utf8, Utf8, utf8}, {shifted, [<<"xy">>, unaligned(Utf8)], utf8},
             {utf16, <<0, 1, Utf16/binary>>, utf16}, {latin1, Utf8, latin1},
             {single_bytes, [<<B>> || <<B>> <= binary:part(Utf8, 0, 110000)], utf8},
             {invalid, <<Utf8/binary, 255, "rest">>, utf8}, {incomplete, <<Utf8/binary, 16#E2>>, utf8},
             {nested_error, [[[Text, 16#D800, $x], $y], $z], utf8},
             {deep, nest(fun(I, Acc) -> [Acc, I rem 5000] end), utf8}],
    [show(Name, [unicode:characters_to_list(Data, Encoding), unicode:characters_to_binary(Data, Encoding)])
     || {Name, Data, Encoding} <- Cases].

maps_of(N) ->
    Map = maps:from_list([{{I rem (N - 9)}, I} || I <- lists:seq(1, N)]),
    Pairs = maps:to_list(Map),
    show(maps, [lists:sort(Pairs), lists:zip(maps:keys(Map), maps:values(Map)) =:= Pairs,
                lists:sort([{K, V} || K := V <- Map]),
                maps:to_list(maps:from_keys(lists:duplicate(N, key), 1))]).

late_errors() ->
    Ones = lists:duplicate(150000, 1),
    Improper = Ones ++ 2,
    Calls = [{erlang, length, [Improper]}, {erlang, '++', [Improper, []]}, {erlang, append, [Improper, []]},
             {erlang, '--', [Improper, [1]]}, {erlang, '--', [[1], Improper]},
             {lists, reverse, [Improper, []]},
             {erlang, iolist_size, [[Ones, 256]]}, {erlang, list_to_binary, [[Ones, <<1:1>>]]},
             {erlang, iolist_to_binary, [[[Ones | 2], 3]]}, {erlang, list_to_bitstring, [[Improper]]},
             {maps, from_keys, [Improper, 1]}, {maps, from_list, [lists:duplicate(150000, {1, 2}) ++ [3]]},
             {unicode, characters_to_list, [[Improper, 3], utf8]},
             {unicode, characters_to_binary, [[16#D800, Ones, atom], utf8]}],
    [report(fun() -> apply(M, F, Arguments) end, Arguments) || {M, F, Arguments} <- Calls],
    report(fun() -> {length(Improper)} end, [Improper]),
    %% In these, OTP's top frame shows how far it had come.
    [io:format("~w in ~w~n", [try apply(M, F, Arguments) catch error:Reason -> Reason end, F])
     || {M, F, Arguments} <- [{lists, member, [3, Improper]}, {lists, keyfind, [3, 1, Improper]},
                              {erlang, crc32, [[Ones, atom]]}, {erlang, md5, [[[Ones | 2], 3]]}]].

report(Fun, Arguments) ->
    try Fun() of
        _ -> io:format("no error~n")
    catch
        error:Reason:Trace ->
            [{M, F, Seen, _} | _] = Trace,
            io:format("~w in ~w:~w, same arguments: ~w~n", [Reason, M, F, Seen =:= Arguments])
    end.

nest(Wrap) -> lists:foldl(Wrap, [], lists:seq(1, 150000)).

bytes(N) -> << <<(I rem 251)>> || I <- lists:seq(1, N) >>.

unaligned(Binary) ->
    <<_:3, Same/binary>> = <<0:3, Binary/binary>>,
    Same.

show(Label, Results) -> io:format("~w: ~w~n", [Label, [erlang:phash2(Result) || Result <- Results]]).
