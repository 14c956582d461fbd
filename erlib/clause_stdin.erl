%% The reader of standard input. `user` starts it at the first request for input, and passes those on in order.
%% It reads only when it has nothing left, so input that comes faster than it is used waits outside.
-module(clause_stdin).
-export([start_link/0]).

-type encoding() :: unicode | latin1.

-record(input, {user :: pid(),
                port :: port() | closed,
                encoding = unicode :: encoding(),
                %% Once input has proved not to be UTF-8 it is Latin-1, though `user` may not have heard yet.
                is_utf8 = true :: boolean(),
                %% What a get_until function left over, which comes before the bytes.
                unread = [] :: string(),
                bytes = <<>> :: binary()}).

-spec start_link() -> pid().
start_link() ->
    User = self(),
    spawn_link(fun() ->
                       register(?MODULE, self()),
                       process_flag(trap_exit, true),
                       serve(#input{user = User, port = open()})
               end).

-spec open() -> port() | closed.
open() ->
    try
        open_port({fd, 0, 1}, [in, binary, eof, clause_on_demand])
    catch
        error:ebadf -> closed
    end.

-spec serve(#input{}) -> no_return().
serve(#input{user = User} = Input) ->
    receive
        {read, From, Tag, Request, Encoding, Mode} ->
            {Reply, Rest} = handle(Request, Mode, with_encoding(Encoding, Input)),
            From ! {io_reply, Tag, Reply},
            serve(Rest);
        {'EXIT', User, Reason} ->
            exit(Reason)
    end.

-spec with_encoding(encoding(), #input{}) -> #input{}.
with_encoding(Encoding, #input{encoding = Old, is_utf8 = IsUtf8} = Input) when Encoding =:= Old; not IsUtf8 ->
    Input;
with_encoding(Encoding, Input) ->
    (as_bytes(Input))#input{encoding = Encoding}.

-spec handle(term(), list | binary, #input{}) -> {term(), #input{}}.
handle({get_line, Wanted, Prompt}, Mode, Input) ->
    prompt(Prompt, Input),
    {Line, Rest} = take_line(as_bytes(Input), []),
    answer(without_return(Line), Wanted, Mode, Rest);
handle({get_chars, Wanted, Prompt, Count}, Mode, Input) when is_integer(Count), Count >= 0 ->
    prompt(Prompt, Input),
    {Characters, Rest} = take_characters(Count, as_bytes(Input), []),
    answer(Characters, Wanted, Mode, Rest);
handle({get_until, Wanted, Prompt, Module, Function, Extra}, Mode, Input) ->
    case take_until({Module, Function, Extra}, Prompt, [], Input) of
        {Text, Rest} when is_list(Text), Mode =:= binary -> {as_binary(Text, Wanted), Rest};
        Other -> Other
    end;
handle({requests, Requests}, Mode, Input) when length(Requests) >= 0 ->
    lists:foldl(fun(_, {{error, _}, _} = Failure) -> Failure;
                   (Request, {_, Rest}) -> handle(Request, Mode, Rest)
                end, {ok, Input}, Requests);
handle(Request, _, Input) when element(1, Request) =:= get_chars; element(1, Request) =:= requests ->
    {{error, request}, Input};
handle(Request, _, #input{user = User} = Input) ->
    {io:request(User, Request), Input}.

-spec prompt(term(), #input{}) -> ok.
prompt(Empty, _) when Empty =:= ''; Empty =:= "" ->
    ok;
prompt(Prompt, #input{user = User}) ->
    _ = io:request(User, {put_chars, unicode, io_lib, format_prompt, [Prompt, unicode]}),
    ok.

%%% Taking bytes. `Earlier` is what was taken from earlier reads, the latest first.

-type taken() :: binary() | eof | {error, term()}.

-spec take_line(#input{}, [binary()]) -> {taken(), #input{}}.
take_line(#input{bytes = Bytes} = Input, Earlier) ->
    case clause_system:line_size(Bytes) of
        0 -> read_on(fun take_line/2, Input, [Bytes | Earlier]);
        Size -> take(Size, Input, Earlier)
    end.

-spec take_characters(non_neg_integer(), #input{}, [binary()]) -> {taken(), #input{}}.
take_characters(Count, #input{bytes = Bytes, encoding = Encoding} = Input, Earlier) ->
    case measure(Encoding, Bytes, Count) of
        {Size, 0} ->
            take(Size, Input, Earlier);
        {Size, Missing} ->
            <<Whole:Size/binary, Part/binary>> = Bytes,
            GoOn = fun(#input{bytes = New} = More, [_Part | Wholes]) ->
                           take_characters(Missing, More#input{bytes = join([New, Part])}, Wholes)
                   end,
            read_on(GoOn, Input, [Part, Whole | Earlier])
    end.

%% The bytes of up to Count whole characters, and how many characters short that is.
-spec measure(encoding(), binary(), non_neg_integer()) -> {non_neg_integer(), non_neg_integer()}.
measure(latin1, Bytes, Count) ->
    Size = min(Count, byte_size(Bytes)),
    {Size, Count - Size};
measure(unicode, Bytes, Count) ->
    {Rest, Missing} = skip_characters(Bytes, Count),
    {byte_size(Bytes) - byte_size(Rest), Missing}.

-spec skip_characters(binary(), non_neg_integer()) -> {binary(), non_neg_integer()}.
skip_characters(Rest, 0) ->
    {Rest, 0};
skip_characters(<<_/utf8, Rest/binary>>, Count) ->
    skip_characters(Rest, Count - 1);
skip_characters(<<_, Rest/binary>> = Bytes, Count) ->
    case unicode:characters_to_list(binary_part(Bytes, 0, min(4, byte_size(Bytes)))) of
        {incomplete, _, _} -> {Bytes, Count};
        _ -> skip_characters(Rest, Count - 1)
    end;
skip_characters(<<>>, Count) ->
    {<<>>, Count}.

-spec take(non_neg_integer(), #input{}, [binary()]) -> {binary(), #input{}}.
take(Size, #input{bytes = Bytes} = Input, Earlier) ->
    <<Last:Size/binary, Rest/binary>> = Bytes,
    {join([Last | Earlier]), Input#input{bytes = Rest}}.

-spec join([binary()]) -> binary().
join([Only]) -> Only;
join([Only, <<>>]) -> Only;
join(Reversed) -> iolist_to_binary(lists:reverse(Reversed)).

-spec read_on(fun((#input{}, [binary()]) -> {taken(), #input{}}), #input{}, [binary()]) -> {taken(), #input{}}.
read_on(GoOn, #input{port = Port} = Input, Earlier) ->
    case read(Port) of
        {data, Bytes} ->
            GoOn(Input#input{bytes = Bytes}, Earlier);
        End ->
            Left = Input#input{bytes = <<>>, port = if End =:= eof -> Port; true -> closed end},
            case join(Earlier) of
                <<>> -> {End, Left};
                Last -> {Last, Left}
            end
    end.

-spec read(port() | closed) -> {data, binary()} | eof | {error, term()}.
read(closed) ->
    {error, eio};
read(Port) ->
    ok = erlang:port_call(Port, read),
    receive
        {Port, Result} -> Result;
        {'EXIT', Port, Reason} -> {error, Reason}
    end.

-spec without_return(taken()) -> taken().
without_return(Line) when binary_part(Line, byte_size(Line), -2) =:= <<"\r\n">> ->
    <<(binary_part(Line, 0, byte_size(Line) - 2))/binary, "\n">>;
without_return(Line) ->
    Line.

%%% Characters.

%% The function gets a line at a time.
-spec take_until({module(), atom(), [term()]}, term(), term(), #input{}) -> {term(), #input{}}.
take_until({Module, Function, Extra} = Collector, Prompt, Continuation, Input) ->
    prompt(Prompt, Input),
    case next_text(Input) of
        {{error, _}, _} = Failure ->
            Failure;
        {Text, Rest} ->
            try apply(Module, Function, [Continuation, Text | Extra]) of
                {done, Result, eof} -> {Result, Rest};
                {done, Result, Unread} when is_list(Unread) -> {Result, Rest#input{unread = Unread}};
                {more, _} when Text =:= eof -> {eof, Rest};
                {more, Next} -> take_until(Collector, Prompt, Next, Rest);
                _ -> {{error, Function}, Rest}
            catch
                _:_ -> {{error, Function}, Rest}
            end
    end.

-spec next_text(#input{}) -> {string() | eof | {error, term()}, #input{}}.
next_text(#input{unread = []} = Input) ->
    {Line, Rest} = take_line(Input, []),
    answer(without_return(Line), unicode, list, Rest);
next_text(#input{unread = Unread} = Input) ->
    {Unread, Input#input{unread = []}}.

-spec as_bytes(#input{}) -> #input{}.
as_bytes(#input{unread = []} = Input) ->
    Input;
as_bytes(#input{unread = Unread, bytes = Bytes, encoding = Encoding} = Input) ->
    Input#input{unread = [], bytes = <<(unicode:characters_to_binary(Unread, unicode, Encoding))/binary, Bytes/binary>>}.

-spec as_binary(list(), encoding()) -> term().
as_binary(Text, Encoding) ->
    try unicode:characters_to_binary(Text, unicode, Encoding) of
        Binary when is_binary(Binary) -> Binary;
        _ -> Text
    catch
        error:badarg -> Text
    end.

-spec answer(taken(), encoding(), list | binary, #input{}) -> {term(), #input{}}.
answer(Bytes, _, _, Input) when not is_binary(Bytes) ->
    {Bytes, Input};
answer(Bytes, _, list, #input{encoding = latin1} = Input) ->
    {binary_to_list(Bytes), Input};
answer(Bytes, latin1, binary, #input{encoding = latin1} = Input) ->
    {Bytes, Input};
answer(Bytes, Wanted, Mode, #input{encoding = Encoding, user = User} = Input) ->
    case convert(Bytes, Encoding, Wanted, Mode) of
        invalid ->
            %% As on OTP. Output changes too, so a filter passes the bytes on as they came.
            ok = io:setopts(User, [{encoding, latin1}]),
            answer(Bytes, Wanted, Mode, Input#input{encoding = latin1, is_utf8 = false});
        Converted ->
            {Converted, Input}
    end.

-spec convert(binary(), encoding(), encoding(), list | binary) -> binary() | string() | invalid | {error, term()}.
convert(Bytes, Encoding, unicode, Mode) ->
    Converted = case Mode of
                    list -> unicode:characters_to_list(Bytes, Encoding);
                    binary -> unicode:characters_to_binary(Bytes, Encoding)
                end,
    if is_tuple(Converted) -> invalid; true -> Converted end;
convert(Bytes, unicode, latin1, Mode) ->
    case unicode:bin_is_7bit(Bytes) orelse unicode:characters_to_binary(Bytes, unicode, latin1) of
        true -> in_mode(Bytes, Mode);
        Latin1 when is_binary(Latin1) -> in_mode(Latin1, Mode);
        _ ->
            case convert(Bytes, unicode, unicode, binary) of
                invalid -> invalid;
                _ -> {error, {no_translation, unicode, latin1}}
            end
    end.

-spec in_mode(binary(), list | binary) -> binary() | [byte()].
in_mode(Bytes, binary) -> Bytes;
in_mode(Bytes, list) -> binary_to_list(Bytes).
