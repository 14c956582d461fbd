#!/usr/bin/env escript
%% Prints how many endings of four digits the squares have, of the numbers up to its argument.
main([Size]) ->
    Endings = #{N * N rem 10000 => true || N <- lists:seq(1, list_to_integer(Size))},
    io:format("~b~n", [map_size(Endings)]).
