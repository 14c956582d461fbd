%% What the families share. width.erl says what a case is.
-import(inputs, [integers/1, floats/1, atoms/1, words/1, strings/1, tuples/1, pairs/1, records/1, bytes/1,
                 text/1, mixed_text/1, iolist/1, twice/1, then/2]).

%% A Run for a list, and one for {Context, List}.
-define(EACH(Element, Expression), fun(Elements) -> [Expression || Element <- Elements] end).
-define(EACH(Context, Element, Expression),
        fun({Context, Elements}) -> [Expression || Element <- Elements] end).

-define(UNORDERED, #{digest => fun lists:sort/1}).
%% For results that differ from run to run.
-define(COUNTED, #{digest => fun erlang:length/1}).
%% For jobs that take about a microsecond for each element.
-define(SLOW, #{large => 2000}).
-define(QUADRATIC, #{large => 1000}).
