// The bit syntax: building a bitstring from segments, and reading one segment of a match.
#pragma once

#include <span>

#include "rt/heap/heap.h"
#include "rt/term/bit_segment.h"

namespace clause {

// A construction is a run of segments of three terms each: BitSegment::encode(), the value, and the
// size in units, which is ignored unless the segment has one.
inline constexpr std::size_t kTermsPerSegment = 3;

// Gives none if a segment is bad or the result is too large, and then has changed nothing.
//
// Appending to a bitstring takes amortised constant time: if the first segment is the last thing
// that this heap wrote to a buffer, the rest goes after it in place.
Term build_bits(Heap& heap, std::span<const Term> segments);

// The same for the shapes that optimised code meets most: a field is an integer and its width in
// bits, and a bitstring is taken whole.
Term bits_of_field(Heap& heap, Term value, Term width);
Term bits_of_bits_field(Heap& heap, Term bits, Term value, Term width);
Term bits_of_field_bits(Heap& heap, Term value, Term width, Term bits);
Term bits_of_bits_bits(Heap& heap, Term first, Term second);

struct BuildFailure {
  Term reason;  // badarg or system_limit
  Term cause;   // {Position, Type, Problem, Value}, as erl_erts_errors:format_bs_fail/2 reads it
};

// Why build_bits() gave none.
BuildFailure explain_build_failure(Heap& heap, std::span<const Term> segments);

// The integer or float in the `size_bits` at `address`. None for a float that has no such size or is
// not finite, and for an integer that is too large.
Term read_number(Heap& heap, BitSegment segment, Word address, std::size_t size_bits);

struct UtfSegment {
  char32_t code_point = 0;
  std::uint32_t size_bits = 0;  // 0 if there is no valid character
};

UtfSegment read_utf(BitSegment segment, Word address, std::size_t available_bits);

}  // namespace clause
