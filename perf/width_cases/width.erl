%% Times the cases of one family, on either system. perf/width runs it and compares.
%%
%%   clause-jit --optimise-in-foreground width.erl FAMILY PATTERN MILLISECONDS SCALE
%%
%% MILLISECONDS is the length of one repeat, and SCALE multiplies the large size.
%%
%% The module width_FAMILY exports cases/0, a list of {Name, Make, Run} or {Name, Make, Run, Options}.
%% Make(Size) gives the input, and only Run(Input) is timed. The options are:
%%
%%   large => Size  for a job that is too slow at the usual size, or too quick
%%   digest => Fun  makes a result the same on every system, as lists:sort/1 does for a map's keys
%%
%% Each line of output is a name, a size, the nanoseconds of one run and a hash of the result.
-module(width).
-export([main/1]).

-define(SMALL, 10).
-define(LARGE, 20000).
-define(REPEATS, 5).
%% More than it takes for Clause to optimise a function.
-define(WARM_UP_RUNS, 600).

main([Family, Pattern, Milliseconds, Scale]) ->
    Module = list_to_atom("width_" ++ Family),
    Nanoseconds = list_to_integer(Milliseconds) * 1000000,
    [time_case(Case, Nanoseconds, list_to_integer(Scale))
     || Case <- Module:cases(), re:run([Family, $/, element(1, Case)], Pattern) =/= nomatch],
    ok.

time_case({Name, Make, Run}, Nanoseconds, Scale) ->
    time_case({Name, Make, Run, #{}}, Nanoseconds, Scale);
time_case({Name, Make, Run, Options}, Nanoseconds, Scale) ->
    Large = Scale * maps:get(large, Options, ?LARGE),
    Digest = maps:get(digest, Options, fun(Result) -> Result end),
    Measure = fun(Size, WarmUpRuns) ->
        Input = Make(Size),
        garbage_collect(),
        Hash = erlang:phash2(Digest(Run(Input))),
        elapsed(WarmUpRuns, Run, Input),
        {best_time(Run, Input, Nanoseconds), Hash}
    end,
    [begin
         {Time, Hash} = in_new_process(fun() -> Measure(Size, WarmUpRuns) end),
         io:format("~s\t~b\t~.1f\t~b~n", [Name, Size, Time, Hash])
     end
     || {Size, WarmUpRuns} <- [{?SMALL, ?WARM_UP_RUNS}, {Large div 10, 0}, {Large, 0}]].

%% The case's tables and linked processes end with it.
in_new_process(Fun) ->
    {Pid, Monitor} = spawn_monitor(fun() -> exit({shutdown, Fun()}) end),
    receive
        {'DOWN', Monitor, process, Pid, {shutdown, Result}} -> Result;
        {'DOWN', Monitor, process, Pid, Reason} -> error(Reason)
    end.

%% The best of several short repeats, since a busy machine only ever adds time.
best_time(Run, Input, Nanoseconds) ->
    Runs = runs_to_fill(1, Run, Input, Nanoseconds),
    lists:min([elapsed(Runs, Run, Input) || _ <- lists:seq(1, ?REPEATS)]) / Runs.

runs_to_fill(Runs, Run, Input, Nanoseconds) ->
    Enough = Nanoseconds div 4,
    case elapsed(Runs, Run, Input) >= Enough andalso elapsed(Runs, Run, Input) of
        Time when is_integer(Time), Time >= Enough -> ceil(Runs * Nanoseconds / Time);
        _ -> runs_to_fill(2 * Runs, Run, Input, Nanoseconds)
    end.

elapsed(Runs, Run, Input) ->
    [Same, Unequal] = opaque([Input, '$no_result']),
    Start = erlang:monotonic_time(nanosecond),
    repeat(Runs, Run, Input, Same, Unequal),
    erlang:monotonic_time(nanosecond) - Start.

%% No compiler can tell that the two inputs are one, or that no result is equal to the last argument.
repeat(0, _Run, _Input, _Other, _Unequal) ->
    ok;
repeat(Runs, Run, Input, Other, Unequal) ->
    case Run(Input) of
        Unequal -> error(Unequal);
        _ -> repeat(Runs - 1, Run, Other, Input, Unequal)
    end.

opaque(Term) ->
    put(?MODULE, Term),
    erase(?MODULE).
