%% Clocks, unique values and timers.
-module(width_time).
-export([cases/0]).
-include("width.hrl").

cases() ->
    Integers = fun inputs:integers/1,
    [{"monotonic_time", Integers, ?EACH(_, erlang:monotonic_time()), ?COUNTED},
     {"system_time", Integers, ?EACH(_, erlang:system_time(millisecond)), ?COUNTED},
     {"os:timestamp", Integers, ?EACH(_, os:timestamp()), ?COUNTED},
     {"universaltime", Integers, ?EACH(_, erlang:universaltime()), ?COUNTED},
     {"localtime", Integers, ?EACH(_, erlang:localtime()), maps:merge(?COUNTED, ?SLOW)},
     {"convert_time_unit", Integers, ?EACH(N, erlang:convert_time_unit(N, native, microsecond))},
     {"make_ref", Integers, ?EACH(_, make_ref()), ?COUNTED},
     {"unique_integer", Integers, ?EACH(_, erlang:unique_integer([positive])), ?COUNTED},
     {"start, cancel", Integers, fun(L) -> [erlang:cancel_timer(T) || T <- timers(L)] end, ?COUNTED},
     {"read_timer", then(Integers, fun timers/1), ?EACH(T, erlang:read_timer(T)), ?COUNTED},
     {"receive after 0", Integers, ?EACH(N, receive never -> 0 after 0 -> N end)}].

timers(Integers) -> [erlang:send_after(60000 + N rem 60000, self(), late) || N <- Integers].
