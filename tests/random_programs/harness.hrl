%% Calls each of programs(): on tame arguments until it is optimised, then at the edges and on other types.
%% A line for each call gives the seed, the phase, the arguments, the outcome, the side effects and, after
%% an @, the stack traces. The argument `short` leaves out the calls that take thousands of turns.
-compile([export_all, nowarn_export_all]).
-record(r, {i = 0, f = 1.0, p = {1, 1.0}}).

main(Options) -> run_each(programs(), Options =:= ["short"]).

%% A process each, so that a program's collections do not depend on the programs before it.
run_each([], _) -> ok;
run_each([{Seed, Name, Kinds, WildCount} | Programs], IsShort) ->
    Phases = [{tame, 14}, {long, 1}, {medium, 1}, {edge, WildCount div 2}, {stray, WildCount div 2}, {tame, 1}],
    {_, Monitor} = spawn_monitor(fun() -> io:put_chars(run(Phases, 0, {Seed, Name, Kinds}, IsShort)) end),
    receive {'DOWN', Monitor, _, _, Reason} -> normal = Reason end,
    run_each(Programs, IsShort).

run([], _, _, _) -> [];
run([{_, 0} | Phases], Index, Program, IsShort) -> run(Phases, Index, Program, IsShort);
run([{long, Count} | Phases], Index, Program, true) -> run(Phases, Index + Count, Program, true);
run([{Phase, Count} | Phases], Index, {Seed, Name, Kinds} = Program, IsShort) ->
    Key = Seed * 1000 + Index,
    Arguments = [turns(Phase, Key) | arguments(Phase, Kinds, Key * 10)],
    Line = iolist_to_binary([text([Seed, Phase | Arguments]), "-> ", call(Phase, Name, Arguments), $\n]),
    [Line | run([{Phase, Count - 1} | Phases], Index + 1, Program, IsShort)].

turns(long, _) -> 4200;
turns(medium, _) -> 100;
turns(_, Key) -> erlang:phash2(Key, 6).

