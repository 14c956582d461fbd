%% oracle: none
%% A full atom table is an error for the caller, where OTP would stop the whole system.
-module(atom_limit).
-export([main/1]).

main(_) ->
    %% Loads all that is needed later, since a module brings atoms of its own.
    Before = attempts(<<"made before">>),
    io:format("~p~n", [Before]),
    Reason = fill(0),
    After = attempts(<<"made after">>),
    io:format("~p~n~p~n~p~n", [Reason, After, attempts(<<"made before">>) =:= Before]).

fill(Count) ->
    try list_to_atom(integer_to_list(Count)) of
        _ -> fill(Count + 1)
    catch
        error:Reason -> {Reason, Count > 1000000}
    end.

attempts(Name) ->
    [try Make() catch error:Reason -> Reason end
     || Make <- [fun() -> list_to_atom(binary_to_list(Name)) end,
                 fun() -> binary_to_atom(Name) end,
                 fun() -> binary_to_atom(Name, latin1) end,
                 fun() -> binary_to_term(<<131, 119, (byte_size(Name)), Name/binary>>) end,
                 fun() -> binary_to_term(<<131, 100, (byte_size(Name)):16, Name/binary>>) end]].
