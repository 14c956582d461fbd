// Reading the values of attributes.
#pragma once

#include <optional>
#include <vector>

#include "jit/syntax/unit.h"

namespace clause::syntax {

// The leaves of a deep list. Any other term is its own one leaf.
std::vector<Term> flatten(Term term);

// Of {Name, Arity}.
std::optional<ast::NameArity> to_name_arity(Term term);
// Nothing, unless this is a proper list of such pairs.
std::optional<std::vector<ast::NameArity>> to_name_arities(Term list);

// Reports a name that no module can have.
void check_module_name(Unit& unit, Term name, ast::Location location);

}  // namespace clause::syntax
