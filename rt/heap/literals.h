// The literal area: one range of addresses for the terms that every process may point to.
//
// Invariant: a literal points only to literals, and is never moved or freed. So the collector and a
//            send both stop at one.
// Threads:   any.
#pragma once

#include "rt/term/term.h"

namespace clause {

inline constexpr std::size_t kLiteralAreaBytes = std::size_t{512} << 20;

namespace detail {
// Set before main() starts.
extern const Word literal_area_start;
}  // namespace detail

// `pointer` is not an immediate.
inline bool is_literal(Term pointer) {
  return pointer.word() - detail::literal_area_start < kLiteralAreaBytes;
}

// Room for a caller that lays literals out itself.
Word* allocate_literal_words(std::size_t words);

// A deep copy in the area, which shares the parts that are there already. It is a runtime failure if
// the area is full.
Term make_literal(Term term);
// The same, and adds the words that it took to `size_words`.
Term make_literal(Term term, std::size_t& size_words);

std::size_t literal_area_used_bytes();

}  // namespace clause
