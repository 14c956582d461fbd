// CRC-32, Adler-32 and MD5 of I/O data.
#include <zlib.h>

// On x86, Boost reads whole words from any address on purpose.
#pragma clang attribute push(__attribute__((no_sanitize("alignment"))), apply_to = function)
#include <boost/uuid/detail/md5.hpp>
#pragma clang attribute pop

#include "rt/builtins/deep_portions.h"
#include "rt/term/bit_writer.h"
#include "rt/term/iolist.h"

namespace clause {
namespace {

// Adds the bytes to a Sum, which has `void add(bytes)`, and then gives what `Finish` makes of that.
template <typename Sum, Term Finish(Heap&, Sum&)>
Term sum_on(Process& process, Term iodata, Sum sum) {
  // Single bytes and short binaries are gathered, since each call of `add` has its price.
  constexpr std::size_t kMaxGatheredBinary = 64;
  std::array<std::uint8_t, 1024> gathered;
  std::size_t count = 0;
  const auto flush = [&] {
    if (count != 0) sum.add({gathered.data(), std::exchange(count, 0)});
  };
  const Term rest = visit_leaf_portion<LeafBits::kRead>(
      process, iodata,
      [&](Term byte) {
        if (count == gathered.size()) flush();
        gathered[count++] = static_cast<std::uint8_t>(byte.as_small());
        return is_byte(byte);
      },
      [&] [[gnu::always_inline]] (Term bits) {
        // Even an empty binary reduces an Adler sum that is out of range.
        const std::size_t size = bit_size(bits) / 8;
        const bool is_gathered = iodata.is_cons() && size != 0 && size <= kMaxGatheredBinary;
        if (!is_gathered || count + size + kBitsPaddingBytes > gathered.size()) flush();
        if (is_gathered) {
          BitWriter(bit_address_of(&gathered[count])).put_range(bit_address(bits), 8 * size);
          count += size;
        } else {
          sum.add(BinaryBytes(bits).span());
        }
        return is_binary(bits);
      });
  if (rest.is_none()) return process.badarg();
  flush();
  return rest.is_nil() ? Finish(process.heap, sum) : continue_later<sum_on<Sum, Finish>>(process, rest, sum);
}

std::optional<std::size_t> to_uint32(Term term) { return size_up_to(term, UINT32_MAX); }

template <auto Update>
struct Checksum {
  uLong value;

  void add(std::span<const std::uint8_t> bytes) { value = Update(value, bytes.data(), bytes.size()); }
  static Term finish(Heap& /*heap*/, Checksum& sum) { return size_term(sum.value); }
};

template <auto Update>
Term continue_checksum(Process& process, Term previous, Term iodata) {
  using Sum = Checksum<Update>;
  const std::optional<std::size_t> start = to_uint32(previous);
  if (!start) return process.badarg();
  return sum_on<Sum, Sum::finish>(process, iodata, {*start});
}

template <auto Update, int Initial>
Term checksum(Process& process, Term iodata) {
  return continue_checksum<Update>(process, Term::small(Initial), iodata);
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
struct Md5 : boost::uuids::detail::md5 {
  void add(std::span<const std::uint8_t> bytes) { process_bytes(bytes.data(), bytes.size()); }
};
using Md5Bytes = std::array<std::uint8_t, sizeof(Md5)>;

Term save_context(Heap& heap, Md5& md5) { return make_binary(heap, std::bit_cast<Md5Bytes>(md5)); }

std::optional<Md5> load_context(Term context) {
  if (!is_binary(context) || byte_size(context) != sizeof(Md5)) return std::nullopt;
  Md5Bytes bytes{};
  copy_bits(bit_address_of(bytes.data()), bit_address(context), bit_size(context));
  return std::bit_cast<Md5>(bytes);
}

// Boost gives the digest as four numbers, each to be read with its highest byte first.
Term finish(Heap& heap, Md5& md5) {
  Md5::digest_type digest{};
  md5.get_digest(digest);
  for (auto& word : digest) word = std::byteswap(word);
  return make_bits(heap, bit_address_of(digest), 8 * sizeof digest);
}

Term md5_of(Process& process, Term iodata) { return sum_on<Md5, finish>(process, iodata, {}); }

Term md5_init(Caller& caller) {
  // Static, so that the bytes which the constructor leaves alone are zero.
  static const Md5 initial;
  Md5 md5 = initial;
  return save_context(caller.heap, md5);
}

Term md5_update(Process& process, Term context, Term iodata) {
  const std::optional<Md5> md5 = load_context(context);
  return md5 ? sum_on<Md5, save_context>(process, iodata, *md5) : process.badarg();
}

Term md5_final(Caller& caller, Term context) {
  std::optional<Md5> md5 = load_context(context);
  return md5 ? finish(caller.heap, *md5) : caller.badarg();
}

constexpr Builtin kRows[] = {
    long_builtin<"erlang", "crc32", checksum<crc32_z, 0>>(Type::kSmall),
    long_builtin<"erlang", "crc32", continue_checksum<crc32_z>>(Type::kSmall),
    builtin<"erlang", "crc32_combine", combine_checksums<crc32_combine>>(kPure, Type::kSmall),
    long_builtin<"erlang", "adler32", checksum<adler32_z, 1>>(Type::kSmall),
    long_builtin<"erlang", "adler32", continue_checksum<adler32_z>>(Type::kSmall),
    builtin<"erlang", "adler32_combine", combine_checksums<combine_adler32>>(kPure, Type::kSmall),
    long_builtin<"erlang", "md5", md5_of>(Type::kBits),
    builtin<"erlang", "md5_init", md5_init>(kPure, Type::kBits),
    long_builtin<"erlang", "md5_update", md5_update>(Type::kBits),
    builtin<"erlang", "md5_final", md5_final>(kPure, Type::kBits),
};

}  // namespace

std::span<const Builtin> checksum_builtins() { return kRows; }

}  // namespace clause
