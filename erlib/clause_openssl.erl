%% The builtins beneath clause_crypto. These definitions only give their types: a builtin wins over its stub.
%% Algorithms have the names that crypto gives them, sizes are in bytes, and false means that OpenSSL refused.
-module(clause_openssl).
-export([load/0, digests/0, ciphers/0, macs/0, digest_info/1, digest/2, digest_start/1, digest_update/2,
         digest_finish/1, digest_squeeze/2, mac_start/3, mac_update/2, mac_finish/1, pbkdf2/5,
         equal_in_constant_time/2, exclusive_or/2, random_bytes/1, add_entropy/1, cipher_info/1,
         stream_start/5, stream_update/2, stream_finish/2, stream_info/1, seal/3, unseal/3]).
-export_type([message/0]).

-type message() :: {Key :: binary(), Iv :: binary(), Text :: binary(), AssociatedData :: binary()}.
-type fault() :: bad_key | bad_iv | bad_tag | false.

%% Loads the library, and gives its version as a number and as text, and the version that Clause was built for.
-spec load() -> {ok, integer(), binary(), binary()} | {error, binary()}.
load() ->
    erlang:nif_error(undefined).

-spec digests() -> [atom()].
digests() ->
    erlang:nif_error(undefined).

-spec ciphers() -> [atom()].
ciphers() ->
    erlang:nif_error(undefined).

-spec macs() -> [atom()].
macs() ->
    erlang:nif_error(undefined).

-spec digest_info(term()) -> {Type :: integer(), Size :: integer(), BlockSize :: integer()} | false.
digest_info(_Name) ->
    erlang:nif_error(undefined).

-spec digest(term(), binary()) -> binary() | false.
digest(_Name, _Data) ->
    erlang:nif_error(undefined).

-spec digest_start(term()) -> reference() | false.
digest_start(_Name) ->
    erlang:nif_error(undefined).

%% Gives a new state, and leaves the old one as it was.
-spec digest_update(term(), binary()) -> reference() | false.
digest_update(_State, _Data) ->
    erlang:nif_error(undefined).

-spec digest_finish(term()) -> binary() | false.
digest_finish(_State) ->
    erlang:nif_error(undefined).

%% Finishes a hash whose output can have any size.
-spec digest_squeeze(term(), non_neg_integer()) -> binary() | false.
digest_squeeze(_State, _Size) ->
    erlang:nif_error(undefined).

-spec mac_start(term(), term(), binary()) -> reference() | false.
mac_start(_Type, _HashOrCipher, _Key) ->
    erlang:nif_error(undefined).

-spec mac_update(term(), binary()) -> ok | bad_state | false.
mac_update(_State, _Data) ->
    erlang:nif_error(undefined).

-spec mac_finish(term()) -> binary() | bad_state | false.
mac_finish(_State) ->
    erlang:nif_error(undefined).

-spec pbkdf2(atom(), binary(), binary(), pos_integer(), pos_integer()) -> binary() | false.
pbkdf2(_Hash, _Password, _Salt, _Iterations, _Size) ->
    erlang:nif_error(undefined).

-spec equal_in_constant_time(binary(), binary()) -> boolean().
equal_in_constant_time(_Left, _Right) ->
    erlang:nif_error(undefined).

-spec exclusive_or(binary(), binary()) -> binary().
exclusive_or(_Left, _Right) ->
    erlang:nif_error(undefined).

-spec random_bytes(non_neg_integer()) -> binary() | false.
random_bytes(_Size) ->
    erlang:nif_error(undefined).

-spec add_entropy(binary()) -> ok.
add_entropy(_Seed) ->
    erlang:nif_error(undefined).

-spec cipher_info(term()) ->
          {Type :: integer(), Mode :: atom(), IsAead :: boolean(), KeySize :: integer(), IvSize :: integer(),
           BlockSize :: integer()} | false.
cipher_info(_Name) ->
    erlang:nif_error(undefined).

%% Of the paddings, it applies only pkcs_padding. It remembers any.
-spec stream_start(atom(), binary(), binary(), boolean(), atom()) -> reference() | bad_key | bad_iv | false.
stream_start(_Name, _Key, _Iv, _Encrypts, _Padding) ->
    erlang:nif_error(undefined).

-spec stream_update(term(), binary()) -> binary() | bad_state | false.
stream_update(_State, _Data) ->
    erlang:nif_error(undefined).

%% Adds the filler and finishes, or drops an incomplete last block.
-spec stream_finish(term(), binary() | drop) -> binary() | bad_state | false.
stream_finish(_State, _Filler) ->
    erlang:nif_error(undefined).

-spec stream_info(term()) ->
          {Name :: atom(), Encrypts :: boolean(), Padding :: atom(), InputSize :: non_neg_integer(),
           IsFinished :: boolean()} | bad_state.
stream_info(_State) ->
    erlang:nif_error(undefined).

-spec seal(atom(), message(), non_neg_integer()) -> {Text :: binary(), Tag :: binary()} | fault().
seal(_Name, _Message, _TagSize) ->
    erlang:nif_error(undefined).

%% Gives false if the tag does not fit the message.
-spec unseal(atom(), message(), binary()) -> binary() | fault().
unseal(_Name, _Message, _Tag) ->
    erlang:nif_error(undefined).
