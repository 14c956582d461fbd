%% What OTP's gen_tcp, gen_udp and inet ask of the socket drivers. The drivers do the work, and this module the
%% waiting: see drivers/socket/socket.h.
-module(prim_inet).
-export([open/3, open/4, fdopen/4, fdopen/5, bind/3, listen/1, listen/2, connect/3, connect/4, close/1, shutdown/2,
         accept/1, accept/2, accept/3, async_accept/2, send/2, send/3, sendto/4,
         recv/2, recv/3, async_recv/3, recvfrom/2, recvfrom/3, unrecv/2,
         setopt/3, setopts/2, getopt/2, getopts/2, is_sockopt_val/2, getstat/2, getstatus/1, gettype/1, getfd/1,
         peername/1, peernames/1, sockname/1, socknames/1,
         gethostname/1, getservbyname/3, getservbyport/3, getifaddrs/1, getiflist/1, ifget/3,
         '$handle_undefined_function'/2]).

%% Closing stops waiting for a peer that has taken nothing for this long.
-define(STALL_MILLISECONDS, 5000).

-type outcome() :: clause_socket:outcome().
-type result(Value) :: clause_socket:result(Value).
%% A negative time is no limit.
-type time() :: integer() | infinity.

%%% Opening and closing

-spec open(tcp | mptcp | udp | sctp, clause_socket:family(), atom()) -> result(port()).
open(Protocol, Family, _Type) ->
    clause_socket:open(Protocol, Family).

%% The only option that comes this way is `netns`.
-spec open(tcp | mptcp | udp | sctp, clause_socket:family(), atom(), list()) -> result(port()).
open(Protocol, Family, _Type, []) -> clause_socket:open(Protocol, Family);
open(_, _, _, [_ | _]) -> error({unsupported_builtin, {?MODULE, open, 4}}).

-spec fdopen(tcp | udp, clause_socket:family(), atom(), integer()) -> result(port()).
fdopen(Protocol, Family, _Type, Descriptor) ->
    clause_socket:adopt(Protocol, Family, Descriptor).

-spec fdopen(tcp | udp, clause_socket:family(), atom(), integer(), boolean()) -> result(port()).
fdopen(Protocol, Family, Type, Descriptor, _IsBound) ->
    fdopen(Protocol, Family, Type, Descriptor).

-spec bind(port(), term(), term()) -> result(inet:port_number()).
bind(Socket, Host, Port) ->
    clause_socket:bind(Socket, address(Host, Port)).

-spec listen(port()) -> outcome().
listen(Socket) ->
    listen(Socket, 5).

-spec listen(port(), integer()) -> outcome().
listen(Socket, Backlog) when is_integer(Backlog) ->
    clause_socket:listen(Socket, Backlog).

-spec connect(port(), term(), time()) -> outcome().
connect(Socket, Address, Time) when is_map(Address) -> connect(Socket, Address, 0, Time);
connect(Socket, Host, Port) -> connect(Socket, Host, Port, infinity).

-spec connect(port(), term(), term(), time()) -> outcome().
connect(Socket, Host, Port, Time) when is_integer(Time); Time =:= infinity ->
    await(Socket, clause_socket:connect(Socket, address(Host, Port)), Time);
connect(_, _, _, _) ->
    {error, einval}.

-spec address(term(), term()) -> clause_socket:address().
address(Whole, _) when is_map(Whole); tuple_size(Whole) =:= 2 -> Whole;
address(Host, Port) -> {Host, Port}.

-spec accept(port()) -> result(port()).
accept(Listener) ->
    accept(Listener, infinity, []).

-spec accept(port(), time() | [atom()]) -> result(port()).
accept(Listener, Inherited) when is_list(Inherited) -> accept(Listener, infinity, Inherited);
accept(Listener, Time) -> accept(Listener, Time, []).

%% The driver passes all of a listener's options on without being asked.
-spec accept(port(), time(), [atom()]) -> result(port()).
accept(Listener, Time, _Inherited) when is_integer(Time); Time =:= infinity ->
    await(Listener, clause_socket:accept(Listener, Time), Time).

-spec async_accept(port(), integer()) -> result(integer()).
async_accept(Listener, Time) ->
    expire_later(Listener, clause_socket:accept(Listener, message), Time).

-spec shutdown(port(), read | write | read_write) -> outcome().
shutdown(Socket, How) when How =:= read; How =:= write; How =:= read_write ->
    clause_socket:shutdown(Socket, How).

