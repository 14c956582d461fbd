%% What OTP's crypto calls in place of its NIFs: see jit/lower/replacements.h. This checks the arguments,
%% gives errors the shape that crypto expects, and leaves the computing to clause_openssl.
-module(clause_crypto).
-export([on_load/0, info_nif/0, info_lib/0, info_fips/0, enable_fips_mode_nif/1,
         hash_algorithms/0, cipher_algorithms/0, mac_algorithms/0, pubkey_algorithms/0, kem_algorithms_nif/0,
         curve_algorithms/0, rsa_opts_algorithms/0,
         hash_info_nif/1, hash_nif/2, hash_init_nif/1, hash_update_nif/2, hash_final_nif/1, hash_final_xof_nif/2,
         mac_nif/4, mac_init_nif/3, mac_update_nif/2, mac_final_nif/1, pbkdf2_hmac_nif/5,
         cipher_info_nif/1, ng_crypto_init_nif/4, ng_crypto_update_nif/2, ng_crypto_final_nif/1,
         ng_crypto_get_data_nif/1, ng_crypto_one_time_nif/5,
         aead_cipher_nif/7, aead_cipher_init_nif/4, aead_cipher_nif/4,
         strong_rand_bytes_nif/1, strong_rand_range_nif/1, rand_uniform_nif/2, rand_seed_nif/1,
         hash_equals_nif/2, do_exor/2]).

%% A check throws what it finds. This raises that from a frame with the arguments, where crypto looks for them.
-define(CHECKED(Arguments, Body),
        try Body
        catch throw:{?MODULE, Reason} -> erlang:raise(error, Reason, [{crypto, ?FUNCTION_NAME, Arguments, []}])
        end).
-define(BAD(Position, Text), refuse(badarg, Position, Text, ?LINE)).
-define(FAILED(Text), refuse(error, 0, Text, ?LINE)).

-type position() :: non_neg_integer().
-type padding() :: undefined | none | pkcs_padding | zero | random.
%% The fun keeps the key out of logs.
-type aead_state() :: {aead_state, fun(() -> {atom(), binary(), integer(), boolean()})}.

%% Positions count from 1, and 0 blames no argument.
-spec refuse(badarg | error, position(), string(), pos_integer()) -> no_return().
refuse(Kind, Position, Text, Line) ->
    Where = #{c_file_name => ?MODULE_STRING ".erl", c_file_line_num => Line, c_function_arg_num => Position - 1},
    throw({?MODULE, {Kind, Where, Text}}).

-spec bytes(term(), position()) -> binary().
bytes(Binary, _) when is_binary(Binary) ->
    Binary;
bytes(Data, Position) ->
    try iolist_to_binary(Data) catch error:badarg -> ?BAD(Position, "not iodata") end.

%% Of a call to clause_openssl. A state is always the first argument.
-spec result(Result | false | bad_state, string()) -> Result.
result(bad_state, _) -> ?BAD(1, "not a state of this kind");
result(false, Text) -> ?FAILED(Text);
result(Result, _) -> Result.

%% The library.

-spec on_load() -> ok | {error, {openssl_3_is_needed, binary()}}.
on_load() ->
    case clause_openssl:load() of
        {ok, _, _, _} -> ok;
        {error, Why} -> {error, {openssl_3_is_needed, Why}}
    end.

-spec info_nif() -> map().
info_nif() ->
    {ok, _, Linked, Compiled} = clause_openssl:load(),
    #{compile_type => normal, link_type => dynamic, fips_provider_available => false,
      cryptolib_version_compiled => binary_to_list(Compiled), cryptolib_version_linked => binary_to_list(Linked)}.

-spec info_lib() -> [{binary(), integer(), binary()}].
info_lib() ->
    {ok, Number, Linked, _} = clause_openssl:load(),
    [{<<"OpenSSL">>, Number, Linked}].

-spec info_fips() -> not_supported.
info_fips() -> not_supported.

-spec enable_fips_mode_nif(boolean()) -> boolean().
enable_fips_mode_nif(Enables) -> not Enables.

-spec hash_algorithms() -> [atom()].
hash_algorithms() -> clause_openssl:digests().

-spec cipher_algorithms() -> [atom()].
cipher_algorithms() -> clause_openssl:ciphers().

