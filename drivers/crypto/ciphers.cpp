// Symmetric ciphers: as streams with padding, and with authentication.
#include <climits>

#include "drivers/crypto/work.h"
#include "drivers/drivers.h"
#include "rt/term/construct.h"

namespace clause::drivers {
namespace {

using Bytes = std::span<const std::uint8_t>;

Term mode_of(const EVP_CIPHER* cipher) {
  switch (openssl().EVP_CIPHER_get_mode(cipher)) {
    case EVP_CIPH_ECB_MODE: return "ecb_mode"_atom;
    case EVP_CIPH_CBC_MODE: return "cbc_mode"_atom;
    case EVP_CIPH_CFB_MODE: return "cfb_mode"_atom;
    case EVP_CIPH_OFB_MODE: return "ofb_mode"_atom;
    case EVP_CIPH_CTR_MODE: return "ctr_mode"_atom;
    case EVP_CIPH_GCM_MODE: return "gcm_mode"_atom;
    case EVP_CIPH_CCM_MODE: return "ccm_mode"_atom;
    case EVP_CIPH_STREAM_CIPHER: return "stream_cipher"_atom;
    default: return "undefined"_atom;
  }
}

bool is_aead(const EVP_CIPHER* cipher) {
  return (openssl().EVP_CIPHER_get_flags(cipher) & EVP_CIPH_FLAG_AEAD_CIPHER) != 0;
}

Term cipher_info(Caller& caller, Term name) {
  const OpenSsl& ssl = openssl();
  const EVP_CIPHER* const cipher = ssl.ciphers.find(name);
  if (cipher == nullptr) return refused();
  return tuple_of(caller.heap, Term::small(ssl.EVP_CIPHER_get_type(cipher)), mode_of(cipher),
                  boolean(is_aead(cipher)), Term::small(ssl.EVP_CIPHER_get_key_length(cipher)),
                  Term::small(ssl.EVP_CIPHER_get_iv_length(cipher)),
                  Term::small(ssl.EVP_CIPHER_get_block_size(cipher)));
}

// One run of a cipher. What gives a bool gives false if OpenSSL refuses.
class Cipher {
 public:
  bool start(const EVP_CIPHER* algorithm, bool encrypts) {
    return context_ != nullptr && ssl_.EVP_CipherInit_ex2(context_.get(), algorithm, nullptr, nullptr,
                                                          encrypts ? 1 : 0, nullptr) == 1;
  }

  bool set_key_size(std::size_t size) {
    return size != 0 && size <= INT_MAX &&
           ssl_.EVP_CIPHER_CTX_set_key_length(context_.get(), static_cast<int>(size)) == 1;
  }

  // Both have the sizes that the cipher expects.
  bool set_key(const std::uint8_t* key, const std::uint8_t* iv) {
    return ssl_.EVP_CipherInit_ex2(context_.get(), nullptr, key, iv, -1, nullptr) == 1;
  }

  void set_pkcs_padding(bool pads) { ssl_.EVP_CIPHER_CTX_set_padding(context_.get(), pads ? 1 : 0); }

  bool control(int request, std::size_t size, const void* data) {
    return size != 0 && size <= INT_MAX &&
           ssl_.EVP_CIPHER_CTX_ctrl(context_.get(), request, static_cast<int>(size),
                                    const_cast<void*>(data)) > 0;
  }

  // With a null `data`, this declares the size of the text, as CCM needs.
  bool authenticate(const std::uint8_t* data, std::size_t size) {
    int written = 0;
    return size <= INT_MAX &&
           ssl_.EVP_CipherUpdate(context_.get(), nullptr, &written, data, static_cast<int>(size)) == 1;
  }

  // Moves `out` past what it writes, which is at most a block more than the input.
  bool update(Bytes input, std::uint8_t*& out) {
    constexpr std::size_t kMaxStepBytes = std::size_t{1} << 30;
    // Empty input takes a step too, since that is where CCM checks its tag.
    while (true) {
      const std::size_t size = std::min(input.size(), kMaxStepBytes);
      int written = 0;
      if (ssl_.EVP_CipherUpdate(context_.get(), out, &written, input.data(), static_cast<int>(size)) != 1)
        return false;
      out += written;
      input = input.subspan(size);
      if (input.empty()) return true;
    }
  }

