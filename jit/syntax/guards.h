// What may stand in a guard, asked without reporting why not.
#pragma once

#include <functional>

#include "jit/syntax/module.h"

namespace clause::syntax {

// Calls for which `is_also_allowed` holds pass as they are.
using CallTest = std::function<bool(const ast::Call&)>;
bool is_guard_expression(const ast::Module& module, const ast::Expr& expr,
                         const CallTest& is_also_allowed = {});

// Whether an unqualified call means the function that the language has under this name, rather
// than one that the module defines, imports or has switched off.
bool keeps_predefined_meaning(const ast::Module& module, ast::NameArity name);

// The fields that a construction leaves to their defaults.
std::vector<const ast::FieldDeclaration*> omitted_fields(const ast::RecordDeclaration& declaration,
                                                         const ast::Record& record);

}  // namespace clause::syntax
