%% The C library's resolver, as `inet` calls it. OTP runs it in a program of its own, and Clause on a thread.
-module(inet_gethost_native).
-export([gethostbyname/1, gethostbyname/2, gethostbyaddr/1]).

-include_lib("kernel/include/inet.hrl").

-spec gethostbyname(inet:hostname()) -> {ok, #hostent{}} | {error, atom()}.
gethostbyname(Name) ->
    gethostbyname(Name, inet).

-spec gethostbyname(inet:hostname(), inet | inet6) -> {ok, #hostent{}} | {error, atom()}.
gethostbyname(Name, Family) ->
    maybe
        {ok, Canonical, Addresses} ?= clause_socket:host_by_name(Name, Family),
        {ok, host(Canonical, Addresses)}
    end.

-spec gethostbyaddr(inet:ip_address() | inet:hostname()) -> {ok, #hostent{}} | {error, atom()}.
gethostbyaddr(Text) when is_atom(Text) ->
    gethostbyaddr(atom_to_list(Text));
gethostbyaddr(Text) when is_list(Text) ->
    case inet:parse_address(Text) of
        {ok, Address} -> gethostbyaddr(Address);
        {error, _} -> {error, formerr}
    end;
gethostbyaddr(Address) ->
    maybe
        {ok, Name} ?= clause_socket:host_by_address(Address),
        {ok, host(Name, [Address])}
    end.

-spec host(string(), [inet:ip_address(), ...]) -> #hostent{}.
host(Name, [{_, _, _, _} | _] = Addresses) ->
    #hostent{h_name = Name, h_addrtype = inet, h_length = 4, h_addr_list = Addresses};
host(Name, Addresses) ->
    #hostent{h_name = Name, h_addrtype = inet6, h_length = 16, h_addr_list = Addresses}.