  // Writes at most a block.
  bool finish(std::uint8_t*& out) {
    int written = 0;
    if (ssl_.EVP_CipherFinal_ex(context_.get(), out, &written) != 1) return false;
    out += written;
    return true;
  }

 private:
  const OpenSsl& ssl_ = openssl();
  std::unique_ptr<EVP_CIPHER_CTX, FreeWith<&OpenSsl::EVP_CIPHER_CTX_free>> context_{
      ssl_.EVP_CIPHER_CTX_new()};
};

// What write(out) writes, which is at most a block more than `input_size`. False if it fails.
Term output_of(Heap& heap, std::size_t input_size, auto write) {
  const UnfilledBits room = allocate_binary(heap, input_size + EVP_MAX_BLOCK_LENGTH);
  std::uint8_t* end = room.data;
  return write(end) ? slice_binary(heap, room.term, 0, static_cast<std::size_t>(end - room.data)) : refused();
}

struct Stream {
  Mutex mutex;
  Cipher cipher CLAUSE_GUARDED_BY(mutex);
  std::size_t size CLAUSE_GUARDED_BY(mutex) = 0;  // of all the input
  bool is_finished CLAUSE_GUARDED_BY(mutex) = false;
  // These never change.
  Term name = Term::none();
  Term encrypts = Term::none();
  Term padding = Term::none();
};

Term stream_start(Process& process, Term name, Term key, Term iv, Term encrypts, Term padding) {
  const EVP_CIPHER* const algorithm = openssl().ciphers.find(name);
  if (algorithm == nullptr || !is_binary(key) || !is_binary(iv) || !is_boolean(encrypts) ||
      !padding.is_atom())
    return refused();
  const auto stream = std::make_shared<Stream>();
  stream->name = name;
  stream->encrypts = encrypts;
  stream->padding = padding;
  const Hold hold(stream->mutex);
  if (!stream->cipher.start(algorithm, encrypts == "true"_atom)) return refused();
  if (!stream->cipher.set_key_size(byte_size(key))) return refused("bad_key"_atom);
  if (std::cmp_not_equal(byte_size(iv), openssl().EVP_CIPHER_get_iv_length(algorithm))) return "bad_iv"_atom;
  if (!stream->cipher.set_key(BinaryBytes(key).data(), BinaryBytes(iv).data())) return refused();
  stream->cipher.set_pkcs_padding(padding == "pkcs_padding"_atom);
  return make_state(process, stream);
}

Term stream_update(Process& process, Term handle, Term data) {
  const std::shared_ptr<Stream> stream = state_of<Stream>(handle);
  if (stream == nullptr || !is_binary(data)) return "bad_state"_atom;
  return run_job(process, byte_size(data), [stream, input = HeldBytes(data)](Heap& heap) {
    return output_of(heap, input.size(), [&](std::uint8_t*& out) {
      const Hold hold(stream->mutex);
      stream->size += input.size();
      return stream->cipher.update(input.span(), out);
    });
  });
}

Term stream_finish(Caller& caller, Term handle, Term filler) {
  const std::shared_ptr<Stream> stream = state_of<Stream>(handle);
  if (stream == nullptr) return "bad_state"_atom;
  const bool drops_rest = !is_binary(filler);
  const BinaryBytes bytes(drops_rest ? make_binary(caller.heap, "") : filler);
  return output_of(caller.heap, bytes.size() + EVP_MAX_BLOCK_LENGTH, [&](std::uint8_t*& out) {
    const Hold hold(stream->mutex);
    stream->is_finished = true;
    return drops_rest || (stream->cipher.update(bytes.span(), out) && stream->cipher.finish(out));
  });
}

Term stream_info(Caller& caller, Term handle) {
  const std::shared_ptr<Stream> stream = state_of<Stream>(handle);
  if (stream == nullptr) return "bad_state"_atom;
  const Hold hold(stream->mutex);
  return tuple_of(caller.heap, stream->name, stream->encrypts, stream->padding, size_term(stream->size),
                  boolean(stream->is_finished));
}

struct Message {
  const EVP_CIPHER* algorithm;
  HeldBytes key;
  HeldBytes iv;
  HeldBytes text;
  HeldBytes associated_data;
};

// Makes `cipher` ready for the text. `tag` is null to encrypt. Gives ok, or what was wrong.
Term prepare(Cipher& cipher, const Message& message, const std::uint8_t* tag, std::size_t tag_size) {
  const bool is_ccm = openssl().EVP_CIPHER_get_mode(message.algorithm) == EVP_CIPH_CCM_MODE;
  if (!cipher.start(message.algorithm, tag == nullptr)) return refused();
  if (!cipher.set_key_size(message.key.size())) return refused("bad_key"_atom);
  if (!cipher.control(EVP_CTRL_AEAD_SET_IVLEN, message.iv.size(), nullptr)) return refused("bad_iv"_atom);
  if (is_ccm && !cipher.control(EVP_CTRL_AEAD_SET_TAG, tag_size, tag)) return refused("bad_tag"_atom);
  const bool is_ready = cipher.set_key(message.key.data(), message.iv.data()) &&
                        (is_ccm ? cipher.authenticate(nullptr, message.text.size())
                                : tag == nullptr || cipher.control(EVP_CTRL_AEAD_SET_TAG, tag_size, tag)) &&
                        cipher.authenticate(message.associated_data.data(), message.associated_data.size());
  return is_ready ? "ok"_atom : refused();
}

// Gives the other text, or what was wrong.
Term transform(Heap& heap, Cipher& cipher, const Message& message, const std::uint8_t* tag,
               std::size_t tag_size) {
  if (const Term outcome = prepare(cipher, message, tag, tag_size); outcome != "ok"_atom) return outcome;
  return output_of(heap, message.text.size(), [&](std::uint8_t*& out) {
    return cipher.update(message.text.span(), out) && cipher.finish(out);
  });
}

// `parts` is {Key, IV, Text, AssociatedData}.
std::optional<Message> read_message(Term name, Term parts) {
  const EVP_CIPHER* const algorithm = openssl().ciphers.find(name);
  if (algorithm == nullptr || !is_aead(algorithm) || !is_tuple_of_size(parts, 4) ||
      !std::ranges::all_of(parts.as_tuple(), is_binary))
    return std::nullopt;
  const std::span<const Term> part = parts.as_tuple();
  return Message{algorithm, HeldBytes(part[0]), HeldBytes(part[1]), HeldBytes(part[2]), HeldBytes(part[3])};
}

std::size_t work_of(const Message& message) { return message.text.size() + message.associated_data.size(); }

Term seal(Process& process, Term name, Term parts, Term tag_bytes) {
  std::optional<Message> given = read_message(name, parts);
  const std::optional<std::size_t> tag_size = size_up_to(tag_bytes, UINT16_MAX);
  if (!given || !tag_size) return refused();
  const std::size_t work = work_of(*given);
  return run_job(process, work, [message = std::move(*given), tag_size = *tag_size](Heap& heap) {
    Cipher cipher;
    const Term text = transform(heap, cipher, message, nullptr, tag_size);
    if (text.is_atom()) return text;
    const UnfilledBits tag = allocate_binary(heap, tag_size);
    return cipher.control(EVP_CTRL_AEAD_GET_TAG, tag_size, tag.data) ? tuple_of(heap, text, tag.term)
                                                                     : refused();
  });
}

Term unseal(Process& process, Term name, Term parts, Term given_tag) {
  std::optional<Message> given = read_message(name, parts);
  if (!given || !is_binary(given_tag)) return refused();
  const std::size_t work = work_of(*given);
  return run_job(process, work, [message = std::move(*given), tag = HeldBytes(given_tag)](Heap& heap) {
    Cipher cipher;
    return transform(heap, cipher, message, tag.data(), tag.size());
  });
}

constexpr Builtin kRows[] = {
    builtin<"clause_openssl", "cipher_info", cipher_info>(kImpure),
    builtin<"clause_openssl", "stream_start", stream_start>(kImpure),
    builtin<"clause_openssl", "stream_update", stream_update>(kImpure),
    builtin<"clause_openssl", "stream_finish", stream_finish>(kImpure),
    builtin<"clause_openssl", "stream_info", stream_info>(kImpure),
    builtin<"clause_openssl", "seal", seal>(kImpure),
    builtin<"clause_openssl", "unseal", unseal>(kImpure),
};

}  // namespace

std::span<const Builtin> ciphers_builtins() { return kRows; }

}  // namespace clause::drivers
