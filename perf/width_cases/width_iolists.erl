%% Measuring and joining I/O data.
-module(width_iolists).
-export([cases/0]).
-include("width.hrl").

cases() ->
    Deep = fun inputs:iolist/1,
    [{"iolist_size", Deep, fun erlang:iolist_size/1},
     {"iolist_to_binary", Deep, fun erlang:iolist_to_binary/1},
     {"iolist_to_binary of each", Deep, ?EACH(L, iolist_to_binary(L))},
     {"iolist_to_binary of binaries", fun inputs:words/1, fun erlang:iolist_to_binary/1},
     {"iolist_to_binary of blocks", fun(Size) -> lists:duplicate(Size, bytes(200)) end,
      fun erlang:iolist_to_binary/1, ?SLOW},
     {"iolist_to_binary nested left", then(fun inputs:words/1, fun nest_left/1), fun erlang:iolist_to_binary/1},
     {"list_to_binary", then(fun inputs:text/1, fun erlang:binary_to_list/1), fun erlang:list_to_binary/1},
     {"list_to_binary of words", fun inputs:strings/1, ?EACH(S, list_to_binary(S))},
     {"list_to_bitstring", Deep, fun(L) -> list_to_bitstring([<<1:1>> | L]) end},
     {"iolist_to_iovec", Deep, fun erlang:iolist_to_iovec/1, #{digest => fun erlang:iolist_to_binary/1}}].

nest_left(Words) -> lists:foldl(fun(Word, Before) -> [Before, Word] end, [], Words).
