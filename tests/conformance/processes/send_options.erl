%% send/3 and send_nosuspend deliver as ! does, and check their options.
-module(send_options).
-export([main/1]).

main(_) ->
    register(me, self()),
    show("destinations", [erlang:send(To, hello, []) || To <- [self(), me, {me, node()}, {nobody, node()}, make_ref()]]),
    show("received", drain()),
    [show("options", {Options, attempt(fun() -> erlang:send(self(), hello, Options) end), drain()})
     || Options <- [[nosuspend], [noconnect, nosuspend], [priority], [bogus], [{nosuspend, true}], nosuspend]],
    show("bad destinations", [attempt(fun() -> erlang:send(To, hello, []) end) || To <- [nobody, 1, {me, 1}]]),
    show("nosuspend", {erlang:send_nosuspend(me, one), erlang:send_nosuspend(self(), two, [noconnect]), drain()}).

show(Label, Value) -> io:format("~s: ~0p~n", [Label, Value]).

attempt(Fun) ->
    try Fun() catch Class:Reason -> {Class, Reason} end.

drain() ->
    receive Message -> [Message | drain()] after 0 -> [] end.
