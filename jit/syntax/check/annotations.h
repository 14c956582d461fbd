// The attributes that only say something about functions: -deprecated, -unsafe, -removed, -dialyzer
// and -nifs. They have no effect, but what they name must be right.
#pragma once

#include "jit/syntax/check/definitions.h"

namespace clause::syntax {

// The module's exports are complete.
void check_annotations(Unit& unit, Definitions& definitions, std::span<const Form> forms);

}  // namespace clause::syntax
