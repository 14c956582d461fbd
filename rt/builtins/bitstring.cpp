// Sizes and parts of bitstrings, and their conversions to and from lists.
#include "rt/builtins/builtin.h"
#include "rt/builtins/sizes.h"
#include "rt/term/bits.h"
#include "rt/term/construct.h"
#include "rt/term/iolist.h"
#include "rt/term/text.h"

namespace clause {
namespace {

Term size_in_bits(Caller& caller, Term bits) {
  return bits.is_bits() ? size_term(bit_size(bits)) : caller.badarg();
}
Term size_in_bytes(Caller& caller, Term bits) {
  return bits.is_bits() ? size_term(byte_size(bits)) : caller.badarg();
}

Term binary_part(Caller& caller, Term binary, Term start, Term length) {
  if (!is_binary(binary)) return caller.badarg();
  const std::optional<ByteRange> part = part_range(start, length, byte_size(binary));
  return part ? slice_binary(caller.heap, binary, part->start, part->size) : caller.badarg();
}

Term binary_part_by_pair(Caller& caller, Term binary, Term part) {
  if (!is_tuple_of_size(part, 2)) return caller.badarg();
  return binary_part(caller, binary, part.as_tuple()[0], part.as_tuple()[1]);
}

Term split_binary(Caller& caller, Term bits, Term position) {
  if (!bits.is_bits()) return caller.badarg();
  const std::optional<std::size_t> size = size_up_to(position, bit_size(bits) / 8);
  if (!size) return caller.badarg();
  return tuple_of(caller.heap, slice_binary(caller.heap, bits, 0, *size),
                  slice_bits(caller.heap, bits, *size * 8, bit_size(bits) - *size * 8));
}

Term list_whole_bytes(Caller& caller, Term bits, Term tail = Term::nil()) {
  charge_elements(caller, byte_size(bits));
  return make_byte_list(caller.heap, BinaryBytes(bits).view(), tail);
}

Term binary_to_list(Caller& caller, Term binary) {
  return is_binary(binary) ? list_whole_bytes(caller, binary) : caller.badarg();
}

// Both positions count from 1, and are included.
Term binary_range_to_list(Caller& caller, Term binary, Term first, Term last) {
  if (!is_binary(binary)) return caller.badarg();
  const std::size_t end = size_up_to(last, byte_size(binary)).value_or(0);
  const std::size_t start = size_up_to(first, end).value_or(0);
  if (start == 0) return caller.badarg();
  return list_whole_bytes(caller, slice_binary(caller.heap, binary, start - 1, end - start + 1));
}

Term bitstring_to_list(Caller& caller, Term bits) {
  if (!bits.is_bits()) return caller.badarg();
  const std::size_t odd_bits = bit_size(bits) % 8;
  if (odd_bits == 0) return list_whole_bytes(caller, bits);
  const Term last = slice_bits(caller.heap, bits, bit_size(bits) - odd_bits, odd_bits);
  return list_whole_bytes(caller, bits, list_of(caller.heap, last));
}

Term flatten(Caller& caller, Term list, std::size_t size_bits) {
  if (size_bits > kMaxBitSize) return caller.system_limit();
  charge_bytes(caller, size_bits / 8);
  return flatten_to_bits(caller.heap, list, size_bits);
}

Term list_to_binary(Caller& caller, Term list) {
  const std::optional<std::size_t> size = iodata_size(list);
  return size && list.is_list() ? flatten(caller, list, *size * 8) : caller.badarg();
}

Term list_to_bitstring(Caller& caller, Term list) {
  const std::optional<std::size_t> size_bits = bitstring_list_size(list);
  return size_bits && list.is_list() ? flatten(caller, list, *size_bits) : caller.badarg();
}

Term iolist_to_binary(Caller& caller, Term iodata) {
  return is_binary(iodata) ? iodata : list_to_binary(caller, iodata);
}

Term iolist_size(Caller& caller, Term iodata) {
  const std::optional<std::size_t> size = iodata_size(iodata);
  if (!size) return caller.badarg();
  if (iodata.is_list()) charge_bytes(caller, *size);
  return size_term(*size);
}

Term iolist_to_iovec(Caller& caller, Term iodata) {
  if (iolist_size(caller, iodata).is_none()) return Term::none();
  return iodata_to_vector(caller.heap, iodata);
}

constexpr Builtin kRows[] = {
    builtin<"erlang", "bit_size", size_in_bits>(kPure, Type::kSmall),
    builtin<"erlang", "byte_size", size_in_bytes>(kPure, Type::kSmall),
    builtin<"erlang", "binary_part", binary_part>(kPure, Type::kBits),
    builtin<"erlang", "binary_part", binary_part_by_pair>(kPure, Type::kBits),
    builtin<"binary", "part", binary_part>(kPure, Type::kBits),
    builtin<"binary", "part", binary_part_by_pair>(kPure, Type::kBits),
    builtin<"erlang", "split_binary", split_binary>(kPure, Type::kTuple),
    builtin<"erlang", "binary_to_list", binary_to_list>(kPure, Type::kList),
    builtin<"erlang", "binary_to_list", binary_range_to_list>(kPure, Type::kCons),
    builtin<"erlang", "bitstring_to_list", bitstring_to_list>(kPure, Type::kList),
    builtin<"erlang", "list_to_binary", list_to_binary>(kPure, Type::kBits),
    builtin<"binary", "list_to_bin", list_to_binary>(kPure, Type::kBits),
    builtin<"erlang", "list_to_bitstring", list_to_bitstring>(kPure, Type::kBits),
    builtin<"erlang", "iolist_to_binary", iolist_to_binary>(kPure, Type::kBits),
    builtin<"erlang", "iolist_size", iolist_size>(kPure, Type::kSmall),
    builtin<"erlang", "iolist_to_iovec", iolist_to_iovec>(kPure, Type::kList),
};

}  // namespace

std::span<const Builtin> bitstring_builtins() { return kRows; }

}  // namespace clause
