%% The items of one interface.
-module(inet_ifget).
-export([main/1]).

main(_) ->
    {ok, Text} = file:read_file("/sys/class/net/lo/mtu"),
    show(inet:ifget("lo", [mtu]) =:= {ok, [{mtu, binary_to_integer(string:trim(Text))}]}),
    show(inet:ifget(lo, [addr, flags, hwaddr, broadaddr, dstaddr, netmask])),
    show(inet:ifget("missing", [mtu, addr, flags])),
    show(inet:ifget(lists:duplicate(20, $a), [mtu, flags])),
    show(inet:ifget(lists:duplicate(300, $a), [mtu])),
    show(inet:ifget("lo", [addr, colour])),
    show(inet:ifget("lo", [])).

show(Term) -> io:format("~0p~n", [Term]).
