%% crypto and zlib.
-module(width_codecs).
-export([cases/0]).
-include("width.hrl").

cases() ->
    Text = fun inputs:text/1,
    Key = bytes(32),
    Vector = bytes(16),
    Unzipped = #{large => 2000, digest => fun zlib:gunzip/1},
    [{"sha256", Text, fun(B) -> crypto:hash(sha256, B) end},
     {"sha of an iolist", fun inputs:iolist/1, fun(L) -> crypto:hash(sha, L) end},
     {"hash_update", fun inputs:words/1,
      fun(L) -> crypto:hash_final(lists:foldl(fun(W, H) -> crypto:hash_update(H, W) end, crypto:hash_init(md5), L))
      end, ?SLOW},
     {"hmac", Text, fun(B) -> crypto:mac(hmac, sha256, Key, B) end},
     {"aes_ctr", Text, fun(B) -> crypto:crypto_one_time(aes_256_ctr, Key, Vector, B, true) end},
     {"aes_gcm", Text, fun(B) -> crypto:crypto_one_time_aead(aes_256_gcm, Key, bytes(12), B, <<>>, true) end},
     {"exor", twice(Text), fun({A, B}) -> crypto:exor(A, B) end},
     {"strong_rand_bytes", fun(Size) -> Size end, fun(Size) -> byte_size(crypto:strong_rand_bytes(Size)) end},
     {"gzip", Text, fun zlib:gzip/1, Unzipped},
     {"gunzip", then(Text, fun zlib:gzip/1), fun zlib:gunzip/1},
     {"uncompress", then(Text, fun zlib:compress/1), fun zlib:uncompress/1},
     {"term_to_binary compressed", fun inputs:records/1, fun(L) -> term_to_binary(L, [compressed]) end,
      #{large => 1000, digest => fun erlang:binary_to_term/1}}].
