// The hash that maps and tables use. Terms that are =:= hash alike, and no address goes into a hash,
// so it is the same in every run. portable_hash.h has the hashes whose values OTP fixes.
#pragma once

#include "rt/term/term.h"

namespace clause {

namespace detail {
// One to one, so two immediates never collide. Every bit of the result depends on every bit of `word`.
constexpr Word scramble(Word word) {
  constexpr Word kOddMultiplier = 0x9E3779B97F4A7C15;
  word = (word ^ word >> 32) * kOddMultiplier;
  word = (word ^ word >> 29) * kOddMultiplier;
  return word ^ word >> 32;
}
Word hash_pointer(Term term);
}  // namespace detail

inline Word hash_term(Term term) {
  return term.is_immediate() ? detail::scramble(term.word()) : detail::hash_pointer(term);
}

}  // namespace clause
