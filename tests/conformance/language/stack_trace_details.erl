%% Names of funs and loops, lines within an expression, and the frames of library errors.
-module(stack_trace_details).
-export([main/1, id/1, '$handle_undefined_function'/2]).

-record(pair, {left, right}).

main(_) ->
    t(fun_names, fun() -> [erlang:fun_info(Fun, name) || Fun <- ?MODULE:id(funs(?MODULE:id([1])))] end),
    t(zipped_into_bits, fun() -> top(2, fun() -> zipped(?MODULE:id([0])) end) end),
    t(bad_generator, fun() -> top(1, fun() -> generate(?MODULE:id(a)) end) end),
    t(else_clause, fun() -> top(1, fun() -> otherwise(?MODULE:id(a)) end) end),
    t(record_update, fun() -> top(1, fun() -> update(?MODULE:id(a)) end) end),
    t(record_field, fun() -> top(1, fun() -> field(?MODULE:id(a)) end) end),
    t(bad_module, fun() -> top(1, fun() -> (?MODULE:id(1)):f(a) end) end),
    t(too_many_arguments, fun() -> apply(lists, ?MODULE:id(seq), lists:seq(1, 256)) end),
    t(division, fun() -> top(1, fun() -> divide(?MODULE:id(0)) end) end),
    t(float_product, fun() -> top(1, fun() -> double(?MODULE:id(a)) end) end),
    t(applied_division, fun() -> top(1, fun() -> apply(erlang, ?MODULE:id('/'), [1, 0]) end) end),
    t(maps_get, fun() -> top(1, fun() -> maps:get(a, ?MODULE:id(#{})) end) end),
    t(maps_size, fun() -> top(1, fun() -> maps:size(?MODULE:id(a)) end) end),
    t(io_format, fun() -> explain(fun() -> io:format(?MODULE:id("~p"), []) end) end),
    t(io_put_chars, fun() -> explain(fun() -> io:put_chars(?MODULE:id(a)) end) end),
    t(undefined_function_handler, fun() -> ?MODULE:missing(1, 2) end),
    t(current, fun current/0),
    t(depth, fun() ->
        Old = erlang:system_flag(backtrace_depth, 1),
        Frames = top(8, fun() -> {field(?MODULE:id(a))} end),
        {length(Frames), erlang:system_flag(backtrace_depth, Old)}
    end).

funs(List) ->
    Outer = fun() -> fun() -> List end end,
    [InLoop] = [fun() -> X end || X <- List],
    Named = fun Again() -> Again end,
    [Outer, Outer(), InLoop, Named, fun() -> {List} end].

zipped(List) -> << <<(1 div X)>> || X <- List && _ <- List >>.

generate(Source) ->
    [X || X <-
              Source].

otherwise(X) ->
    maybe
        1 ?= X
    else
        2 -> two
    end.

update(Pair) ->
    Pair#pair{
        right = 1,
        left = 2}.

field(Pair) ->
    Pair
        #pair.left.

divide(X) -> 1 / X.

double(X) -> X * 2.0.

current() ->
    [{current_function, Function}, {current_stacktrace, [{_, Name, _, Where} | _]}] =
        process_info(self(), [current_function, current_stacktrace]),
    {Function, Name, proplists:get_value(line, Where)}.

'$handle_undefined_function'(Name, Arguments) -> {handled, Name, Arguments}.

top(Count, Fun) ->
    try Fun()
    catch _:_:Stack ->
        [{M, F, A, proplists:get_value(line, Where)} || {M, F, A, Where} <- lists:sublist(Stack, Count)]
    end.

explain(Fun) ->
    try Fun()
    catch Class:Reason:Stack -> unicode:characters_to_list(erl_error:format_exception(Class, Reason, [hd(Stack)]))
    end.

id(X) -> X.

t(Label, Fun) ->
    Result = try Fun() catch Class:Reason -> {caught, Class, Reason} end,
    io:format("~s: ~0kp~n", [Label, Result]).
