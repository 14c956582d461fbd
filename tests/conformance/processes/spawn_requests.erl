%% spawn_request answers with a message, which comes before any from the new process.
-module(spawn_requests).
-export([main/1]).

main(_) ->
    process_flag(trap_exit, true),
    Me = self(),
    Id = spawn_request(fun() -> Me ! {hello, self()} end),
    {spawn_reply, Id, ok, Pid} = next(),
    show("reply first", next() =:= {hello, Pid}),
    show("abandon", [attempt(fun() -> spawn_request_abandon(Any) end) || Any <- [Id, make_ref(), id]]),
    [show("options", {Options, request(Options, Count)}) || {Options, Count} <- [
        {[monitor], 2}, {[link, {reply_tag, {my, tag}}], 2}, {[{monitor, [{tag, gone}]}], 2},
        {[monitor, {reply, no}], 1}, {[monitor, {reply, error_only}], 1}, {[{reply, success_only}], 1},
        {[bogus], 1}, {[monitor, bogus, {reply_tag, late}], 1}, {[{reply, sometimes}], 1},
        {[bogus, {reply, no}], 0}, {[bogus, {reply, success_only}], 0}, {[bogus, {reply, error_only}], 1}]],
    [show("bad argument", attempt(fun() -> apply(erlang, spawn_request, Arguments) end))
     || Arguments <- [[nofun], [fun(_) -> ok end], [m, f, [a | b], []], [1, f, [], []], [m, f, [], [link | x]]]].

request(Options, Count) ->
    Id = spawn_request(erlang, exit, [done], Options),
    Messages = [next() || _ <- lists:seq(1, Count)],
    [[if Part =:= Id -> id; is_pid(Part) -> pid; true -> Part end || Part <- tuple_to_list(Message)]
     || Message <- Messages ++ drain()].

show(Label, Value) -> io:format("~s: ~0p~n", [Label, Value]).

attempt(Fun) ->
    try Fun() catch Class:Reason -> {Class, Reason} end.

next() ->
    receive Message -> Message end.

drain() ->
    receive Message -> [Message | drain()] after 0 -> [] end.
