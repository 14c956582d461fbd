// Comparing one term with many.
#pragma once

#include "rt/term/bits.h"
#include "rt/term/compare.h"

namespace clause {

inline bool is_like_string(Term term) { return term.is_cons() && term.head().is_immediate(); }

// Gives `search(is_equal)`, where `is_equal` says whether a term is =:= to `wanted`. For the usual kinds of
// key it turns most terms down without a call.
[[gnu::always_inline]] inline auto with_equality_to(Term wanted, auto search) {
  if (wanted.is_immediate()) return search([wanted](Term other) { return other == wanted; });
  if (wanted.is_bits()) {
    return search([address = bit_address(wanted), size = bit_size(wanted)](Term other) {
      return other.is_bits() && bit_size(other) == size &&
             equal_bit_ranges(address, bit_address(other), size);
    });
  }
  if (is_like_string(wanted)) {
    return search([wanted, head = wanted.head()](Term other) {
      return other.is_cons() && other.head() == head && exactly_equal(wanted, other);
    });
  }
  return search([wanted](Term other) { return exactly_equal(wanted, other); });
}

}  // namespace clause
