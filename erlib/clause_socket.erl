%% The builtins of the socket drivers. These definitions only give their types: a builtin wins over its stub.
%% A request that must wait gives a tag, and is then answered once by {inet_async, Socket, Tag, Answer}.
-module(clause_socket).
-export([open/2, adopt/3, bind/2, listen/2, connect/2, accept/2, recv/3, send/3, send_to/4, expire/2, drain/1,
         close/1, shutdown/2, unrecv/2, setopts/2, getopts/2, getstat/2, describe/2, host_by_name/2,
         host_by_address/1, find_service/2, host_name/0, interfaces/0, interface_item/2]).
-export_type([address/0, family/0, outcome/0, result/1]).

-type family() :: inet | inet6 | local.
-type address() :: {term(), term()} | map().
-type outcome() :: ok | {error, atom()}.
-type result(Value) :: {ok, Value} | {error, atom()}.
%% With 0 there is no wait. With `message` the answer is always one, and its tag is an integer.
-type patience() :: integer() | infinity | message.
-type tag() :: reference() | integer().

-spec open(tcp | mptcp | udp | sctp, family()) -> result(port()).
open(_Protocol, _Family) ->
    erlang:nif_error(undefined).

%% A socket on a descriptor that the program already has.
-spec adopt(tcp | udp, family(), integer()) -> result(port()).
adopt(_Protocol, _Family, _Descriptor) ->
    erlang:nif_error(undefined).

-spec bind(port(), address()) -> result(inet:port_number()).
bind(_Socket, _Address) ->
    erlang:nif_error(undefined).

-spec listen(port(), integer()) -> outcome().
listen(_Socket, _Backlog) ->
    erlang:nif_error(undefined).

-spec connect(port(), address()) -> outcome() | reference().
connect(_Socket, _Address) ->
    erlang:nif_error(undefined).

-spec accept(port(), patience()) -> result(port()) | tag().
accept(_Socket, _Patience) ->
    erlang:nif_error(undefined).

-spec recv(port(), non_neg_integer(), patience()) -> result(term()) | tag().
recv(_Socket, _Length, _Patience) ->
    erlang:nif_error(undefined).

%% The answer to a wait may be `again`: there is room now, and nothing has been sent.
-spec send(port(), iodata(), boolean()) -> outcome() | {wait, reference(), timeout()}.
send(_Socket, _Data, _MayWait) ->
    erlang:nif_error(undefined).

-spec send_to(port(), address(), inet:ancillary_data(), iodata()) -> outcome().
send_to(_Socket, _Address, _Ancillary, _Data) ->
    erlang:nif_error(undefined).

%% Has the request answered now, unless it has been.
-spec expire(port(), tag()) -> outcome().
expire(_Socket, _Tag) ->
    erlang:nif_error(undefined).

%% The wait is answered when all output is written.
-spec drain(port()) -> outcome() | {wait, reference(), non_neg_integer()}.
drain(_Socket) ->
    erlang:nif_error(undefined).

-spec close(port()) -> ok.
close(_Socket) ->
    erlang:nif_error(undefined).

-spec shutdown(port(), read | write | read_write) -> outcome().
shutdown(_Socket, _How) ->
    erlang:nif_error(undefined).

-spec unrecv(port(), iodata()) -> outcome().
unrecv(_Socket, _Data) ->
    erlang:nif_error(undefined).

-spec setopts(port(), list()) -> outcome().
setopts(_Socket, _Options) ->
    erlang:nif_error(undefined).

-spec getopts(port(), list()) -> result([tuple()]).
getopts(_Socket, _Names) ->
    erlang:nif_error(undefined).

-spec getstat(port(), [atom()]) -> result([{atom(), integer()}]).
getstat(_Socket, _Names) ->
    erlang:nif_error(undefined).

-spec describe(port(), status | type | descriptor | peername | sockname) -> result(term()).
describe(_Socket, _Item) ->
    erlang:nif_error(undefined).

-spec host_by_name(inet:hostname(), family()) -> {ok, string(), [inet:ip_address()]} | {error, atom()}.
host_by_name(_Name, _Family) ->
    erlang:nif_error(undefined).

-spec host_by_address(inet:ip_address()) -> result(string()).
host_by_address(_Address) ->
    erlang:nif_error(undefined).

%% The port of a name, or the name of a port.
-spec find_service(atom() | string() | integer(), atom() | string()) -> result(inet:port_number() | string()).
find_service(_Service, _Protocol) ->
    erlang:nif_error(undefined).

-spec host_name() -> string().
host_name() ->
    erlang:nif_error(undefined).

%% An entry for each address of each interface.
-spec interfaces() -> result([{string(), [atom()], [tuple()]}]).
interfaces() ->
    erlang:nif_error(undefined).

-spec interface_item(string(), atom()) -> result(term()).
interface_item(_Name, _Key) ->
    erlang:nif_error(undefined).