-spec close(port()) -> ok.
close(Socket) when is_port(Socket) ->
    case clause_socket:drain(Socket) of
        {wait, Tag, Time} -> linger(Socket, Tag, Time, getstat(Socket, [send_pend]));
        _ -> ok
    end,
    %% Without the link there is no 'EXIT' to look for, unless the socket has closed by itself.
    unlink(Socket),
    case erlang:port_info(Socket, id) of
        undefined -> receive {'EXIT', Socket, _} -> ok after 0 -> ok end;
        _ -> clause_socket:close(Socket)
    end.

%% What is still queued when this gives up is written in the background.
-spec linger(port(), reference(), integer(), term()) -> ok.
linger(Socket, Tag, Time, Queued) ->
    receive
        {inet_async, Socket, Tag, _} -> ok
    after min(Time, ?STALL_MILLISECONDS) ->
        case getstat(Socket, [send_pend]) of
            Less when Less =/= Queued, Time > ?STALL_MILLISECONDS ->
                linger(Socket, Tag, Time - ?STALL_MILLISECONDS, Less);
            _ ->
                _ = await(Socket, Tag, 0),
                ok
        end
    end.

%%% Data

-spec send(port(), iodata()) -> outcome().
send(Socket, Data) ->
    send(Socket, Data, []).

-spec send(port(), iodata(), [nosuspend | force]) -> outcome().
send(Socket, Data, Options) ->
    case clause_socket:send(Socket, Data, Options =:= [] orelse not lists:member(nosuspend, Options)) of
        {wait, Tag, Time} ->
            case await(Socket, Tag, Time) of
                again -> send(Socket, Data, Options);
                Outcome -> Outcome
            end;
        Outcome ->
            Outcome
    end.

-spec sendto(port(), term(), inet:ancillary_data() | inet:port_number(), iodata()) -> outcome().
sendto(Socket, Host, Port, Data) when is_integer(Port) -> clause_socket:send_to(Socket, {Host, Port}, [], Data);
sendto(Socket, Address, Ancillary, Data) -> clause_socket:send_to(Socket, Address, Ancillary, Data).

-spec recv(port(), non_neg_integer()) -> result(term()).
recv(Socket, Length) ->
    recv(Socket, Length, infinity).

-spec recv(port(), non_neg_integer(), time()) -> result(term()).
recv(Socket, Length, Time) when is_integer(Length), Length >= 0, is_integer(Time) orelse Time =:= infinity ->
    await(Socket, clause_socket:recv(Socket, Length, Time), Time).

-spec async_recv(port(), non_neg_integer(), integer()) -> result(integer()).
async_recv(Socket, Length, Time) ->
    expire_later(Socket, clause_socket:recv(Socket, Length, message), Time).

-spec recvfrom(port(), integer()) -> result(tuple()).
recvfrom(Socket, Length) ->
    recvfrom(Socket, Length, infinity).

-spec recvfrom(port(), integer(), time()) -> result(tuple()).
recvfrom(Socket, Length, Time) when Length >= 0, is_integer(Time) andalso Time >= 0 orelse Time =:= infinity ->
    recv(Socket, Length, Time);
recvfrom(_, _, _) ->
    {error, einval}.

-spec unrecv(port(), iodata()) -> outcome().
unrecv(Socket, Data) ->
    clause_socket:unrecv(Socket, Data).

%%% Waiting

-spec await(port(), term(), time()) -> term().
await(Socket, Tag, Time) when is_reference(Tag) ->
    receive
        {inet_async, Socket, Tag, Answer} -> Answer
    after timeout(Time) ->
        _ = clause_socket:expire(Socket, Tag),
        await(Socket, Tag, infinity)
    end;
await(_, Answer, _) ->
    Answer.

-spec timeout(time()) -> timeout().
timeout(Time) when Time >= 0, Time =< 16#ffffffff -> Time;
timeout(_) -> infinity.

-spec expire_later(port(), term(), time()) -> result(integer()).
expire_later(Socket, Tag, Time) when is_integer(Tag) ->
    _ = timeout(Time) =:= infinity orelse spawn(fun() -> keep_time(Socket, Tag, Time) end),
    {ok, Tag};
expire_later(_, Error, _) ->
    Error.

-spec keep_time(port(), integer(), timeout()) -> outcome().
keep_time(Socket, Tag, Time) ->
    Monitor = monitor(port, Socket),
    receive {'DOWN', Monitor, _, _, _} -> ok after Time -> clause_socket:expire(Socket, Tag) end.

%%% Options and facts

-spec setopt(port(), atom(), term()) -> outcome().
setopt(Socket, Name, Value) ->
    setopts(Socket, [{Name, Value}]).

-spec setopts(port(), list()) -> outcome().
setopts(Socket, Options) when is_port(Socket) ->
    clause_socket:setopts(Socket, Options).

-spec getopt(port(), atom()) -> result(term()).
getopt(Socket, Name) ->
    case getopts(Socket, [Name]) of
        {ok, [{_, Value}]} -> {ok, Value};
        Other -> Other
    end.

