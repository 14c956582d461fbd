// What the key of a match pattern says about the keys that can match it, and the order of keys.
#pragma once

#include <optional>

#include "rt/term/atom.h"

namespace clause::ets {

// N, of the atom '$N'.
std::optional<std::uint32_t> variable_number(Term term);

// Whether only terms that equal the pattern match it.
bool is_bound(Term pattern);

// Compares as compare_terms() does, but gives 0 on reaching a part of the pattern that is not bound. The
// keys that give 0 are adjacent, and include all that match.
int compare_prefix(Term pattern, Term key);

// A word that orders keys as compare_terms() does, except that different keys may get the same one. It is
// made of the key's type and beginning, and for a tuple of its size and first element.
Word abbreviate(Term key);

// The abbreviation of all the keys with the pattern's prefix, if they are sure to have the same.
std::optional<Word> abbreviate_prefix(Term pattern);

}  // namespace clause::ets
