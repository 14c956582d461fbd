// The module `binary`, but for searching (binary_search.cpp) and what it shares with `erlang`
// (bitstring.cpp).
#include <algorithm>

#include "rt/builtins/portions.h"
#include "rt/term/bit_syntax.h"
#include "rt/term/bits.h"
#include "rt/term/number.h"

namespace clause {
namespace {

Term at(Caller& caller, Term binary, Term position) {
  if (!is_binary(binary) || bit_size(binary) == 0) return caller.badarg();
  const std::optional<std::size_t> index = size_up_to(position, byte_size(binary) - 1);
  return index ? size_term(load_bits(bit_address(binary) + *index * 8, 8)) : caller.badarg();
}

Term first(Caller& caller, Term binary) { return at(caller, binary, Term::small(0)); }

Term last(Caller& caller, Term binary) {
  return binary.is_bits() ? at(caller, binary, size_term(byte_size(binary) - 1)) : caller.badarg();
}

// Fills `result` from `done` on: first from `binary`, and then from its own start, doubling.
[[gnu::always_inline]] inline Term repeat_on(Process& process, Term binary, Term result, std::size_t done) {
  std::uint8_t* const data = byte_at(bit_address(result));
  const std::size_t size = byte_size(binary);
  const std::size_t end = std::min(byte_size(result), done + kPortionBytes);
  charge_bytes(process, end - done);
  std::size_t phase = 0;
  if (done < size) {
    const std::size_t count = std::min(size, end) - done;
    copy_bits(bit_address_of(data + done), bit_address(binary) + 8 * done, 8 * count);
    done += count;
  } else if (done != 0) {
    phase = done % size;
  }
  for (; done < end; done += done - phase)
    std::memcpy(data + done, data + phase, std::min(done - phase, end - done));
  return end == byte_size(result) ? result : continue_later<repeat_on>(process, binary, result, end);
}

Term repeat(Process& process, Term binary, Term times) {
  const std::optional<std::uint64_t> count = to_uint64(times);
  if (!is_binary(binary) || !count) return process.badarg();
  const std::size_t size = byte_size(binary);
  if (size != 0 && *count > kMaxByteSize / size) return process.system_limit();
  return repeat_on(process, binary, allocate_binary(process.heap, size * *count).term, 0);
}

Term copy(Process& process, Term binary) { return repeat(process, binary, Term::small(1)); }

std::optional<BitSegment> unsigned_segment(Term endianness) {
  if (endianness != "big"_atom && endianness != "little"_atom) return std::nullopt;
  return BitSegment{.is_little_endian = endianness == "little"_atom, .unit = 8};
}

Term decode_unsigned(Caller& caller, Term binary, Term endianness) {
  const std::optional<BitSegment> segment = unsigned_segment(endianness);
  if (!is_binary(binary) || !segment) return caller.badarg();
  charge_bytes(caller, byte_size(binary));
  const Term integer = read_number(caller.heap, *segment, bit_address(binary), bit_size(binary));
  return integer.is_none() ? caller.system_limit() : integer;
}

Term encode_unsigned(Caller& caller, Term integer, Term endianness) {
  const std::optional<BitSegment> segment = unsigned_segment(endianness);
  if (!integer.is_integer() || IntegerView(integer).is_negative() || !segment) return caller.badarg();
  const std::size_t size = std::max<std::size_t>(1, bytes_for_bits(IntegerView(integer).size_bits()));
  charge_bytes(caller, size);
  if (!segment->is_little_endian) return bits_of_field(caller.heap, integer, size_term(8 * size));
  return build_bits(caller.heap, std::array{segment->encode(), integer, size_term(size)});
}

Term decode_big_endian(Caller& caller, Term binary) { return decode_unsigned(caller, binary, "big"_atom); }
Term encode_big_endian(Caller& caller, Term integer) { return encode_unsigned(caller, integer, "big"_atom); }

std::size_t common_prefix_size(std::string_view left, std::string_view right) {
  return static_cast<std::size_t>(std::ranges::mismatch(left, right).in1 - left.begin());
}

std::size_t common_suffix_size(std::string_view left, std::string_view right) {
  return static_cast<std::size_t>(
      std::mismatch(left.rbegin(), left.rend(), right.rbegin(), right.rend()).first - left.rbegin());
}

template <std::size_t CommonSize(std::string_view, std::string_view)>
Term longest_common(Caller& caller, Term list) {
  if (!list.is_cons() || !is_binary(list.head())) return caller.badarg();
  const BinaryBytes model(list.head());
  std::size_t longest = model.size();
  for (list = list.tail(); list.is_cons() && is_binary(list.head()); list = list.tail()) {
    const std::size_t size = CommonSize(model.view(), BinaryBytes(list.head()).view());
    caller.charge(1);
    charge_bytes(caller, size);
    longest = std::min(longest, size);
  }
  return list.is_nil() ? size_term(longest) : caller.badarg();
}

// A short binary leaves its buffer at the next collection, so it keeps nothing alive.
Term referenced_byte_size(Caller& caller, Term bits) {
  if (!bits.is_bits()) return caller.badarg();
  const Term owner = bits_object(bits).owner;
  if (owner.is_nil() || bit_size(bits) <= kMaxInlineBits) return size_term(byte_size(bits));
  return size_term(owned_buffer(owner)->capacity_bytes());
}

constexpr Builtin kRows[] = {
    builtin<"binary", "at", at>(kPure, Type::kSmall),
    builtin<"binary", "first", first>(kPure, Type::kSmall),
    builtin<"binary", "last", last>(kPure, Type::kSmall),
    long_builtin<"binary", "copy", copy>(Type::kBits),
    long_builtin<"binary", "copy", repeat>(Type::kBits),
    builtin<"binary", "decode_unsigned", decode_big_endian>(kPure, Type::kInteger),
    builtin<"binary", "decode_unsigned", decode_unsigned>(kPure, Type::kInteger),
    builtin<"binary", "encode_unsigned", encode_big_endian>(kPure, Type::kBits),
    builtin<"binary", "encode_unsigned", encode_unsigned>(kPure, Type::kBits),
    builtin<"binary", "longest_common_prefix", longest_common<common_prefix_size>>(kPure, Type::kSmall),
    builtin<"binary", "longest_common_suffix", longest_common<common_suffix_size>>(kPure, Type::kSmall),
    builtin<"binary", "referenced_byte_size", referenced_byte_size>(kImpure, Type::kSmall),
};

}  // namespace

std::span<const Builtin> binary_builtins() { return kRows; }

}  // namespace clause
