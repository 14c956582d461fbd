%% The `receive` of erl_eval. OTP's own is BEAM assembly.
-module(prim_eval).
-export(['receive'/2]).

%% Takes the first message for which Select gives anything but nomatch, and gives that.
-spec 'receive'(fun((term()) -> nomatch | Result), timeout()) -> Result | timeout.
'receive'(Select, Timeout) ->
    case [Select(Message) || Message <- clause_system:peek_message()] of
        [nomatch] ->
            [] = clause_system:skip_message(),
            'receive'(Select, Timeout);
        [Result] ->
            [] = clause_system:take_message(),
            Result;
        [] ->
            case clause_system:wait_for_message(Timeout) of
                true -> 'receive'(Select, Timeout);
                false -> timeout
            end
    end.
