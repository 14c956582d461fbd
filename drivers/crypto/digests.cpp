// Hashes, MACs, key derivation and random bytes.
#include <openssl/core_names.h>

#include <climits>

#include "drivers/crypto/work.h"
#include "drivers/drivers.h"
#include "rt/term/construct.h"
#include "rt/term/number.h"

namespace clause::drivers {
namespace {

Term load(Caller& caller) {
  const OpenSsl& ssl = openssl();
  Heap& heap = caller.heap;
  if (!ssl.is_loaded()) return tuple_of(heap, "error"_atom, make_binary(heap, ssl.failure));
  return tuple_of(heap, "ok"_atom, make_unsigned(heap, ssl.OpenSSL_version_num()),
                  make_binary(heap, ssl.OpenSSL_version(OPENSSL_VERSION)),
                  make_binary(heap, OPENSSL_VERSION_TEXT));
}

template <auto Sort>
Term names(Caller& caller) {
  return list_from(caller.heap, (openssl().*Sort).names);
}

// Hashes. A state never changes once Erlang code has it.

using DigestContext = std::unique_ptr<EVP_MD_CTX, FreeWith<&OpenSsl::EVP_MD_CTX_free>>;

// Null, unless `state` is that of a hash.
DigestContext copy_digest(Term state) {
  const std::shared_ptr<EVP_MD_CTX> original = state_of<EVP_MD_CTX>(state);
  if (original == nullptr) return nullptr;
  DigestContext copy(openssl().EVP_MD_CTX_new());
  return copy != nullptr && openssl().EVP_MD_CTX_copy_ex(copy.get(), original.get()) == 1 ? std::move(copy)
                                                                                          : nullptr;
}

Term digest_info(Caller& caller, Term name) {
  const OpenSsl& ssl = openssl();
  const EVP_MD* const digest = ssl.digests.find(name);
  if (digest == nullptr) return refused();
  return tuple_of(caller.heap, Term::small(ssl.EVP_MD_get_type(digest)),
                  Term::small(ssl.EVP_MD_get_size(digest)), Term::small(ssl.EVP_MD_get_block_size(digest)));
}

// `crypto` cuts long data into pieces for this and for digest_update.
Term digest(Caller& caller, Term name, Term data) {
  const EVP_MD* const algorithm = openssl().digests.find(name);
  if (algorithm == nullptr || !is_binary(data)) return refused();
  const BinaryBytes bytes(data);
  std::array<std::uint8_t, EVP_MAX_MD_SIZE> result{};
  unsigned size = 0;
  charge_elements(caller, bytes.size());
  if (openssl().EVP_Digest(bytes.data(), bytes.size(), result.data(), &size, algorithm, nullptr) != 1)
    return refused();
  return make_binary(caller.heap, std::span(result).first(size));
}

Term digest_start(Process& process, Term name) {
  const EVP_MD* const algorithm = openssl().digests.find(name);
  if (algorithm == nullptr) return refused();
  DigestContext context(openssl().EVP_MD_CTX_new());
  if (context == nullptr || openssl().EVP_DigestInit_ex2(context.get(), algorithm, nullptr) != 1)
    return refused();
  return make_state<EVP_MD_CTX>(process, std::move(context));
}

Term digest_update(Process& process, Term state, Term data) {
  DigestContext context = copy_digest(state);
  if (context == nullptr || !is_binary(data)) return refused();
  const BinaryBytes bytes(data);
  charge_elements(process, bytes.size());
  if (openssl().EVP_DigestUpdate(context.get(), bytes.data(), bytes.size()) != 1) return refused();
  return make_state<EVP_MD_CTX>(process, std::move(context));
}

Term digest_finish(Caller& caller, Term state) {
  const DigestContext context = copy_digest(state);
  std::array<std::uint8_t, EVP_MAX_MD_SIZE> result{};
  unsigned size = 0;
  if (context == nullptr || openssl().EVP_DigestFinal_ex(context.get(), result.data(), &size) != 1)
    return refused();
  return make_binary(caller.heap, std::span(result).first(size));
}

Term digest_squeeze(Process& process, Term state, Term size_bytes) {
  DigestContext context = copy_digest(state);
  const std::optional<std::size_t> size = size_up_to(size_bytes, INT_MAX);
  if (context == nullptr || !size) return refused();
  return run_job(process, *size, [context = std::move(context), size = *size](Heap& heap) {
    return filled_binary(heap, size, [&](std::uint8_t* out) {
      return openssl().EVP_DigestFinalXOF(context.get(), out, size);
    });
  });
}

// MACs. A state changes in place.

struct MacState {
  Mutex mutex;
  // Null once it is finished.
  std::unique_ptr<EVP_MAC_CTX, FreeWith<&OpenSsl::EVP_MAC_CTX_free>> context CLAUSE_GUARDED_BY(mutex);
};

OSSL_PARAM text_parameter(const char* key, const char* text) {
  // OpenSSL only reads it.
  return OSSL_PARAM_utf8_string(key, const_cast<char*>(text), std::strlen(text));
}

// The digest or the cipher beneath a MAC. Poly1305 has none.
OSSL_PARAM mac_parameter(Term type, Term beneath) {
  const OpenSsl& ssl = openssl();
  if (const EVP_MD* const digest = type == "hmac"_atom ? ssl.digests.find(beneath) : nullptr)
    return text_parameter(OSSL_MAC_PARAM_DIGEST, ssl.EVP_MD_get0_name(digest));
  // OpenSSL 3.0 would take any mode, and make a MAC of one byte.
  const EVP_CIPHER* const cipher = type == "cmac"_atom ? ssl.ciphers.find(beneath) : nullptr;
  if (cipher != nullptr && ssl.EVP_CIPHER_get_mode(cipher) == EVP_CIPH_CBC_MODE)
    return text_parameter(OSSL_MAC_PARAM_CIPHER, ssl.EVP_CIPHER_get0_name(cipher));
  return OSSL_PARAM_END;
}

Term mac_start(Process& process, Term type, Term beneath, Term key) {
  const OpenSsl& ssl = openssl();
  EVP_MAC* const algorithm = ssl.macs.find(type);
  if (algorithm == nullptr || !is_binary(key)) return refused();
  const auto state = std::make_shared<MacState>();
  const Hold hold(state->mutex);
  state->context.reset(ssl.EVP_MAC_CTX_new(algorithm));
  const BinaryBytes bytes(key);
  const OSSL_PARAM parameters[] = {mac_parameter(type, beneath), OSSL_PARAM_END};
  if (state->context == nullptr ||
      ssl.EVP_MAC_init(state->context.get(), bytes.data(), bytes.size(), parameters) != 1)
    return refused();
  return make_state(process, state);
}

Term mac_update(Process& process, Term handle, Term data) {
  const std::shared_ptr<MacState> state = state_of<MacState>(handle);
  if (state == nullptr || !is_binary(data)) return "bad_state"_atom;
  return run_job(process, byte_size(data), [state, bytes = HeldBytes(data)](Heap& /*heap*/) {
    const Hold hold(state->mutex);
    const bool is_done = state->context != nullptr &&
                         openssl().EVP_MAC_update(state->context.get(), bytes.data(), bytes.size()) == 1;
    return is_done ? "ok"_atom : refused();
  });
}

Term mac_finish(Caller& caller, Term handle) {
  const std::shared_ptr<MacState> state = state_of<MacState>(handle);
  if (state == nullptr) return "bad_state"_atom;
  const Hold hold(state->mutex);
  const auto context = std::exchange(state->context, nullptr);
  std::array<std::uint8_t, EVP_MAX_MD_SIZE> result{};
  std::size_t size = 0;
  if (context == nullptr || openssl().EVP_MAC_final(context.get(), result.data(), &size, result.size()) != 1)
    return refused();
  return make_binary(caller.heap, std::span(result).first(size));
}

// OpenSSL takes these sizes as ints.
bool is_short_binary(Term term) { return is_binary(term) && byte_size(term) <= INT_MAX; }

Term pbkdf2(Process& process, Term name, Term password, Term salt, Term iterations, Term size_bytes) {
  constexpr std::size_t kWorkPerKeyByte = 16;  // in each iteration
  const EVP_MD* const algorithm = openssl().digests.find(name);
  const std::size_t rounds = size_up_to(iterations, INT_MAX).value_or(0);
  const std::size_t size = size_up_to(size_bytes, INT_MAX).value_or(0);
  if (algorithm == nullptr || !is_short_binary(password) || !is_short_binary(salt) || rounds == 0 ||
      size == 0)
    return refused();
  const std::size_t work =
      std::min<std::size_t>(rounds * (size + EVP_MAX_MD_SIZE), INT_MAX) * kWorkPerKeyByte;
  return run_job(process, work + byte_size(password) + byte_size(salt),
                 [=, secret = HeldBytes(password), seasoning = HeldBytes(salt)](Heap& heap) {
                   return filled_binary(heap, size, [&](std::uint8_t* out) {
                     return openssl().PKCS5_PBKDF2_HMAC(
                         reinterpret_cast<const char*>(secret.data()), static_cast<int>(secret.size()),
                         seasoning.data(), static_cast<int>(seasoning.size()), static_cast<int>(rounds),
                         algorithm, static_cast<int>(size), out);
                   });
                 });
}

Term equal_in_constant_time(Caller& caller, Term left, Term right) {
  if (!openssl().is_loaded() || !is_binary(left) || !is_binary(right) || byte_size(left) != byte_size(right))
    return caller.badarg();
  charge_bytes(caller, byte_size(left));
  return boolean(
      openssl().CRYPTO_memcmp(BinaryBytes(left).data(), BinaryBytes(right).data(), byte_size(left)) == 0);
}

Term exclusive_or(Caller& caller, Term left, Term right) {
  if (!is_binary(left) || !is_binary(right) || byte_size(left) != byte_size(right)) return caller.badarg();
  charge_bytes(caller, byte_size(left));
  const BinaryBytes first(left);
  const UnfilledBits result = allocate_binary(caller.heap, first.size());
  std::transform(first.data(), first.data() + first.size(), BinaryBytes(right).data(), result.data,
                 std::bit_xor<std::uint8_t>());
  return result.term;
}

Term random_bytes(Process& process, Term size_bytes) {
  const std::optional<std::size_t> size = size_up_to(size_bytes, INT_MAX);
  if (!size) return process.badarg();
  if (!openssl().is_loaded()) return refused();
  return run_job(process, *size, [size = *size](Heap& heap) {
    return filled_binary(heap, size,
                         [&](std::uint8_t* out) { return openssl().RAND_bytes_ex(nullptr, out, size, 0); });
  });
}

Term add_entropy(Caller& caller, Term seed) {
  if (!openssl().is_loaded() || !is_short_binary(seed)) return caller.badarg();
  openssl().RAND_seed(BinaryBytes(seed).data(), static_cast<int>(byte_size(seed)));
  return "ok"_atom;
}

constexpr Builtin kRows[] = {
    builtin<"clause_openssl", "load", load>(kImpure),
    builtin<"clause_openssl", "digests", names<&OpenSsl::digests>>(kImpure),
    builtin<"clause_openssl", "ciphers", names<&OpenSsl::ciphers>>(kImpure),
    builtin<"clause_openssl", "macs", names<&OpenSsl::macs>>(kImpure),
    builtin<"clause_openssl", "digest_info", digest_info>(kImpure),
    builtin<"clause_openssl", "digest", digest>(kImpure),
    builtin<"clause_openssl", "digest_start", digest_start>(kImpure),
    builtin<"clause_openssl", "digest_update", digest_update>(kImpure),
    builtin<"clause_openssl", "digest_finish", digest_finish>(kImpure),
    builtin<"clause_openssl", "digest_squeeze", digest_squeeze>(kImpure),
    builtin<"clause_openssl", "mac_start", mac_start>(kImpure),
    builtin<"clause_openssl", "mac_update", mac_update>(kImpure),
    builtin<"clause_openssl", "mac_finish", mac_finish>(kImpure),
    builtin<"clause_openssl", "pbkdf2", pbkdf2>(kImpure),
    builtin<"clause_openssl", "equal_in_constant_time", equal_in_constant_time>(kImpure),
    builtin<"clause_openssl", "exclusive_or", exclusive_or>(kPure, Type::kBits),
    builtin<"clause_openssl", "random_bytes", random_bytes>(kImpure),
    builtin<"clause_openssl", "add_entropy", add_entropy>(kImpure),
};

}  // namespace

std::span<const Builtin> digests_builtins() { return kRows; }

}  // namespace clause::drivers
