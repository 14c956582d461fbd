%% oracle: none
%% Clause has no public keys or engines. crypto:supports/1 says so, and a call names what is missing.
-module(crypto_unsupported).
-export([main/1]).

main(_) ->
    io:format("~p~n", [[crypto:supports(Sort) || Sort <- [public_keys, curves, kems]]]),
    [io:format("~p~n", [try Call() catch error:Reason -> Reason end])
     || Call <- [fun() -> crypto:generate_key(eddsa, ed25519) end,
                 fun() -> crypto:sign(eddsa, none, <<"text">>, [<<0:256>>, ed25519]) end,
                 fun crypto:engine_list/0]].
