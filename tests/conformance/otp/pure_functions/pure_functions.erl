%% timeout: 120
%% Calls every pure function of erlang, binary, maps, lists, math, unicode and re with seeded arguments,
%% good and bad, and prints a digest of each function's results, error reasons and explanations.
%%
%% To find a difference, run this on both systems with the arguments `verbose [CALLS [MODULE [FUNCTION]]]`,
%% which print each call, and compare the outputs.
-module(pure_functions).
-export([main/1]).

-define(MODULES, [erlang, binary, maps, lists, math, unicode, re]).
-define(CALLS, 100).

main([]) ->
    [check(Function, ?CALLS, false) || Function <- functions()];
main(["verbose"]) ->
    main(["verbose", integer_to_list(?CALLS)]);
main(["verbose", Calls | Only]) ->
    Prefix = [list_to_atom(Name) || Name <- Only],
    [check(Function, list_to_integer(Calls), true)
     || Function <- functions(), lists:prefix(Prefix, tuple_to_list(Function))].

functions() ->
    [{M, F, A} || M <- ?MODULES, {F, A} <- lists:sort(M:module_info(exports)),
                  not pure_signatures:is_left_out(M, F, A)].

check({M, F, A} = Function, Calls, Verbose) ->
    pure_arguments:seed(erlang:phash2(Function)),
    Kinds = pure_signatures:kinds(M, F, A),
    A = length(Kinds),
    Outcomes = [call(M, F, arguments(M, F, Kinds), Verbose) || _ <- lists:seq(1, Calls)],
    Successes = length([ok || {returned, _} <- Outcomes]),
    Successes > 0 orelse error({never_succeeds, Function}),
    io:format("~w:~w/~w ~w ~.36b~n", [M, F, A, Successes, erlang:phash2(Outcomes, 1 bsl 32)]).

arguments(M, F, Kinds) ->
    Arguments = pure_arguments:for(Kinds),
    case is_too_costly(M, F, Arguments) orelse misleads_otp(F, Arguments) of
        true -> arguments(M, F, Kinds);
        false -> Arguments
    end.

%% These make a result as large as an argument says.
is_too_costly(M, F, Arguments) when {M, F} =:= {lists, seq}; {M, F} =:= {lists, duplicate};
                                    {M, F} =:= {binary, copy}; {M, F} =:= {erlang, 'bsl'};
                                    {M, F} =:= {erlang, 'bsr'} ->
    Sizes = if M =:= erlang -> tl(Arguments); true -> Arguments end,
    lists:any(fun(Size) -> is_integer(Size) andalso abs(Size) > 300 end, Sizes);
is_too_costly(erlang, make_tuple, [Size | _]) ->
    is_integer(Size, 300, 1 bsl 24);
is_too_costly(_, _, _) ->
    false.

%% OTP 29.0 ignores what follows a NUL, or a long run of digits; and it compacts 2.0e18 to "2".
misleads_otp(list_to_integer, [Text | _]) when length(Text) > 12 ->
    not is_integer(lists:last(Text), 1, 255);
misleads_otp(F, [[_ | _] = Text]) when F =:= list_to_float orelse F =:= list_to_pid orelse
                                       F =:= list_to_port orelse F =:= list_to_ref, length(Text) > 0 ->
    lists:last(Text) =:= 0;
misleads_otp(F, [_, Options]) when F =:= float_to_list orelse F =:= float_to_binary, length(Options) > 1 ->
    lists:member(compact, Options) andalso lists:member({decimals, 0}, Options);
misleads_otp(_, _) ->
    false.

call(M, F, Arguments, Verbose) ->
    make_atoms(F, Arguments),
    Outcome = try apply(M, F, Arguments) of
                  Result -> {returned, portable(observe(M, F, Arguments, Result))}
              catch
                  Class:Reason:Trace ->
                      {Class, portable(Reason), is_explained(M, F, Arguments) andalso explanation(Reason, Trace)}
              end,
    Verbose andalso io:format("  ~w:~w ~w -> ~0p~n", [M, F, shown(F, Arguments), Outcome]),
    Outcome.

shown(F, [Context | Rest]) when F =:= md5_final orelse F =:= md5_update, bit_size(Context) > 640 ->
    [context | portable(Rest)];
shown(_, Arguments) ->
    portable(Arguments).

%% OTP hands these calls on to functions that lose the explanation. Clause keeps it.
is_explained(erlang, iolist_to_iovec, _) ->
    false;
