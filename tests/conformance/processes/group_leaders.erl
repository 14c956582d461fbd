%% A group leader is inherited at spawn, may be set by others, and gets the output.
-module(group_leaders).
-export([main/1]).

main(_) ->
    Me = self(),
    Leader = group_leader(),
    show("inherited", fresh(fun erlang:group_leader/0) =:= Leader),
    {Pid, Ref} = spawn_monitor(fun() ->
        go = next(),
        exit(fresh(fun() -> {group_leader() =:= Me, io:format("~w apples", [3])} end))
    end),
    show("set for another", {group_leader(Me, Pid), process_info(Pid, group_leader) =:= {group_leader, Me}}),
    Pid ! go,
    {io_request, From, Tag, Request} = next(),
    From ! {io_reply, Tag, ok},
    show("captured", text(Request)),
    show("grandchild", await(Ref)),
    show("own is unchanged", group_leader() =:= Leader),
    show("ended leader", fresh(fun() -> group_leader(Pid, self()), attempt(fun() -> io:format("lost") end) end)),
    [show("bad argument", attempt(fun() -> group_leader(L, P) end)) || {L, P} <- [{user, Me}, {Me, user}, {Me, Pid}]].

text({put_chars, unicode, Module, Function, Arguments}) -> text({put_chars, unicode, apply(Module, Function, Arguments)});
text({put_chars, unicode, Text}) -> unicode:characters_to_list(Text).

show(Label, Value) -> io:format("~s: ~0p~n", [Label, Value]).

%% The value of Fun, computed in a new process.
fresh(Fun) ->
    {_, Ref} = spawn_monitor(fun() -> exit({value, Fun()}) end),
    {value, Value} = await(Ref),
    Value.

attempt(Fun) ->
    try Fun() catch Class:Reason -> {Class, Reason} end.

await(Ref) ->
    receive {'DOWN', Ref, _, _, Reason} -> Reason end.

next() ->
    receive Message -> Message end.
