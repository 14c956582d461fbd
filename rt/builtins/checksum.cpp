// CRC-32, Adler-32 and MD5 of I/O data.
#include <zlib.h>

#include <boost/uuid/detail/md5.hpp>

#include "rt/builtins/builtin.h"
#include "rt/builtins/sizes.h"
#include "rt/term/bits.h"
#include "rt/term/iolist.h"

namespace clause {
namespace {

// Calls `consume` with the bytes. False, unless `iodata` is I/O data.
bool with_bytes(Caller& caller, Term iodata, auto consume) {
  const std::optional<std::size_t> size = iodata_size(iodata);
  if (!size || *size > kMaxByteSize) return false;
  charge_bytes(caller, *size);
  consume(BinaryBytes(iodata.is_bits() ? iodata : flatten_to_bits(caller.heap, iodata, *size * 8)).span());
  return true;
}

std::optional<std::size_t> to_uint32(Term term) { return size_up_to(term, UINT32_MAX); }

template <auto Update>
Term continue_checksum(Caller& caller, Term previous, Term iodata) {
  const std::optional<std::size_t> start = to_uint32(previous);
  if (!start) return caller.badarg();
  uLong sum = *start;
  const auto update = [&](std::span<const std::uint8_t> bytes) {
    sum = Update(sum, bytes.data(), bytes.size());
  };
  return with_bytes(caller, iodata, update) ? size_term(sum) : caller.badarg();
}

template <auto Update, int Initial>
Term checksum(Caller& caller, Term iodata) {
  return continue_checksum<Update>(caller, Term::small(Initial), iodata);
}

template <auto Combine>
Term combine_checksums(Caller& caller, Term first, Term second, Term second_size) {
  const std::optional<std::size_t> left = to_uint32(first);
  const std::optional<std::size_t> right = to_uint32(second);
  const std::optional<std::size_t> size = to_uint32(second_size);
  if (!left || !right || !size) return caller.badarg();
  return size_term(Combine(*left, *right, static_cast<z_off_t>(*size)));
}

// Of an empty second part, OTP ignores the sum that it is given.
uLong combine_adler32(uLong first, uLong second, z_off_t second_size) {
  return second_size == 0 ? first : adler32_combine(first, second, second_size);
}

// A context is a binary with the bytes of one of these. Any bytes are safe to use as one.
using Md5 = boost::uuids::detail::md5;
using Md5Bytes = std::array<std::uint8_t, sizeof(Md5)>;

Term save_context(Heap& heap, const Md5& md5) { return make_binary(heap, std::bit_cast<Md5Bytes>(md5)); }

std::optional<Md5> load_context(Term context) {
  if (!is_binary(context) || byte_size(context) != sizeof(Md5)) return std::nullopt;
  Md5Bytes bytes{};
  copy_bits(bit_address_of(bytes.data()), bit_address(context), bit_size(context));
  return std::bit_cast<Md5>(bytes);
}

bool feed(Caller& caller, Md5& md5, Term iodata) {
  return with_bytes(caller, iodata, [&](std::span<const std::uint8_t> bytes) {
    md5.process_bytes(bytes.data(), bytes.size());
  });
}

// Boost gives the digest as four numbers, each to be read with its highest byte first.
Term finish(Heap& heap, Md5& md5) {
  Md5::digest_type digest{};
  md5.get_digest(digest);
  for (auto& word : digest) word = std::byteswap(word);
  return make_bits(heap, bit_address_of(digest), 8 * sizeof digest);
}

Term md5_of(Caller& caller, Term iodata) {
  Md5 md5;
  return feed(caller, md5, iodata) ? finish(caller.heap, md5) : caller.badarg();
}

Term md5_init(Caller& caller) {
  // Static, so that the bytes which the constructor leaves alone are zero.
  static const Md5 initial;
  return save_context(caller.heap, initial);
}

Term md5_update(Caller& caller, Term context, Term iodata) {
  std::optional<Md5> md5 = load_context(context);
  return md5 && feed(caller, *md5, iodata) ? save_context(caller.heap, *md5) : caller.badarg();
}

Term md5_final(Caller& caller, Term context) {
  std::optional<Md5> md5 = load_context(context);
  return md5 ? finish(caller.heap, *md5) : caller.badarg();
}

constexpr Builtin kRows[] = {
    builtin<"erlang", "crc32", checksum<crc32_z, 0>>(kPure, Type::kSmall),
    builtin<"erlang", "crc32", continue_checksum<crc32_z>>(kPure, Type::kSmall),
    builtin<"erlang", "crc32_combine", combine_checksums<crc32_combine>>(kPure, Type::kSmall),
    builtin<"erlang", "adler32", checksum<adler32_z, 1>>(kPure, Type::kSmall),
    builtin<"erlang", "adler32", continue_checksum<adler32_z>>(kPure, Type::kSmall),
    builtin<"erlang", "adler32_combine", combine_checksums<combine_adler32>>(kPure, Type::kSmall),
    builtin<"erlang", "md5", md5_of>(kPure, Type::kBits),
    builtin<"erlang", "md5_init", md5_init>(kPure, Type::kBits),
    builtin<"erlang", "md5_update", md5_update>(kPure, Type::kBits),
    builtin<"erlang", "md5_final", md5_final>(kPure, Type::kBits),
};

}  // namespace

std::span<const Builtin> checksum_builtins() { return kRows; }

}  // namespace clause
