%% The external format on hostile bytes and on very deep terms, and with what OTP wrote.
-module(external_limits).
-export([main/1]).

main(_) ->
    show(declared_lengths, [decode(<<131, Tag, -1:32, 106>>, []) || Tag <- "ilmotMC"]),
    show(nested_lengths, [decode(<<131, (binary:copy(Head, 100000))/binary>>, [])
                          || Head <- [<<104, 255>>, <<108, 50000:32>>, <<116, 32:32>>, <<116, 33:32>>]]),
    Packed = zlib:compress(<<107, 3:16, "abc">>),
    show(compressed, [decode(<<131, 80, Size:32, Packed/binary, "rest">>, [used]) || Size <- [0, 5, 6, 7]]),
    show(compressed_length, decode(<<131, 80, 1000000000:32, Packed/binary>>, [])),
    show(safe, [decode(<<131, Atom/binary>>, [safe])
                || Atom <- [<<119, 5, "qzqzq">>, <<119, 5, "qzqzq">>, <<115, 5, "qzqzq">>, <<119, 2, "ok">>]]),
    show(still_unknown, try list_to_existing_atom("qzqzq") catch error:badarg -> true end),
    Atoms = [list_to_atom(lists:duplicate(Size, C)) || Size <- lists:seq(0, 20), C <- [0, $a, $é]],
    show(atom_lengths, {erlang:md5(term_to_binary([Atoms, Atoms])), comes_back([Atoms, Atoms], [])}),
    Port = open_port({spawn, "true"}, []),
    Mixed = {self(), Port, make_ref(), fun main/1, fun() -> Atoms end, fun lists:sort/1, -1 bsl 3000, <<1:9>>,
             maps:from_keys(Atoms, 1.5)},
    show(options, [comes_back(nest(Depth, Mixed, fun(T) -> [{T}] end), Options)
                   || Depth <- [0, 11, 12, 13], Options <- [[], [compressed], [deterministic], [{minor_version, 0}]]]),
    show(local, comes_back({self(), Atoms}, [local])),
    [show(Name, survives(Wrap))
     || {Name, Wrap} <- [{tuple, fun(T) -> {T, 1} end}, {list, fun(T) -> [T, 1] end},
                         {map, fun(T) -> #{key => T} end}]],
    [show(utf16, unicode:characters_to_list(Bytes, utf16)) || Bytes <- [<<16#DADFDC:24>>, <<16#DADF37:24>>]].

show(Name, Value) -> io:format("~w: ~w~n", [Name, Value]).

decode(Binary, Options) ->
    try binary_to_term(Binary, Options) catch error:Reason -> Reason end.

comes_back(Term, Options) -> binary_to_term(term_to_binary(Term, Options)) =:= Term.

nest(0, Term, _) -> Term;
nest(Depth, Term, Wrap) -> nest(Depth - 1, Wrap(Term), Wrap).

survives(Wrap) ->
    Deep = nest(1000000, a, Wrap),
    Binary = term_to_binary(Deep),
    Copy = binary_to_term(Binary),
    {Pid, Monitor} = spawn_monitor(fun() -> exit(Deep) end),
    Sent = receive {'DOWN', Monitor, process, Pid, Reason} -> Reason end,
    {erlang:crc32(Binary), Copy =:= Sent, Copy < Wrap(Deep), erlang:phash2(Copy),
     is_map_key(Copy, maps:from_keys([Deep | lists:seq(1, 40)], [])),
     iolist_size(io_lib:format("~W", [Deep, 1000]))}.
