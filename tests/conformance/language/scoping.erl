%% Which bindings a fun, a comprehension and the parts of one expression see.
-module(scoping).
-export([main/1, id/1]).
-compile([nowarn_shadow_vars, nowarn_unused_vars]).

-record(pair, {left, right}).

main(_) ->
    t(fun_beside_a_binding, fun() -> {X = 1, (fun() -> X = 2 end)()} end),
    t(in_a_list, fun() -> [X = 1 | (fun() -> X = 2 end)()] end),
    t(in_arguments, fun() -> max(X = 1, (fun() -> X = 2 end)()) end),
    t(in_operands, fun() -> (X = 1) + (fun() -> X = 2 end)() end),
    t(in_fields, fun() -> #pair{left = (X = 1), right = (fun() -> X = 2 end)()} end),
    t(comprehension_beside_a_binding, fun() -> {X = 1, [X = 2 || _ <- [a]]} end),
    t(outer_binding_is_seen, fun() -> X = ?MODULE:id(1), {Y = 1, (fun() -> X = 2 end)()} end),
    t(siblings_must_agree, fun() -> [X = ?MODULE:id(1) | X = ?MODULE:id(2)] end),
    t(matched_again_then_captured, fun() -> {X = ?MODULE:id(1), begin X = 1, (fun() -> X end)() end} end),
    t(matched_in_every_branch, fun() ->
        {X = ?MODULE:id(1),
         begin
             case ?MODULE:id({b, 1}) of {a, X} -> a; {b, X} -> b end,
             [X || _ <- [a]]
         end}
    end),
    t(seen_after_the_expression, fun() -> {X = ?MODULE:id(1), a}, (fun() -> X = 2 end)() end),
    t(try_body_is_a_sequence, fun() -> try X = ?MODULE:id(1), (fun() -> X end)() after ok end end),
    t(source_keeps_its_bindings, fun() -> [Y = X || X <- (Y = ?MODULE:id([1, 2]))] end),
    t(zipped_source_too, fun() -> [Y = 5 || _ <- (Y = ?MODULE:id([1])) && _ <- [a]] end),
    t(size_sees_outer_then_earlier, fun() ->
        N = ?MODULE:id(8),
        (fun(<<N:N, Rest:N>>) -> {N, Rest} end)(?MODULE:id(<<4, 3:4>>))
    end),
    t(key_sees_outer, fun() ->
        K = ?MODULE:id(a),
        (fun(K, #{K := V}) -> {K, V} end)(b, #{a => 1, b => 2})
    end),
    t(record_name_in_a_variable, fun() ->
        Name = pair,
        {is_record(?MODULE:id({pair}), pair), is_record(?MODULE:id({pair}), Name)}
    end).

id(X) -> X.

t(Label, Fun) ->
    Result = try Fun() catch Class:Reason -> {caught, Class, Reason} end,
    io:format("~s: ~0kp~n", [Label, Result]).