is_explained(re, F, Arguments) when F =:= compile; F =:= run ->
    not lists:any(fun is_handed_on/1, portable(Arguments));
is_explained(_, _, _) ->
    true.

is_handed_on([Option | Rest]) -> Option =:= unicode orelse Option =:= global orelse is_handed_on(Rest);
is_handed_on({re_pattern, _, Unicode}) -> Unicode =:= 1;
is_handed_on(_) -> false.

%% Which atoms exist differs between systems, so all but the absent one are made first.
make_atoms(_, [Name | _]) when Name =:= "no such atom"; Name =:= <<"no such atom">> -> ok;
make_atoms(list_to_existing_atom, Arguments) -> attempt(list_to_atom, Arguments);
make_atoms(binary_to_existing_atom, Arguments) -> attempt(binary_to_atom, Arguments);
make_atoms(binary_to_term, [Binary, _]) -> attempt(binary_to_term, [Binary]);
make_atoms(_, _) -> ok.

attempt(F, Arguments) ->
    try apply(erlang, F, Arguments) catch error:_ -> ok end.

%% What is promised of a result that is opaque, or in no defined order.
observe(maps, F, _, List) when F =:= keys; F =:= values; F =:= to_list -> exactly_sorted(List);
observe(maps, iterator, [_], Iterator) -> exactly_sorted(maps:to_list(Iterator));
observe(maps, iterator, [_, _], Iterator) -> maps:to_list(Iterator);
observe(maps, next, _, {Key, Value, Rest}) -> {Key, Value, attempt(apply, [maps, to_list, [Rest]])};
observe(binary, compile_pattern, _, Pattern) -> binary:matches(<<"abcabba, c">>, Pattern);
observe(binary, referenced_byte_size, [Binary], Size) -> Size >= byte_size(Binary);
observe(erlang, md5_init, _, Context) -> erlang:md5_final(Context);
observe(erlang, md5_update, _, Context) -> erlang:md5_final(Context);
observe(erlang, external_size, Arguments, Size) -> Size >= byte_size(apply(erlang, term_to_binary, Arguments));
observe(erlang, term_to_binary, [_, _], Binary) ->
    case binary:at(Binary, 1) =:= $P of
        true -> binary_to_term(Binary);
        false -> Binary
    end;
observe(erlang, term_to_iovec, Arguments, Vector) ->
    observe(erlang, term_to_binary, Arguments, iolist_to_binary(Vector));
observe(erlang, iolist_to_iovec, _, Vector) -> iolist_to_binary(Vector);
observe(re, compile, _, {ok, {re_exported_pattern, _, _, _, _}}) -> exported;
observe(re, compile, _, {error, {_Message, _Position}}) -> refused;
observe(re, run, _, {error, {compile, _}}) -> refused;
observe(re, version, _, Version) -> is_binary(Version);
observe(_, _, _, Result) -> Result.

exactly_sorted(List) ->
    [Element || {_, Element} <- lists:sort([{term_to_binary(portable(E)), E} || E <- List])].

%% The same term on every system, whatever its maps' order and its handles' numbers.
portable({re_pattern, Groups, Unicode, _, _}) -> {re_pattern, Groups, Unicode};
portable({Algorithm, _}) when Algorithm =:= bm; Algorithm =:= ac -> pattern;
portable({re_exported_pattern, _, _, _, _}) -> exported;
portable([Head | Tail]) -> [portable(Head) | portable(Tail)];
portable(Tuple) when is_tuple(Tuple) -> list_to_tuple(portable(tuple_to_list(Tuple)));
portable(Map) when is_map(Map) -> {'#', portable(maps:to_list(maps:iterator(Map, ordered)))};
portable(Zero) when Zero =:= -0.0 -> minus_zero;
portable(Handle) when is_pid(Handle); is_port(Handle); is_reference(Handle); is_function(Handle) ->
    {handle, term_to_binary(Handle)};
portable(Other) -> Other.

%% The frame's function and the lines that erl_error would print for it.
explanation(Reason, [{M, F, _, Location} | _] = Trace) ->
    case lists:keyfind(error_info, 1, Location) of
        {error_info, #{module := Explainer} = Info} ->
            try Explainer:(maps:get(function, Info, format_error))(Reason, Trace) of
                Faults ->
                    {M, F, [{Key, unicode:characters_to_binary(Text)}
                            || Key := Text <- maps:iterator(Faults, ordered)]}
            catch
                error:_ -> {M, F, inexplicable}
            end;
        false ->
            unexplained
    end.
