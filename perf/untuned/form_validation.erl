%% Checks submitted forms against a schema. Many are wrong, and are rejected by exceptions.
-module(form_validation).
-export([sizes/0, run/1]).

sizes() -> #{small => 30, large => 800}.

run(Rounds) ->
    Forms = [form(I) || I <- lists:seq(1, 1000)],
    Count = fun(Form, Counts) ->
                    maps:update_with(submit(Form), fun(N) -> N + 1 end, 1, Counts)
            end,
    Counts = lists:foldl(fun(_, Acc) -> lists:foldl(Count, Acc, Forms) end, #{}, lists:seq(1, Rounds)),
    {maps:get(accepted, Counts), erlang:phash2(Counts)}.

submit(Form) ->
    try
        #{age := Age, plan := Plan} = validate(Form, schema()),
        true = Age >= 18 orelse Plan =:= free,
        accepted
    catch
        throw:{invalid, Path, Reason} -> {Path, Reason};
        error:{badmatch, false} -> too_young
    end.

schema() ->
    [{email, email}, {age, {integer, 0, 120}}, {plan, {one_of, [free, team]}}, {start, date},
     {address, {form, [{floor, {integer, 0, 50}}, {latitude, number}]}}].

validate(Form, Schema) -> maps:from_list([{Key, field(Key, Type, Form)} || {Key, Type} <- Schema]).

field(Key, Type, Form) ->
    try
        convert(Type, maps:get(Key, Form))
    catch
        throw:{invalid, Path, Reason} -> throw({invalid, [Key | Path], Reason});
        error:{badkey, _} -> throw({invalid, [Key], missing});
        error:_ -> throw({invalid, [Key], malformed})
    end.

convert(email, Text) ->
    [User, Domain] = binary:split(Text, <<"@">>),
    {User, Domain};
convert({integer, Low, High}, Text) ->
    N = binary_to_integer(Text),
    require(N >= Low andalso N =< High, out_of_range, N);
convert(number, Text) ->
    try binary_to_float(Text) catch error:badarg -> binary_to_integer(Text) end;
convert({one_of, Choices}, Text) ->
    Choice = binary_to_existing_atom(Text),
    require(lists:member(Choice, Choices), unknown_choice, Choice);
convert(date, <<Year:4/binary, "-", Month:2/binary, "-", Day:2/binary>>) ->
    Date = {binary_to_integer(Year), binary_to_integer(Month), binary_to_integer(Day)},
    require(calendar:valid_date(Date), no_such_day, Date);
convert({form, Schema}, Form) ->
    validate(Form, Schema).

require(true, _, Value) -> Value;
require(false, Reason, _) -> throw({invalid, [], Reason}).

form(I) ->
    Address = #{floor => integer_to_binary(I rem 57),
                latitude => unless(I, 2, <<"51">>, <<"48.85">>)},
    #{email => unless(I, 13, <<"nobody">>, <<"user", (integer_to_binary(I))/binary, "@example.org">>),
      age => unless(I, 11, <<"forty">>, integer_to_binary(I rem 130)),
      plan => unless(I, 17, <<"gold plated">>, unless(I, 3, <<"free">>, <<"team">>)),
      start => unless(I, 19, <<"soon">>, unless(I, 7, <<"2025-02-30">>, <<"2025-03-14">>)),
      address => unless(I, 23, #{}, Address)}.

unless(I, Period, Rare, _) when I rem Period =:= 0 -> Rare;
unless(_, _, _, Usual) -> Usual.
