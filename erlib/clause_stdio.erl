%% The I/O servers `user` and `standard_error`. They write, and keep the options. Requests for input go on to
%% clause_stdin, so that a process which waits for a line holds up nobody's output.
-module(clause_stdio).
-export([run/1]).

-record(device, {descriptor :: 1 | 2,
                 encoding = unicode :: unicode | latin1,
                 mode = list :: list | binary,
                 reader = none :: pid() | none}).

%% Makes the caller the server of a descriptor. The runtime starts one for each.
-spec run(1 | 2) -> no_return().
run(Descriptor) ->
    serve(#device{descriptor = Descriptor}).

-spec serve(#device{}) -> no_return().
serve(Device) ->
    receive
        {io_request, From, Tag, Request} when is_pid(From) ->
            case Device#device.descriptor =:= 1 andalso is_input(Request) of
                true ->
                    #device{reader = Reader, encoding = Encoding, mode = Mode} = Changed = with_reader(Device),
                    Reader ! {read, From, Tag, Request, Encoding, Mode},
                    serve(Changed);
                false ->
                    {Reply, Changed} = handle(Request, Device),
                    From ! {io_reply, Tag, Reply},
                    serve(Changed)
            end;
        _ ->
            serve(Device)
    end.

-spec is_input(term()) -> boolean().
is_input({put_chars, _, _}) -> false;
is_input({requests, [First | Rest]}) -> is_input(First) orelse is_input({requests, Rest});
is_input({get_line, _, _}) -> true;
is_input({get_chars, _, _, _}) -> true;
is_input({get_until, _, _, _, _, _}) -> true;
is_input(_) -> false.

-spec with_reader(#device{}) -> #device{}.
with_reader(#device{reader = none} = Device) ->
    Device#device{reader = clause_stdin:start_link()};
with_reader(Device) ->
    Device.

-spec handle(term(), #device{}) -> {term(), #device{}}.
handle({put_chars, Encoding, Characters}, Device) ->
    {write(Characters, Encoding, Device), Device};
handle({put_chars, Encoding, Module, Function, Arguments}, Device) ->
    try apply(Module, Function, Arguments) of
        Characters -> {write(Characters, Encoding, Device), Device}
    catch
        _:_ -> {{error, Function}, Device}
    end;
handle({requests, Requests}, Device) ->
    handle_all(Requests, {ok, Device});
handle({setopts, Options}, Device) ->
    case set_options(Options, Device) of
        error -> {{error, enotsup}, Device};
        Changed -> {ok, Changed}
    end;
handle(getopts, Device) ->
    {options(Device), Device};
handle({get_geometry, Dimension}, Device) ->
    {geometry(Dimension, clause_system:terminal_size(Device#device.descriptor)), Device};
handle({get_password, _}, Device) ->
    {{error, enotsup}, Device};
handle(Request, #device{descriptor = 2} = Device) ->
    {{error, {request, Request}}, Device};
handle(_, Device) ->
    {{error, request}, Device}.

-spec handle_all([term()], {term(), #device{}}) -> {term(), #device{}}.
handle_all(_, {{error, _}, _} = Failure) -> Failure;
handle_all([Request | Rest], {_, Device}) -> handle_all(Rest, handle(Request, Device));
handle_all(_, Last) -> Last.

-spec geometry(term(), {non_neg_integer(), non_neg_integer()} | false) -> pos_integer() | {error, enotsup}.
geometry(columns, {Columns, _}) when Columns > 0 -> Columns;
geometry(rows, {_, Rows}) when Rows > 0 -> Rows;
geometry(_, _) -> {error, enotsup}.

-spec options(#device{}) -> [{atom(), term()}].
options(#device{descriptor = 1, encoding = Encoding, mode = Mode}) ->
    [{expand_fun, false}, {echo, false}, {line_history, false}, {log, none}, {binary, Mode =:= binary},
     {encoding, Encoding}, {terminal, is_terminal(1)}, {stdout, is_terminal(1)}, {stderr, is_terminal(2)},
     {stdin, is_terminal(0)}];
options(#device{encoding = Encoding}) ->
    [{encoding, Encoding}, {onlcr, false}, {log, none}, {terminal, is_terminal(2)}].

-spec is_terminal(0..2) -> boolean().
is_terminal(Descriptor) ->
    clause_system:terminal_size(Descriptor) =/= false.

-spec set_options(term(), #device{}) -> #device{} | error.
set_options([], Device) ->
    Device;
set_options([{encoding, Encoding} | Rest], Device) when Encoding =:= unicode; Encoding =:= utf8 ->
    set_options(Rest, Device#device{encoding = unicode});
set_options([{encoding, latin1} | Rest], Device) ->
    set_options(Rest, Device#device{encoding = latin1});
set_options([Short | Rest], Device) when Short =:= unicode; Short =:= latin1 ->
    set_options([{encoding, Short} | Rest], Device);
set_options([Mode | Rest], #device{descriptor = 1} = Device) when Mode =:= binary; Mode =:= list ->
    set_options(Rest, Device#device{mode = Mode});
set_options([{binary, true} | Rest], Device) ->
    set_options([binary | Rest], Device);
set_options([{binary, false} | Rest], Device) ->
    set_options([list | Rest], Device);
%% These two are for a line editor, which only a shell has.
set_options([{Name, _} | Rest], #device{descriptor = 1} = Device) when Name =:= expand_fun; Name =:= line_history ->
    set_options(Rest, Device);
%% What cannot be changed may be set to what it is.
set_options([Option | Rest], Device) ->
    case lists:member(Option, options(Device)) of
        true -> set_options(Rest, Device);
        false -> error
    end;
set_options(_, _) ->
    error.

-spec write(term(), unicode | latin1, #device{}) -> ok | {error, term()}.
write(Bytes, latin1, #device{encoding = latin1, descriptor = Descriptor}) when is_binary(Bytes) ->
    clause_system:write(Descriptor, Bytes);
write(Characters, Encoding, #device{descriptor = Descriptor} = Device) ->
    try unicode:characters_to_binary(Characters, Encoding) of
        Utf8 when is_binary(Utf8) -> clause_system:write(Descriptor, encode(Utf8, Device#device.encoding));
        _ -> {error, {put_chars, Encoding, Characters}}
    catch
        error:badarg -> {error, {put_chars, Encoding, Characters}}
    end.

%% What Latin-1 lacks is written as an escape.
-spec encode(binary(), unicode | latin1) -> binary().
encode(Utf8, unicode) ->
    Utf8;
encode(Utf8, latin1) ->
    case unicode:bin_is_7bit(Utf8) of
        true -> Utf8;
        false -> << <<(latin1(Character))/binary>> || <<Character/utf8>> <= Utf8 >>
    end.

-spec latin1(char()) -> binary().
latin1(Character) when Character < 256 -> <<Character>>;
latin1(Character) -> <<"\\x{", (integer_to_binary(Character, 16))/binary, "}">>.
