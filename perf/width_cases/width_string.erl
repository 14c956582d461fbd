%% The module string, on binaries and on lists.
-module(width_string).
-export([cases/0]).
-include("width.hrl").

cases() ->
    Kinds = [{" binary", fun inputs:text/1}, {" mixed", fun inputs:mixed_text/1},
             {" list", then(fun inputs:text/1, fun erlang:binary_to_list/1)}],
    [{Name ++ Kind, Make, Run, ?SLOW} || {Name, Run} <- operations(), {Kind, Make} <- Kinds]
    ++ [{"trim", then(fun inputs:words/1, ?EACH(W, <<"  ", W/binary, "\n">>)), ?EACH(W, string:trim(W)), ?SLOW},
        {"pad", fun inputs:strings/1, ?EACH(S, string:pad(S, 20)), ?SLOW},
        {"to_integer", then(fun inputs:integers/1, ?EACH(N, integer_to_list(N) ++ " m")),
         ?EACH(S, string:to_integer(S)), ?SLOW},
        {"tokens", then(fun inputs:text/1, fun erlang:binary_to_list/1), fun(S) -> string:tokens(S, " \n") end,
         ?SLOW}].

operations() ->
    [{"length", fun string:length/1},
     {"uppercase", fun string:uppercase/1},
     {"lexemes", fun(S) -> string:lexemes(S, " \n") end},
     {"split", fun(S) -> string:split(S, " ", all) end},
     {"find", fun(S) -> string:find(S, "needle") end}].
