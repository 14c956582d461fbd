// The condition of -if and -elif: a guard expression, which may also ask defined(MACRO).
#pragma once

#include "jit/syntax/preprocess/macros.h"

namespace clause::syntax {

// False too if it would raise. Throws FormError at `location` if it is not such an expression.
bool condition_holds(Unit& unit, const Macros& macros, ast::Exprs condition, ast::Location location);

}  // namespace clause::syntax
