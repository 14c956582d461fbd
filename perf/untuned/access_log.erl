%% Parses a web server's log from a binary, and totals the traffic by path, status and hour.
-module(access_log).
-export([sizes/0, run/1]).

sizes() -> #{small => 8000, large => 200000}.

run(N) ->
    Log = << <<(line(I))/binary, $\n>> || I <- lists:seq(1, 1000) >>,
    Totals = lists:foldl(fun(_, Acc) -> summarise(Log, Acc) end, #{}, lists:seq(1, N div 1000)),
    erlang:phash2(lists:sort(maps:to_list(Totals))).

summarise(Log, Totals) ->
    Lines = binary:split(Log, <<"\n">>, [global, trim]),
    lists:foldl(fun(Line, Acc) -> count(parse(Line), Acc) end, Totals, Lines).

count(#{method := Method, path := Path, status := Status, hour := Hour, bytes := Bytes,
        address := [_, _, Subnet, _], parameters := Parameters}, Totals) ->
    Amounts = [{{Method, Path}, Bytes}, {{status, Status}, 1}, {{hour, Hour}, 1},
               {{subnet, Subnet}, length(Parameters)}],
    lists:foldl(fun({Key, N}, Acc) -> maps:update_with(Key, fun(Old) -> Old + N end, N, Acc) end,
                Totals, Amounts).

parse(Line) ->
    [Address, <<"[", Hour:2/binary, ":", _:5/binary, "] \"", Quoted/binary>>] =
        binary:split(Line, <<" ">>),
    {Request, <<" ", Status:3/binary, " ", Bytes/binary>>} = until_quote(Quoted, <<>>),
    {Method, Target} = method(Request),
    [Path | Query] = binary:split(Target, [<<"?">>, <<"&">>], [global]),
    #{address => [binary_to_integer(Part) || Part <- binary:split(Address, <<".">>, [global])],
      hour => binary_to_integer(Hour),
      method => Method,
      path => Path,
      parameters => [list_to_tuple(binary:split(Pair, <<"=">>)) || Pair <- Query],
      status => binary_to_integer(Status),
      bytes => bytes(Bytes)}.

until_quote(<<$", Rest/binary>>, Acc) -> {Acc, Rest};
until_quote(<<$\\, C, Rest/binary>>, Acc) -> until_quote(Rest, <<Acc/binary, C>>);
until_quote(<<C, Rest/binary>>, Acc) -> until_quote(Rest, <<Acc/binary, C>>).

method(<<"GET ", Target/binary>>) -> {get, Target};
method(<<"POST ", Target/binary>>) -> {post, Target};
method(<<"DELETE ", Target/binary>>) -> {delete, Target}.

bytes(<<"-">>) -> 0;
bytes(Digits) -> binary_to_integer(Digits).

line(I) ->
    Method = element(I rem 4 + 1, {"GET", "POST", "GET", "DELETE"}),
    Outcome = case I rem 9 of
                  0 -> "304 -";
                  _ -> "200 " ++ integer_to_list(I * 37 rem 9000)
              end,
    iolist_to_binary(
      io_lib:format("10.0.~b.~b [~2..0b:~2..0b:00] \"~s /api/items/~b?page=~b&q=\\\"a\\\"\" ~s",
                    [I rem 16, I rem 251, I rem 24, I rem 60, Method, I rem 53, I, Outcome])).
