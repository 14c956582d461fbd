%% The I/O servers of standard output and standard error. They answer the output half of the I/O protocol.
-module(clause_stdio).
-export([run/1]).

-record(device, {stream :: stdout | stderr,
                 encoding = unicode :: unicode | latin1,
                 binary = false :: boolean()}).

%% Makes the caller the server of a stream. The runtime starts one for each.
-spec run(stdout | stderr) -> no_return().
run(Stream) ->
    serve(#device{stream = Stream}).

-spec serve(#device{}) -> no_return().
serve(Device) ->
    receive
        {io_request, From, Tag, Request} when is_pid(From) ->
            {Reply, Changed} = handle(Request, Device),
            From ! {io_reply, Tag, Reply},
            serve(Changed);
        _ ->
            serve(Device)
    end.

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
handle(getopts, #device{encoding = Encoding, binary = Binary} = Device) ->
    {[{binary, Binary}, {encoding, Encoding}], Device};
handle(Request, Device) when element(1, Request) =:= get_chars; element(1, Request) =:= get_line;
                             element(1, Request) =:= get_until; element(1, Request) =:= get_geometry ->
    {{error, enotsup}, Device};
handle(_, Device) ->
    {{error, request}, Device}.

-spec handle_all([term()], {term(), #device{}}) -> {term(), #device{}}.
handle_all(_, {{error, _}, _} = Failure) -> Failure;
handle_all([Request | Rest], {_, Device}) -> handle_all(Rest, handle(Request, Device));
handle_all(_, Last) -> Last.

-spec set_options(term(), #device{}) -> #device{} | error.
set_options([], Device) ->
    Device;
set_options([{encoding, Encoding} | Rest], Device) when Encoding =:= unicode; Encoding =:= utf8 ->
    set_options(Rest, Device#device{encoding = unicode});
set_options([{encoding, latin1} | Rest], Device) ->
    set_options(Rest, Device#device{encoding = latin1});
set_options([{binary, Binary} | Rest], Device) when is_boolean(Binary) ->
    set_options(Rest, Device#device{binary = Binary});
set_options([Short | Rest], Device) when Short =:= binary; Short =:= list ->
    set_options([{binary, Short =:= binary} | Rest], Device);
set_options([Short | Rest], Device) when Short =:= unicode; Short =:= latin1 ->
    set_options([{encoding, Short} | Rest], Device);
set_options(_, _) ->
    error.

-spec write(term(), unicode | latin1, #device{}) -> ok | {error, term()}.
write(Characters, Encoding, #device{stream = Stream} = Device) ->
    try unicode:characters_to_binary(Characters, Encoding) of
        Utf8 when is_binary(Utf8) ->
            case clause_system:write(Stream, encode(Utf8, Device#device.encoding)) of
                ok -> ok;
                error -> {error, terminated}
            end;
        _ ->
            {error, {put_chars, Encoding, Characters}}
    catch
        error:badarg -> {error, {put_chars, Encoding, Characters}}
    end.

%% What Latin-1 lacks is written as an escape.
-spec encode(binary(), unicode | latin1) -> binary().
encode(Utf8, unicode) ->
    Utf8;
encode(Utf8, latin1) ->
    << <<(latin1(Character))/binary>> || <<Character/utf8>> <= Utf8 >>.

-spec latin1(char()) -> binary().
latin1(Character) when Character < 256 -> <<Character>>;
latin1(Character) -> <<"\\x{", (integer_to_binary(Character, 16))/binary, "}">>.