-spec mac_algorithms() -> [atom()].
mac_algorithms() -> clause_openssl:macs().

-spec pubkey_algorithms() -> [].
pubkey_algorithms() -> [].

-spec kem_algorithms_nif() -> [].
kem_algorithms_nif() -> [].

-spec curve_algorithms() -> [].
curve_algorithms() -> [].

-spec rsa_opts_algorithms() -> [].
rsa_opts_algorithms() -> [].

%% Hashes.

-spec hash_info_nif(term()) -> map().
hash_info_nif(Name) ->
    case clause_openssl:digest_info(Name) of
        {Type, Size, BlockSize} -> #{type => Type, size => Size, block_size => BlockSize};
        false -> error(badarg, [Name])
    end.

-spec hash_nif(term(), binary()) -> binary().
hash_nif(Name, Data) ->
    ?CHECKED([Name, Data], of_known_hash(clause_openssl:digest(Name, Data))).

-spec hash_init_nif(term()) -> reference().
hash_init_nif(Name) ->
    ?CHECKED([Name], of_known_hash(clause_openssl:digest_start(Name))).

-spec of_known_hash(Result | false) -> Result.
of_known_hash(false) -> ?BAD(1, "unknown hash algorithm");
of_known_hash(Result) -> Result.

-spec hash_update_nif(term(), binary()) -> reference().
hash_update_nif(State, Data) ->
    ?CHECKED([State, Data], of_hash_state(clause_openssl:digest_update(State, Data))).

-spec hash_final_nif(term()) -> binary().
hash_final_nif(State) ->
    ?CHECKED([State], of_hash_state(clause_openssl:digest_finish(State))).

