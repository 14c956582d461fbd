// Terms as text on one line, for dumps and error messages. Much as ~0tp writes them: atoms are
// quoted where they must be, and printable lists and binaries are shown as strings.
#pragma once

#include <limits>
#include <string>

#include "rt/term/term.h"

namespace clause {

// In UTF-8. Text that would pass `limit_bytes` is cut there and ends in "...".
std::string print_term(Term term, std::size_t limit_bytes = std::numeric_limits<std::size_t>::max());

}  // namespace clause
