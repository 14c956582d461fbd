// Which of the variables that are bound outside a fun or a comprehension it uses.
#pragma once

#include <functional>

#include "jit/lower/scope.h"

namespace clause::lower {

// Each is in the order of first use.
std::vector<Binding> free_in_fun(const Scope& scope, const ast::Fun& fun);

// In what runs for each element of the generators at `qualifier`: their patterns, the later
// qualifiers and the values.
std::vector<Binding> free_in_loop(const Scope& scope, const ast::Comprehension& comprehension,
                                  std::size_t qualifier);

using IsBound = std::function<bool(ast::VariableId)>;

// Those of the variables that `is_bound` accepts which a guard expression uses.
std::vector<ast::VariableId> used_in(const ast::Expr& expr, IsBound is_bound);

}  // namespace clause::lower
