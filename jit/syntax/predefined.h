// What the language defines before any module does: operators, auto-imported functions and types.
#pragma once

#include "jit/syntax/module.h"

namespace clause::syntax {

bool is_arithmetic_operator(ast::NameArity name);
// Without andalso and orelse, which are not functions of the module erlang.
bool is_guard_operator(ast::NameArity name);

// Of the functions in the module erlang.
bool is_auto_imported(ast::NameArity name);
bool is_guard_function(ast::NameArity name);

// The name that replaced an old type test, such as is_integer for integer/1. Otherwise none.
Term renamed_type_test(ast::NameArity name);

bool is_built_in_type(ast::NameArity name);

}  // namespace clause::syntax