arguments(_, [], _) -> [];
arguments(Phase, [Kind | Kinds], Key) ->
    Values = case {Phase, erlang:phash2({Key}, 6)} of
                 {stray, 0} -> {none, 2.5, 7, [1], <<1>>, {1, 2}, #{}, 1 bsl 70, -0.0};
                 {stray, 1} when Kind =:= int -> tame(float);
                 {stray, 1} when Kind =:= float -> tame(int);
                 {stray, Draw} when Draw < 4 -> edge(Kind);
                 {edge, Draw} when Draw < 4 -> edge(Kind);
                 {medium, Draw} when Draw < 3 -> edge(Kind);
                 _ -> tame(Kind)
             end,
    [element(1 + erlang:phash2(Key, tuple_size(Values)), Values) | arguments(Phase, Kinds, Key + 1)].

tame(int) -> {1, 2, 3, 4, 7, 12, 100, 255, -5};
tame(float) -> {0.5, 1.0, 2.25, -3.5, 100.0};
tame(bool) -> {true, false};
tame(list) -> {[1, 2, 3], [4, 5, 6, 7, 8], [9, 2]};
tame(bits) -> {<<"abcdefghij">>, <<1, 2, 3, 200, 255, 6>>, <<"xyz", -3:64>>};
tame(pair) -> {{1, 2.0}, {7, -0.5}};
tame(map) -> {#{a => 1, b => 2.0}, #{a => 5, b => 0.5}};
tame(record) -> {#r{i = 1, f = 1.5}, #r{i = 9, f = -2.0, p = {3, 4.0}}}.

edge(int) ->
    {0, -1, -1000, 1 bsl 30, (1 bsl 31) - 1, -(1 bsl 31), (1 bsl 32) - 1, (1 bsl 53) + 1, (1 bsl 59) - 1,
     1 bsl 59, -(1 bsl 59) - 1, (1 bsl 60) - 2, (1 bsl 60) - 1, 1 bsl 60, -(1 bsl 60), 1 - (1 bsl 60),
     -(1 bsl 60) - 1, (1 bsl 63) - 1, -(1 bsl 63), (1 bsl 64) - 1, -(1 bsl 100)};
edge(float) -> {0.0, -0.0, 1.0e308, -1.0e308, 1.0e154, 5.0e-324, 9007199254740992.0, 1152921504606846976.0};
edge(bool) -> {true, false};
edge(list) ->
    {[], [1, 2, 0, -1], [1, 1 bsl 60, 2], [3, (1 bsl 60) - 1, (1 bsl 60) - 1, -(1 bsl 60)], [3, 2.5, 1],
     [1, 2, a], [1, 2 | 3]};
edge(bits) ->
    <<_:3, Unaligned:9/binary, _/bits>> = id(<<-12345:640>>),
    {<<>>, <<5:3>>, <<255, 254, 1:1>>, <<1>>, <<233/utf8, 8364/utf8, 255>>, <<-1:136>>, Unaligned};
edge(pair) -> {{1 bsl 60, 1.0e308}, {(1 bsl 60) - 1, -0.0}, {0, 0}, {1.5, 2}, {1, 2.0, 3}, {}};
edge(map) ->
    {#{}, #{a => (1 bsl 60) - 1, b => 2.0, c => 3}, #{b => 1.0, c => 2}, #{0 => 0, 1.0 => 1, a => 2},
     maps:from_keys([a, b | lists:seq(1, 30)], 3), maps:from_keys([a, b | lists:seq(1, 31)], 4)};
edge(record) ->
    {#r{}, #r{i = (1 bsl 60) - 1, f = 1.0e308}, #r{i = 1 bsl 60, f = 0, p = none}, {r, 1}, {s, 1, 2.0, {1, 2.0}}}.

%% A process is only suspended at the end of its slice if another wants to run.
call(long, Name, Arguments) ->
    Rival = spawn(fun rival/0),
    %% A trace is searched for in 1,024 frames, and optimised code may have made a loop of a deep recursion.
    Text = observe(Name, Arguments, 2),
    exit(Rival, kill),
    Text;
call(_, Name, Arguments) -> observe(Name, Arguments, 8).

observe(Name, Arguments, FrameCount) ->
    put(log, []), put(count, 0), put(stacks, []), put(frame_count, FrameCount),
    Outcome = try {value, apply(?MODULE, Name, Arguments)}
              catch Class:Reason:Stack -> note_stack(Stack), {Class, Reason}
              end,
    [brief(Outcome), brief({get(count), get(log), messages()}), "@ ", brief(get(stacks))].

rival() -> erlang:yield(), rival().

messages() -> receive Message -> [Message | messages()] after 0 -> [] end.

brief(Term) ->
    case erlang:external_size(Term) < 1000 of
        true -> text(Term);
        false -> ["hash:", text(erlang:phash2(Term, 1 bsl 32))]
    end.

text(X) when is_integer(X) -> [integer_to_binary(X), $\s];
text(X) when is_float(X) -> [float_to_binary(X, [short]), $\s];
text(X) when is_atom(X) -> [atom_to_binary(X), $\s];
text(X) when is_tuple(X) -> [${, texts(tuple_to_list(X)), "} "];
text(X) when is_list(X) -> [$[, texts(X), "] "];
text(X) when is_map(X) -> ["#{", lists:sort([iolist_to_binary(text(Pair)) || Pair <- maps:to_list(X)]), "} "];
text(X) when is_bitstring(X) -> Size = bit_size(X), <<N:Size>> = X, ["<<", text(N), $:, text(Size), ">> "];
text(X) when is_function(X) -> "fun ".

texts([]) -> [];
texts([Head | Tail]) -> [text(Head) | texts(Tail)];
texts(Tail) -> ["| ", text(Tail)].

%% What programs call.

id(X) -> X.

note(X) -> put(log, [X | get(log)]).

note_stack(Stack) -> put(stacks, [frames(lists:sublist(Stack, get(frame_count))) | get(stacks)]).

frames([{_, Name, Arity, Where} | Stack]) when Name =/= observe ->
    Arguments = if is_list(Arity) -> length(Arity); true -> Arity end,
    [{Name, Arguments, lists:keyfind(line, 1, Where)} | frames(Stack)];
frames(_) -> [].

cycle(Count, Items) -> cycle(Count, Items, Items).

cycle(0, _, _) -> [];
cycle(Count, [Item | Rest], Items) -> [Item | cycle(Count - 1, Rest, Items)];
cycle(Count, [], [_ | _] = Items) -> cycle(Count, Items, Items);
cycle(_, Tail, _) -> Tail.

bytes(Count) -> binary:copy(<<"a", 233/utf8>>, Count).

small_map(Items) -> maps:from_list([{Item band 15, Item} || Item <- Items]).
