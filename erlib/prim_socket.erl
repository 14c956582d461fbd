%% Clause has no `socket` module. But `inet` comes here to complete an address
%% that is given as a map.
-module(prim_socket).
-export([enc_sockaddr/1, '$handle_undefined_function'/2]).

-spec enc_sockaddr(map()) -> map().
enc_sockaddr(#{family := Family} = Address) ->
    Defaults = defaults(Family),
    case maps:keys(Address) -- [family | maps:keys(Defaults)] of
        [] -> maps:merge(Defaults, Address);
        Unknown -> throw({invalid, {sockaddr, {keys, Unknown}, Address}})
    end;
enc_sockaddr(Address) ->
    throw({invalid, {sockaddr, family, Address}}).

-spec defaults(term()) -> map().
defaults(inet6) -> #{addr => any, port => 0, flowinfo => 0, scope_id => 0};
defaults(local) -> #{path => <<>>};
defaults(_) -> #{addr => any, port => 0}.

%% The rest of OTP's module.
-spec '$handle_undefined_function'(atom(), [term()]) -> no_return().
'$handle_undefined_function'(Name, Arguments) ->
    error({unsupported_builtin, {?MODULE, Name, length(Arguments)}}).
