// Sizes and parts of bitstrings, and their conversions to and from lists.
#include "rt/builtins/deep_portions.h"
#include "rt/term/bits.h"
#include "rt/term/construct.h"
#include "rt/term/gatherer.h"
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

// From the last byte to the first.
Term list_whole_bytes(Process& process, Term bits, Term tail) {
  const std::size_t size = bit_size(bits) / 8;
  charge_elements(process, std::min(size, kPortionElements));
  if (size <= kPortionElements) return make_byte_list(process.heap, BinaryBytes(bits).view(), tail);
  const BinaryBytes last(slice_binary(process.heap, bits, size - kPortionElements, kPortionElements));
  return continue_later<list_whole_bytes>(process,
                                          slice_binary(process.heap, bits, 0, size - kPortionElements),
                                          make_byte_list(process.heap, last.view(), tail));
}

Term binary_to_list(Process& process, Term binary) {
  return is_binary(binary) ? list_whole_bytes(process, binary, Term::nil()) : process.badarg();
}

// Both positions count from 1, and are included.
Term binary_range_to_list(Process& process, Term binary, Term first, Term last) {
  if (!is_binary(binary)) return process.badarg();
  const std::size_t end = size_up_to(last, byte_size(binary)).value_or(0);
  const std::size_t start = size_up_to(first, end).value_or(0);
  if (start == 0) return process.badarg();
  return binary_to_list(process, slice_binary(process.heap, binary, start - 1, end - start + 1));
}

Term bitstring_to_list(Process& process, Term bits) {
  if (!bits.is_bits()) return process.badarg();
  const std::size_t odd_bits = bit_size(bits) % 8;
  if (odd_bits == 0) return list_whole_bytes(process, bits, Term::nil());
  const Term last = slice_bits(process.heap, bits, bit_size(bits) - odd_bits, odd_bits);
  return list_whole_bytes(process, bits, list_of(process.heap, last));
}

struct Measured {
  std::size_t size_bits = 0;
  bool took_portions = false;
};

// Checks that `data` has only bytes and bitstrings of whole units, and then goes on with `Then`.
template <std::size_t UnitBits, Term Then(Process&, Term, Measured)>
Term measure_on(Process& process, Term data, Term rest, std::size_t size_bits) {
  const bool is_resumed = rest != data;
  rest = visit_leaf_portion<LeafBits::kLookedAt>(
      process, rest,
      [&](Term byte) {
        size_bits += 8;
        return is_byte(byte);
      },
      [&](Term bits) {
        size_bits += bit_size(bits);
        return bit_size(bits) % UnitBits == 0;
      });
  if (rest.is_nil()) return Then(process, data, {size_bits, is_resumed});
  if (rest.is_none()) return process.badarg();
  return continue_later<measure_on<UnitBits, Then>>(process, data, rest, size_bits);
}

Term flatten(Process& process, Term list, Measured measured) {
  if (measured.size_bits > kMaxBitSize) return process.system_limit();
  if (measured.took_portions || measured.size_bits > 8 * kPortionBytes)
    return flatten_in_portions(process, list, measured.size_bits);
  charge_bytes(process, measured.size_bits / 8);
  return flatten_to_bits(process.heap, list, measured.size_bits);
}

Term list_to_bitstring(Process& process, Term list) {
  return list.is_list() ? measure_on<1, flatten>(process, list, list, 0) : process.badarg();
}

// Walking a list costs more than copying its bytes, so it is walked once, into a few large pieces. `open` has
// those so far, and `size` is theirs.
Term gather_on(Process& process, Term rest, Term open, std::size_t size) {
  // Past this, the rest is measured first: lists that share their parts may stand for more than there is
  // memory.
  constexpr std::size_t kMaxGatheredBytes = std::size_t{64} << 20;
  Heap& heap = process.heap;
  ListBuilder pieces(heap);
  const auto add_piece = [&](Term binary) {
    pieces.push(binary);
    size += byte_size(binary);
  };
  Chunk chunk;
  Gatherer gatherer(chunk, [&](std::string_view joined) { add_piece(make_binary(heap, joined)); }, add_piece);
  rest = visit_leaf_portion<LeafBits::kRead>(
      process, rest, [&] [[gnu::always_inline]] (Term byte) { return gatherer.add_byte(byte); },
      [&] [[gnu::always_inline]] (Term bits) { return gatherer.add_bits(bits); });
  if (rest.is_none()) return process.badarg();
  if (rest.is_nil() && size == 0) return make_binary(heap, gatherer.pending());
  gatherer.flush();
  if (rest.is_nil()) return flatten(process, close_open_list(heap, open, pieces.finish()), {8 * size});
  if (size < kMaxGatheredBytes)
    return continue_later<gather_on>(process, rest, extend_open_list(heap, open, pieces.finish()), size);
  const Term data = close_open_list(heap, open, pieces.finish(rest));
  return measure_on<8, flatten>(process, data, data, 0);
}

Term list_to_binary(Process& process, Term list) {
  return list.is_list() ? gather_on(process, list, Term::nil(), 0) : process.badarg();
}

Term iolist_to_binary(Process& process, Term iodata) {
  return is_binary(iodata) ? iodata : list_to_binary(process, iodata);
}

Term give_size(Process& /*process*/, Term /*iodata*/, Measured measured) {
  return size_term(measured.size_bits / 8);
}

Term iolist_size(Process& process, Term iodata) {
  return measure_on<8, give_size>(process, iodata, iodata, 0);
}

Term give_vector(Process& process, Term iodata, Measured measured) {
  if (iodata.is_list()) charge_bytes(process, measured.size_bits / 8);
  return iodata_to_vector(process.heap, iodata);
}

Term iolist_to_iovec(Process& process, Term iodata) {
  return measure_on<8, give_vector>(process, iodata, iodata, 0);
}

constexpr Builtin kRows[] = {
    builtin<"erlang", "bit_size", size_in_bits>(kPure, Type::kSmall),
    builtin<"erlang", "byte_size", size_in_bytes>(kPure, Type::kSmall),
    builtin<"erlang", "binary_part", binary_part>(kPure, Type::kBits),
    builtin<"erlang", "binary_part", binary_part_by_pair>(kPure, Type::kBits),
    builtin<"binary", "part", binary_part>(kPure, Type::kBits),
    builtin<"binary", "part", binary_part_by_pair>(kPure, Type::kBits),
    builtin<"erlang", "split_binary", split_binary>(kPure, Type::kTuple),
    long_builtin<"erlang", "binary_to_list", binary_to_list>(Type::kList),
    long_builtin<"erlang", "binary_to_list", binary_range_to_list>(Type::kCons),
    long_builtin<"erlang", "bitstring_to_list", bitstring_to_list>(Type::kList),
    long_builtin<"erlang", "list_to_binary", list_to_binary>(Type::kBits),
    long_builtin<"binary", "list_to_bin", list_to_binary>(Type::kBits),
    long_builtin<"erlang", "list_to_bitstring", list_to_bitstring>(Type::kBits),
    long_builtin<"erlang", "iolist_to_binary", iolist_to_binary>(Type::kBits),
    long_builtin<"erlang", "iolist_size", iolist_size>(Type::kSmall),
    long_builtin<"erlang", "iolist_to_iovec", iolist_to_iovec>(Type::kList),
};

}  // namespace

std::span<const Builtin> bitstring_builtins() { return kRows; }

}  // namespace clause
