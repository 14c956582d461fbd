%% A line filter: copies the lines of standard input that hold a 7 to standard output.
-module(line_filter).
-export([main/1]).

main(_) ->
    ok = io:setopts([binary]),
    filter(binary:compile_pattern(<<"7">>)).

filter(Pattern) ->
    case io:get_line("") of
        eof ->
            ok;
        Line ->
            binary:match(Line, Pattern) =:= nomatch orelse io:put_chars(Line),
            filter(Pattern)
    end.
