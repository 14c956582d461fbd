%% Hashes, MACs, ciphers and random numbers of the module crypto. The texts of errors are not compared.
-module(crypto_module).
-export([main/1]).

-define(SHOW(Expression), show(??Expression, fun() -> Expression end)).
-define(KEY, <<1:128>>).
-define(LONG_KEY, <<1:256>>).
-define(NONCE, <<2:96>>).

main(_) ->
    hashes(),
    macs(),
    [show(Cipher, fun() -> streams(Cipher) end)
     || Cipher <- aes([ecb, cbc, ctr, cfb8, cfb128, ofb]) ++
                  [chacha20, des_ede3_cbc, des_ede3_cfb, des_cbc, blowfish_cbc, rc4, sm4_cbc]],
    paddings(),
    bad_streams(),
    [show(Cipher, fun() -> sealing(Cipher) end) || Cipher <- [chacha20_poly1305 | aes([gcm, ccm])]],
    bad_sealing(),
    random_numbers(),
    the_rest().

show(Label, Compute) ->
    Outcome = try Compute()
              catch
                  error:{Kind, {[_ | _], Line}, [_ | _]}:Trace when is_integer(Line) ->
                      [{crypto, Function, Arguments, Location} | _] = Trace,
                      {error_info, #{erl_function_arg_num := Position}} = lists:keyfind(error_info, 1, Location),
                      {Kind, Function, length(Arguments), Position};
                  error:{Kind, #{c_function_arg_num := Index}, [_ | _]} -> {Kind, Index};
                  error:Reason -> {raised, Reason}
              end,
    io:format("~s: ~0kp~n", [Label, readable(Outcome)]).

readable(Binary) when byte_size(Binary) > 32 -> {byte_size(Binary), erlang:crc32(Binary)};
readable(Binary) when is_binary(Binary) -> binary:encode_hex(Binary);
readable(List) when is_list(List) -> [readable(Element) || Element <- List];
readable(Tuple) when is_tuple(Tuple) -> list_to_tuple(readable(tuple_to_list(Tuple)));
readable(Other) -> Other.

%% It starts in the middle of a byte if its size is odd.
data(Size) ->
    Skipped = Size rem 2,
    <<_:Skipped, Data:Size/binary, _/binary>> = <<0:Skipped, (binary:copy(<<"0123456789a">>, Size div 11 + 1))/binary>>,
    Data.

aes(Modes) -> [list_to_atom(lists:concat([aes_, Bits, "_", Mode])) || Mode <- Modes, Bits <- [128, 192, 256]].

hashes() ->
    [show(Hash, fun() ->
                        Start = crypto:hash_update(crypto:hash_init(Hash), ["a", <<"b">>]),
                        {lists:member(Hash, crypto:supports(hashs)), crypto:hash_info(Hash), crypto:hash(Hash, []),
                         crypto:hash(Hash, data(50001)), crypto:hash_final(crypto:hash_update(Start, "c")),
                         crypto:hash_final(Start)}
                end)
     || Hash <- [md4, md5, ripemd160, sha, sha224, sha256, sha384, sha512, sha512_224, sha512_256, sha3_224,
                 sha3_256, sha3_384, sha3_512, blake2b, blake2s, sm3]],
    ?SHOW([crypto:hash_xof(Hash, "a", Bits) || Hash <- [shake128, shake256], Bits <- [0, 12, 256, 4000000]]),
    ?SHOW(crypto:hash(shake128, "a")),
    ?SHOW(crypto:hash_xof(sha256, "a", 8)),
    ?SHOW(crypto:hash_xof(shake128, "a", many)),
    ?SHOW(crypto:hash(unknown, "a")),
    ?SHOW(crypto:hash(sha, not_data)),
    ?SHOW(crypto:hash_init(1)),
    ?SHOW(crypto:hash_info(unknown)),
    ?SHOW(crypto:hash_update(make_ref(), "a")),
    ?SHOW(crypto:hash_final(crypto:mac_init(hmac, sha, ?KEY))).

macs() ->
    [show(Type, fun() ->
                        State = crypto:mac_init(Type, Beneath, Key),
                        [State = crypto:mac_update(State, Part) || Part <- ["a", [], data(300000)]],
                        {crypto:mac_finalN(State, 8), crypto:mac(Type, Beneath, Key, []),
                         crypto:macN(Type, Beneath, Key, ["a", data(300000)], 8)}
                end)
     || {Type, Beneath, Key} <- [{hmac, sha256, "key"}, {hmac, md5, <<>>}, {hmac, sha3_512, data(201)},
                                 {cmac, aes_128_cbc, ?KEY}, {cmac, aes_cbc, ?LONG_KEY},
                                 {poly1305, undefined, data(32)}]],
    ?SHOW(crypto:mac(unknown, sha, ?KEY, "a")),
    ?SHOW(crypto:mac(hmac, unknown, ?KEY, "a")),
    ?SHOW(crypto:mac(hmac, sha, ?KEY, not_data)),
    ?SHOW(crypto:mac(cmac, unknown, ?KEY, "a")),
    ?SHOW(crypto:mac(cmac, aes_128_cbc, ?LONG_KEY, "a")),
    ?SHOW(crypto:mac(cmac, aes_128_gcm, ?KEY, "a")),
    ?SHOW(crypto:mac(poly1305, ?KEY, "a")),
    ?SHOW(crypto:mac_update(no_state, "a")),
    ?SHOW(crypto:mac_final(crypto:hash_init(sha))),
    ?SHOW([crypto:pbkdf2_hmac(Hash, <<"word">>, <<>>, Rounds, 25) || Hash <- [sha, sha512], Rounds <- [1, 5000]]),
    [?SHOW(apply(crypto, pbkdf2_hmac, Arguments))
     || Arguments <- [[md5, ?KEY, ?KEY, 1, 1], [sha, "a", ?KEY, 1, 1], [sha, ?KEY, "a", 1, 1],
                      [sha, ?KEY, ?KEY, 0, 1], [sha, ?KEY, ?KEY, 1, 0]]].

streams(Cipher) ->
    #{key_length := KeySize, iv_length := IvSize} = Info = crypto:cipher_info(Cipher),
    {Key, Iv, Text} = {data(KeySize), data(IvSize), data(96)},
    Encrypted = crypto:crypto_one_time(Cipher, Key, Iv, Text, true),
    State = crypto:crypto_init(Cipher, Key, Iv, false),
    <<First:21/binary, Second/binary>> = Encrypted,
    Parts = [crypto:crypto_update(State, Part) || Part <- [First, [], [Second]]],
    %% The type of triple DES in CFB mode depends on OpenSSL's version.
    {maps:without([type || Cipher =:= des_ede3_cfb], Info), Encrypted, [byte_size(Part) || Part <- Parts],
     iolist_to_binary([Parts, crypto:crypto_final(State)]) =:= Text}.

paddings() ->
    [show(io_lib:format("~w", [{Cipher, Size, Encrypts, Padding}]),
          fun() ->
                  State = crypto:crypto_init(Cipher, ?KEY, ?KEY, [{encrypt, Encrypts}, {padding, Padding}]),
                  {crypto:crypto_update(State, data(Size)), maps:get(padding_size, crypto:crypto_get_data(State)),
                   crypto:crypto_final(State), crypto:crypto_get_data(State)}
          end)
     || {Cipher, Size} <- [{aes_cbc, 0}, {aes_cbc, 16}, {aes_cbc, 21}, {aes_ctr, 5}], Encrypts <- [true, false],
        Padding <- [undefined, none, pkcs_padding, zero]],
    Twice = fun(Size, Padding) ->
                    Encrypted = crypto:crypto_one_time(aes_ecb, ?KEY, data(Size), [{padding, Padding}]),
                    crypto:crypto_one_time(aes_ecb, ?KEY, Encrypted, [{encrypt, false}, {padding, Padding}])
            end,
    ?SHOW([Twice(Size, pkcs_padding) =:= data(Size) || Size <- [0, 15, 16, 1000001]]),
    ?SHOW(case Twice(21, random) of <<Text:21/binary, _:11/binary>> -> Text end).

bad_streams() ->
    [?SHOW(apply(crypto, crypto_one_time, Arguments))
     || Arguments <- [[unknown, ?KEY, ?KEY, "", true], [aes_cbc, ?NONCE, ?KEY, "", true],
                      [aes_128_cbc, ?NONCE, ?KEY, "", true], [aes_128_cbc, key, ?KEY, "", true],
                      [aes_128_cbc, ?KEY, ?NONCE, "", true], [aes_128_cbc, ?KEY, iv, "", true],
                      [aes_128_cbc, ?KEY, "", true], [aes_128_cbc, ?KEY, ?KEY, text, true],
                      [aes_128_cbc, ?KEY, ?KEY, "", yes], [aes_128_cbc, ?KEY, ?KEY, "", [{padding, some}]],
                      [aes_128_gcm, ?KEY, ?NONCE, "", true], [aes_128_ecb, ?KEY, ?NONCE, ?KEY, true],
                      [rc4, "short", "text", true]]],
    ?SHOW(crypto:crypto_init(aes_128_ecb, ?KEY, [encrypt])),
    ?SHOW(crypto:crypto_update(crypto:crypto_init(aes_128_ecb, ?KEY, true), text)),
    ?SHOW(crypto:crypto_update(no_state, "")),
    ?SHOW(crypto:crypto_final(no_state)),
    ?SHOW(crypto:crypto_get_data(no_state)),
    ?SHOW(crypto:cipher_info(unknown)).

sealing(Cipher) ->
    #{key_length := KeySize} = Info = crypto:cipher_info(Cipher),
    Key = data(KeySize),
    [Info | [begin
                 {Encrypted, Tag} = crypto:crypto_one_time_aead(Cipher, Key, ?NONCE, data(Size), Data, true),
                 Open = fun(D, T) -> crypto:crypto_one_time_aead(Cipher, Key, ?NONCE, Encrypted, D, T, false) end,
                 {Tag, Open(Data, Tag) =:= data(Size), Open([Data, 0], Tag), Open(Data, data(byte_size(Tag)))}
             end || {Size, Data} <- [{0, ""}, {0, "head"}, {33, ""}, {300000, "head"}]]].

bad_sealing() ->
    [?SHOW(apply(crypto, crypto_one_time_aead, Arguments))
     || Arguments <- [[aes_128_gcm, ?LONG_KEY, ?NONCE, "a", "b", true], [aes_128_gcm, key, ?NONCE, "a", "b", true],
                      [aes_gcm, ?KEY, <<>>, "a", "b", true], [aes_gcm, ?KEY, ?LONG_KEY, "a", "b", true],
                      [aes_gcm, ?KEY, ?NONCE, text, "b", true], [aes_gcm, ?KEY, ?NONCE, "a", data, true],
                      [aes_ccm, ?KEY, ?KEY, "a", "b", true], [aes_ccm, ?KEY, <<1:56>>, "a", "b", true],
                      [aes_cbc, ?KEY, ?NONCE, "a", "b", 16, true], [aes_gcm, ?KEY, ?NONCE, "a", "b", 16, yes]] ++
                     [[Cipher, ?LONG_KEY, ?NONCE, "a", "b", Tag, Encrypts]
                      || Cipher <- [aes_gcm, aes_ccm, chacha20_poly1305],
                         {Tag, Encrypts} <- [{4, true}, {5, true}, {17, true}, {size, true}, {tag, false},
                                             {<<>>, false}, {?LONG_KEY, false}]]],
    State = fun(Encrypts) -> crypto:crypto_one_time_aead_init(aes_gcm, ?KEY, 4, Encrypts) end,
    Sealed = crypto:crypto_one_time_aead(State(true), ?NONCE, "text", "head"),
    ?SHOW(Sealed),
    [?SHOW(crypto:crypto_one_time_aead(State(false), ?NONCE, Text, "head")) || Text <- [Sealed, [Sealed, 0], "a"]],
    ?SHOW(crypto:crypto_one_time_aead(no_state, ?NONCE, "a", "b")).

random_numbers() ->
    ?SHOW([byte_size(crypto:strong_rand_bytes(Size)) || Size <- [0, 5, 300000]]),
    ?SHOW(crypto:strong_rand_bytes(16) =:= crypto:strong_rand_bytes(16)),
    ?SHOW(crypto:strong_rand_bytes(-1)),
    ?SHOW(lists:usort([crypto:strong_rand_range(5) || _ <- lists:seq(1, 500)])),
    ?SHOW(lists:usort([apply(crypto, rand_uniform, [-2, 2]) || _ <- lists:seq(1, 500)])),
    ?SHOW(crypto:strong_rand_range(<<1>>)),
    ?SHOW(crypto:strong_rand_range(<<0>>)),
    ?SHOW(crypto:rand_seed(?KEY)),
    [?SHOW(is_integer(element(1, rand:uniform_s(6, crypto:rand_seed_alg_s(Source))), 1, 6))
     || Source <- [crypto, crypto_cache]],
    [?SHOW(element(1, rand:bytes_s(20, crypto:rand_seed_alg_s(Source, "seed")))) || Source <- [crypto_aes, crypto_prng1]].

the_rest() ->
    ?SHOW([crypto:hash_equals(?KEY, Other) || Other <- [?KEY, <<2:128>>]]),
    ?SHOW(crypto:hash_equals(?KEY, ?NONCE)),
    ?SHOW([crypto:exor("", ""), crypto:exor([0, 255], <<0, 15>>), crypto:exor(data(50001), <<-1:400008>>)]),
    ?SHOW(crypto:exor(?KEY, ?NONCE)),
    ?SHOW([Name || {Name, List} <- crypto:supports(), is_list(List)]),
    ?SHOW(lists:sort(crypto:supports(macs))),
    ?SHOW(lists:sort(maps:keys(crypto:info()))),
    ?SHOW({crypto:version() =/= "??", crypto:info_fips(), [Name || {Name, _, _} <- crypto:info_lib()]}).