-spec hash_final_xof_nif(term(), term()) -> binary().
hash_final_xof_nif(State, Bits) ->
    ?CHECKED([State, Bits],
             begin
                 _ = of_hash_state(clause_openssl:digest_update(State, <<>>)),
                 is_integer(Bits, 0, 16#FFFFFFFF) orelse ?BAD(2, "not a number of bits"),
                 result(clause_openssl:digest_squeeze(State, Bits div 8), "this hash has a fixed size")
             end).

-spec of_hash_state(Result | false) -> Result.
of_hash_state(false) -> ?BAD(1, "not the state of a hash");
of_hash_state(Result) -> Result.

%% MACs and key derivation.

-spec mac_nif(term(), term(), term(), term()) -> binary().
mac_nif(Type, Beneath, Key, Data) ->
    ?CHECKED([Type, Beneath, Key, Data],
             begin
                 Bytes = bytes(Data, 4),
                 finish_mac(update_mac(start_mac(Type, Beneath, bytes(Key, 3)), Bytes))
             end).

-spec mac_init_nif(term(), term(), term()) -> reference().
mac_init_nif(Type, Beneath, Key) ->
    ?CHECKED([Type, Beneath, Key], start_mac(Type, Beneath, bytes(Key, 3))).

-spec mac_update_nif(term(), term()) -> reference().
mac_update_nif(State, Data) ->
    ?CHECKED([State, Data], update_mac(State, bytes(Data, 2))).

-spec mac_final_nif(term()) -> binary().
mac_final_nif(State) ->
    ?CHECKED([State], finish_mac(State)).

-spec start_mac(term(), term(), binary()) -> reference().
start_mac(Type, Beneath, Key) ->
    case clause_openssl:mac_start(Type, Beneath, Key) of
        false -> explain_mac(Type, Beneath, byte_size(Key));
        State -> State
    end.

-spec explain_mac(term(), term(), non_neg_integer()) -> no_return().
explain_mac(hmac, Hash, _) ->
    clause_openssl:digest_info(Hash) =:= false andalso ?BAD(2, "unknown hash algorithm"),
    ?FAILED("HMAC cannot use this hash");
explain_mac(cmac, Cipher, KeySize) ->
    case clause_openssl:cipher_info(Cipher) of
        false -> ?BAD(2, "unknown cipher");
        {_, _, _, KeySize, _, _} -> ?FAILED("CMAC cannot use this cipher");
        _ -> ?BAD(3, "the key has the wrong size")
    end;
explain_mac(poly1305, _, _) ->
    ?BAD(3, "the key has the wrong size");
explain_mac(_, _, _) ->
    ?BAD(1, "unknown MAC algorithm").

-spec update_mac(term(), binary()) -> reference().
update_mac(State, Bytes) ->
    ok = result(clause_openssl:mac_update(State, Bytes), "the MAC is finished"),
    State.

-spec finish_mac(term()) -> binary().
finish_mac(State) ->
    result(clause_openssl:mac_finish(State), "the MAC is finished").

-spec pbkdf2_hmac_nif(term(), term(), term(), term(), term()) -> binary().
pbkdf2_hmac_nif(Hash, Password, Salt, Iterations, Size) ->
    ?CHECKED([Hash, Password, Salt, Iterations, Size],
             begin
                 lists:member(Hash, [sha, sha224, sha256, sha384, sha512, sha512_224, sha512_256])
                     orelse ?BAD(1, "not SHA-1 or one of SHA-2"),
                 is_binary(Password) orelse ?BAD(2, "not a binary"),
                 is_binary(Salt) orelse ?BAD(3, "not a binary"),
                 is_integer(Iterations, 1, 16#7FFFFFFF) orelse ?BAD(4, "not a positive 32-bit integer"),
                 is_integer(Size, 1, 16#7FFFFFFF) orelse ?BAD(5, "not a positive 32-bit integer"),
                 result(clause_openssl:pbkdf2(Hash, Password, Salt, Iterations, Size), "no key could be derived")
             end).

%% Ciphers as streams.

-spec cipher_info_nif(term()) -> map().
cipher_info_nif(Name) ->
    case clause_openssl:cipher_info(Name) of
        {Type, Mode, IsAead, KeySize, IvSize, BlockSize} ->
            #{type => case Type of 0 -> undefined; _ -> Type end, mode => Mode, prop_aead => IsAead,
              key_length => KeySize, iv_length => IvSize, block_size => BlockSize};
        false ->
            error(badarg, [Name])
    end.

-spec ng_crypto_init_nif(term(), term(), term(), term()) -> reference().
ng_crypto_init_nif(Name, Key, Iv, Options) ->
    ?CHECKED([Name, Key, Iv, Options], start_stream(Name, Key, Iv, read_options(Options, 4))).

-spec ng_crypto_update_nif(term(), term()) -> binary().
ng_crypto_update_nif(State, Data) ->
    ?CHECKED([State, Data], update_stream(State, bytes(Data, 2))).

-spec ng_crypto_final_nif(term()) -> binary().
ng_crypto_final_nif(State) ->
    ?CHECKED([State], finish_stream(State)).

-spec ng_crypto_one_time_nif(term(), term(), term(), term(), term()) -> binary().
ng_crypto_one_time_nif(Name, Key, Iv, Data, Options) ->
    ?CHECKED([Name, Key, Iv, Data, Options],
             begin
                 State = start_stream(Name, Key, Iv, read_options(Options, 5)),
                 Text = update_stream(State, bytes(Data, 4)),
                 case finish_stream(State) of
                     <<>> -> Text;
                     Last -> iolist_to_binary([Text, Last])
                 end
             end).

-spec ng_crypto_get_data_nif(term()) -> map().
ng_crypto_get_data_nif(State) ->
    {Name, Encrypts, Padding, Size, IsFinished} = ?CHECKED([State], stream_info(State)),
    Added = case IsFinished andalso Encrypts of
                true -> padding_size(Name, Padding, Size);
                false -> -1
            end,
    #{size => Size, encrypt => Encrypts, padding_type => Padding, padding_size => Added}.

-spec read_options(term(), position()) -> {boolean(), padding()}.
read_options(Encrypts, _) when is_boolean(Encrypts) -> {Encrypts, undefined};
read_options(Options, Position) -> read_options(Options, true, undefined, Position).

-spec read_options(term(), boolean(), padding(), position()) -> {boolean(), padding()}.
read_options([], Encrypts, Padding, _) ->
    {Encrypts, Padding};
read_options([{encrypt, Encrypts} | Rest], _, Padding, Position) when is_boolean(Encrypts) ->
    read_options(Rest, Encrypts, Padding, Position);
read_options([{padding, Padding} | Rest], Encrypts, _, Position)
  when Padding =:= undefined; Padding =:= none; Padding =:= pkcs_padding; Padding =:= zero; Padding =:= random ->
    read_options(Rest, Encrypts, Padding, Position);
read_options(_, _, _, Position) ->
    ?BAD(Position, "not a boolean, or a list of valid encrypt and padding options").

-spec start_stream(term(), term(), term(), {boolean(), padding()}) -> reference().
start_stream(Name, Key, Iv, {Encrypts, Padding}) ->
    KeyBytes = bytes(Key, 2),
    IvBytes = case clause_openssl:cipher_info(Name) of
                  false -> ?BAD(1, "unknown cipher");
                  {_, _, true, _, _, _} -> ?BAD(1, "this cipher needs crypto_one_time_aead");
                  {_, _, _, _, 0, _} -> <<>>;
                  _ -> bytes(Iv, 3)
              end,
    case clause_openssl:stream_start(Name, KeyBytes, IvBytes, Encrypts, Padding) of
        bad_key -> ?BAD(2, "the key has the wrong size");
        bad_iv -> ?BAD(3, "the IV has the wrong size");
        State -> result(State, "the cipher does not start")
    end.

-spec update_stream(term(), binary()) -> binary().
update_stream(State, Bytes) ->
    result(clause_openssl:stream_update(State, Bytes), "the cipher takes no more input").

-spec stream_info(term()) -> {atom(), boolean(), padding(), non_neg_integer(), boolean()}.
stream_info(State) ->
    result(clause_openssl:stream_info(State), "").

-spec finish_stream(term()) -> binary().
finish_stream(State) ->
    {Name, Encrypts, Padding, Size, _} = stream_info(State),
    Filler = case Padding of
                 undefined -> drop;
                 zero when Encrypts -> <<0:(padding_size(Name, Padding, Size))/unit:8>>;
                 random when Encrypts -> random_bytes(padding_size(Name, Padding, Size));
                 _ -> <<>>
             end,
    result(clause_openssl:stream_finish(State, Filler), "the last block is incomplete, or wrongly padded").

-spec padding_size(atom(), padding(), non_neg_integer()) -> non_neg_integer().
padding_size(Name, Padding, Size) ->
    {_, _, _, _, _, BlockSize} = clause_openssl:cipher_info(Name),
    case Size rem BlockSize of
        0 when Padding =/= pkcs_padding -> 0;
        Used -> BlockSize - Used
    end.

%% Ciphers with authentication.

-spec aead_cipher_nif(term(), term(), term(), term(), term(), term(), term()) ->
          {binary(), binary()} | binary() | error.
aead_cipher_nif(Name, Key, Iv, Text, Data, Tag, Encrypts) ->
    ?CHECKED([Name, Key, Iv, Text, Data, Tag, Encrypts],
             begin
                 is_boolean(Encrypts) orelse ?BAD(7, "not a boolean"),
                 Parts = {bytes(Key, 2), bytes(Iv, 3), bytes(Text, 4), bytes(Data, 5)},
                 check_aead(Name),
                 case Encrypts of
                     true when is_integer(Tag), Tag >= 0 -> aead(Name, Parts, Tag, {3, 6});
                     true -> ?BAD(6, "not the size of a tag");
                     false -> aead(Name, Parts, bytes(Tag, 6), {3, 6})
                 end
             end).

-spec aead_cipher_init_nif(term(), binary(), integer(), term()) -> aead_state().
aead_cipher_init_nif(Name, Key, TagSize, Encrypts) ->
    ?CHECKED([Name, Key, TagSize, Encrypts],
             begin
                 is_boolean(Encrypts) orelse ?BAD(4, "not a boolean"),
                 TagSize >= 0 orelse ?BAD(3, "not the size of a tag"),
                 check_aead(Name) =:= byte_size(Key) orelse ?BAD(1, "the key has the wrong size for this cipher"),
                 {aead_state, fun() -> {Name, Key, TagSize, Encrypts} end}
             end).

%% Here the tag follows the encrypted text.
-spec aead_cipher_nif(term(), term(), term(), term()) -> binary() | error.
aead_cipher_nif(State, Iv, Text, Data) ->
    ?CHECKED([State, Iv, Text, Data], aead_joined(State, bytes(Iv, 2), bytes(Text, 3), bytes(Data, 4))).

-spec aead_joined(term(), binary(), binary(), binary()) -> binary() | error.
aead_joined({aead_state, Settings}, Iv, Text, Data) when is_function(Settings, 0) ->
    case Settings() of
        {Name, Key, TagSize, true} ->
            iolist_to_binary(tuple_to_list(aead(Name, {Key, Iv, Text, Data}, TagSize, {2, 0})));
        {Name, Key, TagSize, false} when byte_size(Text) >= TagSize ->
            {Encrypted, Tag} = split_binary(Text, byte_size(Text) - TagSize),
            aead(Name, {Key, Iv, Encrypted, Data}, Tag, {2, 0});
        _ ->
            ?FAILED("the text is shorter than its tag")
    end;
aead_joined(_, _, _, _) ->
    ?BAD(1, "not a state of this kind").

%% Gives the size of its key.
-spec check_aead(term()) -> pos_integer().
check_aead(Name) ->
    case clause_openssl:cipher_info(Name) of
        {_, _, true, KeySize, _, _} -> KeySize;
        _ -> ?BAD(1, "not a known AEAD cipher")
    end.

%% Encrypts if given the size of a tag, and decrypts if given a tag.
-spec aead(atom(), clause_openssl:message(), non_neg_integer() | binary(), {position(), position()}) ->
          {binary(), binary()} | binary() | error.
aead(Name, Parts, Tag, {IvPosition, TagPosition}) ->
    Outcome = case is_binary(Tag) of
                  true -> clause_openssl:unseal(Name, Parts, Tag);
                  false -> clause_openssl:seal(Name, Parts, Tag)
              end,
    case Outcome of
        bad_key -> ?BAD(1, "the key has the wrong size for this cipher");
        bad_iv -> ?BAD(IvPosition, "the IV has the wrong size");
        bad_tag -> ?BAD(TagPosition, "the tag has the wrong size");
        false when is_binary(Tag) -> error;
        _ -> result(Outcome, "no tag of this size can be made")
    end.

%% Random numbers, and the rest.

-spec strong_rand_bytes_nif(non_neg_integer()) -> binary() | false.
strong_rand_bytes_nif(Size) -> clause_openssl:random_bytes(Size).

-spec rand_seed_nif(binary()) -> ok.
rand_seed_nif(Seed) -> clause_openssl:add_entropy(Seed).

-spec strong_rand_range_nif(binary()) -> binary() | false.
strong_rand_range_nif(Range) ->
    case binary:decode_unsigned(Range) of
        0 -> error(badarg, [Range]);
        Limit -> magnitude(random_below(Limit))
    end.

%% Numbers come and go with their size in four bytes before them.
-spec rand_uniform_nif(binary(), binary()) -> binary().
rand_uniform_nif(<<FromSize:32, From:FromSize/unit:8>>, <<ToSize:32, To:ToSize/unit:8>>) when From < To ->
    Bytes = magnitude(From + random_below(To - From)),
    <<(byte_size(Bytes)):32, Bytes/binary>>;
rand_uniform_nif(From, To) ->
    error(badarg, [From, To]).

-spec random_bytes(non_neg_integer()) -> binary().
random_bytes(Size) ->
    case clause_openssl:random_bytes(Size) of
        false -> error(low_entropy);
        Bytes -> Bytes
    end.

-spec magnitude(non_neg_integer()) -> binary().
magnitude(0) -> <<>>;
magnitude(Number) -> binary:encode_unsigned(Number).

%% Draws again if the number is among the highest, which would favour the low remainders.
-spec random_below(pos_integer()) -> non_neg_integer().
random_below(Limit) ->
    Size = byte_size(magnitude(Limit)) + 1,
    Number = binary:decode_unsigned(random_bytes(Size)),
    Remainder = Number rem Limit,
    case Number - Remainder + Limit =< 1 bsl (8 * Size) of
        true -> Remainder;
        false -> random_below(Limit)
    end.

-spec hash_equals_nif(binary(), binary()) -> boolean().
hash_equals_nif(Left, Right) -> clause_openssl:equal_in_constant_time(Left, Right).

-spec do_exor(binary(), binary()) -> binary().
do_exor(Left, Right) when byte_size(Left) =:= byte_size(Right) ->
    clause_openssl:exclusive_or(Left, Right);
do_exor(Left, Right) ->
    error(badarg, [Left, Right]).
