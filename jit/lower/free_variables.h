// Which of the variables that are bound outside a fun or a comprehension it uses.
#pragma once

#include <boost/unordered/unordered_flat_set.hpp>

#include "jit/lower/scope.h"

namespace clause::lower {

// Each is in the order of first use.
std::vector<Binding> free_in_fun(const Scope& scope, const ast::Fun& fun);

// In what runs for each element of the generators at `qualifier`: their patterns, the later
// qualifiers and the values.
std::vector<Binding> free_in_loop(const Scope& scope, const ast::Comprehension& comprehension,
                                  std::size_t qualifier);

}  // namespace clause::lower
