#include <dlfcn.h>

#include "drivers/crypto/openssl.h"
#include "rt/term/atom.h"

namespace clause::drivers {
namespace {

struct Name {
  Term in_erlang;
  const char* in_openssl;
};

constexpr Name kDigests[] = {
    {"sha256"_atom, "SHA256"},
    {"sha"_atom, "SHA1"},
    {"sha224"_atom, "SHA224"},
    {"sha384"_atom, "SHA384"},
    {"sha512"_atom, "SHA512"},
    {"sha512_224"_atom, "SHA512-224"},
    {"sha512_256"_atom, "SHA512-256"},
    {"sha3_224"_atom, "SHA3-224"},
    {"sha3_256"_atom, "SHA3-256"},
    {"sha3_384"_atom, "SHA3-384"},
    {"sha3_512"_atom, "SHA3-512"},
    {"shake128"_atom, "SHAKE128"},
    {"shake256"_atom, "SHAKE256"},
    {"blake2b"_atom, "BLAKE2B-512"},
    {"blake2s"_atom, "BLAKE2S-256"},
    {"sm3"_atom, "SM3"},
    {"ripemd160"_atom, "RIPEMD160"},
    {"md5"_atom, "MD5"},
    {"md4"_atom, "MD4"},
};

constexpr Name kCiphers[] = {
    {"aes_128_gcm"_atom, "AES-128-GCM"},
    {"aes_192_gcm"_atom, "AES-192-GCM"},
    {"aes_256_gcm"_atom, "AES-256-GCM"},
    {"aes_128_ctr"_atom, "AES-128-CTR"},
    {"aes_192_ctr"_atom, "AES-192-CTR"},
    {"aes_256_ctr"_atom, "AES-256-CTR"},
    {"aes_128_cbc"_atom, "AES-128-CBC"},
    {"aes_192_cbc"_atom, "AES-192-CBC"},
    {"aes_256_cbc"_atom, "AES-256-CBC"},
    {"aes_128_ecb"_atom, "AES-128-ECB"},
    {"aes_192_ecb"_atom, "AES-192-ECB"},
    {"aes_256_ecb"_atom, "AES-256-ECB"},
    {"aes_128_ccm"_atom, "AES-128-CCM"},
    {"aes_192_ccm"_atom, "AES-192-CCM"},
    {"aes_256_ccm"_atom, "AES-256-CCM"},
    {"aes_128_cfb8"_atom, "AES-128-CFB8"},
    {"aes_192_cfb8"_atom, "AES-192-CFB8"},
    {"aes_256_cfb8"_atom, "AES-256-CFB8"},
    {"aes_128_cfb128"_atom, "AES-128-CFB"},
    {"aes_192_cfb128"_atom, "AES-192-CFB"},
    {"aes_256_cfb128"_atom, "AES-256-CFB"},
    {"aes_128_ofb"_atom, "AES-128-OFB"},
    {"aes_192_ofb"_atom, "AES-192-OFB"},
    {"aes_256_ofb"_atom, "AES-256-OFB"},
    {"chacha20"_atom, "ChaCha20"},
    {"chacha20_poly1305"_atom, "ChaCha20-Poly1305"},
    {"sm4_cbc"_atom, "SM4-CBC"},
    {"sm4_ecb"_atom, "SM4-ECB"},
    {"sm4_cfb"_atom, "SM4-CFB"},
    {"sm4_ofb"_atom, "SM4-OFB"},
    {"sm4_ctr"_atom, "SM4-CTR"},
    {"sm4_gcm"_atom, "SM4-GCM"},
    {"sm4_ccm"_atom, "SM4-CCM"},
    {"des_ede3_cbc"_atom, "DES-EDE3-CBC"},
    {"des_ede3_cfb"_atom, "DES-EDE3-CFB"},
    {"des_cbc"_atom, "DES-CBC"},
    {"des_cfb"_atom, "DES-CFB8"},
    {"des_ecb"_atom, "DES-ECB"},
    {"blowfish_cbc"_atom, "BF-CBC"},
    {"blowfish_cfb64"_atom, "BF-CFB"},
    {"blowfish_ofb64"_atom, "BF-OFB"},
    {"blowfish_ecb"_atom, "BF-ECB"},
    {"rc2_cbc"_atom, "RC2-CBC"},
    {"rc4"_atom, "RC4"},
};

constexpr Name kMacs[] = {{"hmac"_atom, "HMAC"}, {"cmac"_atom, "CMAC"}, {"poly1305"_atom, "POLY1305"}};

template <typename Algorithm>
Algorithms<Algorithm> fetch_all(OSSL_LIB_CTX* context, std::span<const Name> names,
                                Algorithm* (*fetch)(OSSL_LIB_CTX*, const char*, const char*)) {
  Algorithms<Algorithm> found;
  for (const Name& name : names) {
    if (Algorithm* const algorithm = fetch(context, name.in_openssl, nullptr)) {
      found.names.push_back(name.in_erlang);
      found.fetched.push_back(algorithm);
    }
  }
  return found;
}

template <typename Function>
bool resolve(void* library, const char* name, Function*& function) {
  function = reinterpret_cast<Function*>(dlsym(library, name));
  return function != nullptr;
}

bool resolve_all(void* library, OpenSsl& loaded) {
  return library != nullptr
#define CLAUSE_OPENSSL_FUNCTION(name) &&resolve(library, #name, loaded.name)
#include "drivers/crypto/openssl.def"
#undef CLAUSE_OPENSSL_FUNCTION
      ;
}

OpenSsl load() {
  OpenSsl loaded;
  if (!resolve_all(dlopen("libcrypto.so.3", RTLD_NOW | RTLD_LOCAL), loaded))
    return {.failure = dlerror()};  // NOLINT(concurrency-mt-unsafe): the message is this thread's.
  // Its clean-up at exit would free what a worker or an offloaded job is still using.
  loaded.OPENSSL_init_crypto(OPENSSL_INIT_NO_ATEXIT, nullptr);
  loaded.context = loaded.OSSL_LIB_CTX_new();
  if (loaded.context == nullptr || loaded.OSSL_PROVIDER_load(loaded.context, "default") == nullptr)
    return {.failure = "its default provider does not start"};
  // Without this one, there is no MD4, single DES, Blowfish, RC2 or RC4.
  loaded.OSSL_PROVIDER_load(loaded.context, "legacy");
  loaded.digests = fetch_all(loaded.context, kDigests, loaded.EVP_MD_fetch);
  loaded.ciphers = fetch_all(loaded.context, kCiphers, loaded.EVP_CIPHER_fetch);
  loaded.macs = fetch_all(loaded.context, kMacs, loaded.EVP_MAC_fetch);
  loaded.ERR_clear_error();
  return loaded;
}

}  // namespace

const OpenSsl& openssl() {
  [[clang::no_destroy]] static const OpenSsl library = load();
  return library;
}

Term refused(Term answer) {
  if (openssl().is_loaded()) openssl().ERR_clear_error();
  return answer;
}

}  // namespace clause::drivers
