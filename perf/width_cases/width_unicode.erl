%% The module unicode, on ASCII and on mixed text.
-module(width_unicode).
-export([cases/0]).
-include("width.hrl").

cases() ->
    Mixed = fun inputs:mixed_text/1,
    [{Name ++ Kind, then(Make, Change), Run}
     || {Kind, Make} <- [{" ascii", fun inputs:text/1}, {" mixed", Mixed}],
        {Name, Change, Run} <-
            [{"binary to list", fun(B) -> B end, fun unicode:characters_to_list/1},
             {"list to binary", fun unicode:characters_to_list/1, fun unicode:characters_to_binary/1},
             {"binary to binary", fun(B) -> B end, fun unicode:characters_to_binary/1}]]
    ++ [{"deep to binary", fun inputs:iolist/1, fun unicode:characters_to_binary/1},
        {"deep to list", fun inputs:iolist/1, fun unicode:characters_to_list/1},
        {"words to binary", fun inputs:strings/1, ?EACH(S, unicode:characters_to_binary(S))},
        {"words to list", fun inputs:words/1, ?EACH(W, unicode:characters_to_list(W))},
        {"latin1 to utf8", fun inputs:bytes/1, fun(B) -> unicode:characters_to_binary(B, latin1) end},
        {"utf8 to utf16", Mixed, fun(B) -> unicode:characters_to_binary(B, utf8, utf16) end, ?SLOW},
        {"nfc", Mixed, fun unicode:characters_to_nfc_binary/1, ?SLOW},
        {"nfd", Mixed, fun unicode:characters_to_nfd_list/1, ?SLOW}].
