// The literal area: one range of addresses for the terms that every process may point to.
//
// Invariant: a literal points only to literals, and is never moved. So the collector stops at one. Those in
// the first
//            part last for ever, so a send stops at them too. persistent_block.h has the second part.
// Threads:   any.
#pragma once

#include "rt/term/term.h"

namespace clause {

inline constexpr std::size_t kLastingLiteralBytes = std::size_t{256} << 20;
inline constexpr std::size_t kPersistentBytes = std::size_t{512} << 20;
inline constexpr std::size_t kLiteralAreaBytes = kLastingLiteralBytes + kPersistentBytes;

namespace detail {
// Set before main() starts.
extern const Word literal_area_start;
}  // namespace detail

// `pointer` is not an immediate.
inline bool is_literal(Term pointer) {
  return pointer.word() - detail::literal_area_start < kLiteralAreaBytes;
}

inline bool is_lasting_literal(Term pointer) {
  return pointer.word() - detail::literal_area_start < kLastingLiteralBytes;
}

// Room for a caller that lays literals out itself.
Word* allocate_literal_words(std::size_t words);

// A deep copy in the first part, which shares the parts that are there already. It is a runtime failure if
// the area is full.
Term make_literal(Term term);

std::size_t literal_area_used_bytes();

}  // namespace clause