-spec getopts(port(), list()) -> result([tuple()]).
getopts(Socket, Names) when is_port(Socket), is_list(Names) ->
    clause_socket:getopts(Socket, Names).

%% A builtin.
-spec is_sockopt_val(atom(), term()) -> boolean().
is_sockopt_val(_Name, _Value) ->
    erlang:nif_error(undefined).

-spec getstat(port(), [atom()]) -> result([{atom(), integer()}]).
getstat(Socket, Names) when is_port(Socket), is_list(Names) ->
    clause_socket:getstat(Socket, Names).

-spec getstatus(port()) -> result([atom()]).
getstatus(Socket) when is_port(Socket) ->
    clause_socket:describe(Socket, status).

-spec gettype(port()) -> result({clause_socket:family(), stream | dgram}).
gettype(Socket) when is_port(Socket) ->
    clause_socket:describe(Socket, type).

-spec getfd(port()) -> result(integer()).
getfd(Socket) when is_port(Socket) ->
    clause_socket:describe(Socket, descriptor).

-spec peername(port()) -> result(tuple()).
peername(Socket) when is_port(Socket) ->
    clause_socket:describe(Socket, peername).

-spec sockname(port()) -> result(tuple()).
sockname(Socket) when is_port(Socket) ->
    clause_socket:describe(Socket, sockname).

-spec peernames(port()) -> result([tuple()]).
peernames(Socket) ->
    maybe {ok, Address} ?= peername(Socket), {ok, [Address]} end.

-spec socknames(port()) -> result([tuple()]).
socknames(Socket) ->
    maybe {ok, Address} ?= sockname(Socket), {ok, [Address]} end.

%%% The machine. OTP asks through a socket, which is of no use here.

-spec gethostname(port()) -> {ok, string()}.
gethostname(_Socket) ->
    {ok, clause_socket:host_name()}.

-spec getservbyname(port(), term(), term()) -> result(term()).
getservbyname(_Socket, Name, Protocol) when not is_integer(Name) -> clause_socket:find_service(Name, Protocol);
getservbyname(_, _, _) -> {error, einval}.

-spec getservbyport(port(), term(), term()) -> result(term()).
getservbyport(_Socket, Port, Protocol) when is_integer(Port) -> clause_socket:find_service(Port, Protocol);
getservbyport(_, _, _) -> {error, einval}.

-spec getifaddrs(port()) -> result([{string(), [tuple()]}]).
getifaddrs(_Socket) ->
    maybe
        {ok, Entries} ?= clause_socket:interfaces(),
        {ok, [{Name, interface(Name, Entries)} || Name <- lists:uniq([Name || {Name, _, _} <- Entries])]}
    end.

-spec interface(string(), [{string(), [atom()], [tuple()]}]) -> [tuple()].
interface(Name, Entries) ->
    {_, Flags, _} = lists:keyfind(Name, 1, Entries),
    Items = [Item || {Owner, _, Addresses} <- Entries, Owner =:= Name, Item <- Addresses],
    {Hardware, Internet} = lists:partition(fun(Item) -> element(1, Item) =:= hwaddr end, Items),
    [{flags, Flags} | Internet ++ Hardware].

%% Those with an IPv4 address.
-spec getiflist(port()) -> result([string()]).
getiflist(Socket) ->
    maybe
        {ok, Interfaces} ?= getifaddrs(Socket),
        {ok, lists:uniq([Name || {Name, Items} <- Interfaces, {addr, {_, _, _, _}} <- Items])}
    end.

%% An item that the interface lacks is left out, and one that does not exist has no flags.
-spec ifget(port(), atom() | string(), [atom()]) -> result([tuple()]).
ifget(Socket, Name, Keys) when is_atom(Name) ->
    ifget(Socket, atom_to_list(Name), Keys);
ifget(_Socket, _Name, []) ->
    {ok, []};
ifget(Socket, Name, [Key | Keys]) ->
    maybe
        {ok, Items} ?= ifget(Socket, Name, Keys),
        case clause_socket:interface_item(Name, Key) of
            {ok, Value} -> {ok, [{Key, Value} | Items]};
            {error, enodev} when Key =:= flags -> {ok, [{flags, []} | Items]};
            {error, Reason} when Reason =:= enodev; Reason =:= eaddrnotavail -> {ok, Items};
            Error -> Error
        end
    end.

%% The rest of OTP's module, which is mostly for SCTP.
-spec '$handle_undefined_function'(atom(), [term()]) -> no_return().
'$handle_undefined_function'(Name, Arguments) ->
    error({unsupported_builtin, {?MODULE, Name, length(Arguments)}}).
