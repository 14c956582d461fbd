%% The settings of `inet`, which are fixed: OTP's own modules carry the sockets, and the C library resolves names.
-module(inet_db).
-export([register_socket/2, unregister_socket/1, lookup_socket/1, put_socket_type/2, take_socket_type/1,
         tcp_module/0, udp_module/0, sctp_module/0, res_option/1, get_rc/0, gethostname/0, tolower/1,
         '$handle_undefined_function'/2]).

%% A builtin.
-spec register_socket(port(), module()) -> boolean().
register_socket(_Socket, _Module) ->
    erlang:nif_error(undefined).

%% A builtin.
-spec lookup_socket(port()) -> {ok, module()} | {error, closed}.
lookup_socket(_Socket) ->
    erlang:nif_error(undefined).

-spec unregister_socket(port()) -> ok.
unregister_socket(_Socket) -> ok.

%% inet:monitor/1 notes what kind of socket a monitor is for. Here every socket is a port.
-spec put_socket_type(reference(), port) -> ok.
put_socket_type(_Monitor, port) -> ok.

-spec take_socket_type(reference()) -> {ok, port}.
take_socket_type(_Monitor) -> {ok, port}.

-spec tcp_module() -> inet_tcp.
tcp_module() -> inet_tcp.

-spec udp_module() -> inet_udp.
udp_module() -> inet_udp.

-spec sctp_module() -> inet_sctp.
sctp_module() -> inet_sctp.

-spec res_option(atom()) -> [native] | false | 0.
res_option(lookup) -> [native];
res_option(inet6) -> false;
res_option(domain) -> "";
res_option(random_port) -> 0;
res_option(_) -> error({unsupported_builtin, {?MODULE, res_option, 1}}).

-spec get_rc() -> [{lookup, [native]}].
get_rc() ->
    [{lookup, [native]}].

-spec gethostname() -> string().
gethostname() ->
    lists:takewhile(fun(Character) -> Character =/= $. end, clause_socket:host_name()).

%% Host names ignore the case of ASCII letters only.
-spec tolower(string()) -> string().
tolower(Name) ->
    [if Character >= $A, Character =< $Z -> Character - $A + $a; true -> Character end || Character <- Name].

%% The rest of OTP's module.
-spec '$handle_undefined_function'(atom(), [term()]) -> no_return().
'$handle_undefined_function'(Name, Arguments) ->
    error({unsupported_builtin, {?MODULE, Name, length(Arguments)}}).
