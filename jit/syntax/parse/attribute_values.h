// From the expressions written in an attribute to its value.
#pragma once

#include "jit/syntax/module.h"

namespace clause::syntax {

// As AttributeForm::value describes it. Throws FormError.
Term attribute_value(Heap& heap, Term name, ast::Location location, ast::Exprs values);

// None unless the expression spells a term, with no operator but a number's sign.
Term literal_term(Heap& heap, const ast::Expr& expr);

}  // namespace clause::syntax
