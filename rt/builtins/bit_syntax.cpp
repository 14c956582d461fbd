// What generated code calls to build and match bitstrings. `code` is a BitSegment::encode(), and
// offsets and sizes are small integers in bits.
#include "rt/term/bit_syntax.h"

#include "rt/builtins/builtin.h"
#include "rt/builtins/sizes.h"
#include "rt/term/bits.h"
#include "rt/term/map.h"

namespace clause {
namespace {

[[gnu::cold]] Term raise_build_failure(Caller& caller, std::span<const Term> segments) {
  Heap& heap = caller.heap;
  const BuildFailure failure = explain_build_failure(heap, segments);
  const std::array<MapEntry, 3> info{{{"cause"_atom, failure.cause},
                                      {"function"_atom, "format_bs_fail"_atom},
                                      {"module"_atom, "erl_erts_errors"_atom}}};
  caller.fail(failure.reason);
  caller.exception.location_items =
      list_of(heap, tuple_of(heap, "error_info"_atom, map_from_entries(heap, info)));
  return Term::none();
}

// It is not charged by size: an append costs only what it adds, and a new buffer brings the next
// collection closer anyway.
Term bits_build(Caller& caller, std::span<const Term> segments) {
  const Term bits = build_bits(caller.heap, segments);
  return bits.is_none() ? raise_build_failure(caller, segments) : bits;
}

// Gives none, without raising, if it fails.
template <auto Build, typename... Terms>
Term build_shape(Caller& caller, Terms... pieces) {
  return Build(caller.heap, pieces...);
}

std::size_t count_of(Term size) { return static_cast<std::size_t>(size.as_small()); }

// The range is within `bits`. Gives none, without raising, if there is no such number.
Term bits_read(Caller& caller, Term code, Term bits, Term offset, Term size) {
  return read_number(caller.heap, BitSegment::decode(code), bit_address(bits) + count_of(offset),
                     count_of(size));
}

// Gives code_point * 64 + size_bits, or none without raising.
Term bits_read_utf(Caller& /*caller*/, Term code, Term bits, Term offset) {
  if (count_of(offset) > bit_size(bits)) return Term::none();
  const UtfSegment found = read_utf(BitSegment::decode(code), bit_address(bits) + count_of(offset),
                                    bit_size(bits) - count_of(offset));
  return found.size_bits == 0 ? Term::none()
                              : size_term(std::size_t{found.code_point} * 64 + found.size_bits);
}

Term bits_start_with(Caller& /*caller*/, Term bits, Term offset, Term prefix) {
  return boolean(
      count_of(offset) + bit_size(prefix) <= bit_size(bits) &&
      equal_bit_ranges(bit_address(bits) + count_of(offset), bit_address(prefix), bit_size(prefix)));
}

constexpr Builtin kRows[] = {
    builtin<"$clause", "bits_build", bits_build>(kPure, Type::kBits),
    builtin<"$clause", "bits_of_field", build_shape<bits_of_field, Term, Term>>(kPure, Type::kBits),
    builtin<"$clause", "bits_of_bits_field", build_shape<bits_of_bits_field, Term, Term, Term>>(kPure,
                                                                                                Type::kBits),
    builtin<"$clause", "bits_of_field_bits", build_shape<bits_of_field_bits, Term, Term, Term>>(kPure,
                                                                                                Type::kBits),
    builtin<"$clause", "bits_of_bits_bits", build_shape<bits_of_bits_bits, Term, Term>>(kPure, Type::kBits),
    builtin<"$clause", "bits_read", bits_read>(kPure, Type::kNumber | Type::kNone),
    builtin<"$clause", "bits_read_utf", bits_read_utf>(kPure, Type::kSmall | Type::kNone),
    builtin<"$clause", "bits_start_with", bits_start_with>(kPure, Type::kBoolean),
};

}  // namespace

std::span<const Builtin> bit_syntax_builtins() { return kRows; }

}  // namespace clause
