// Questions about the language that both the checker and lowering ask.
#pragma once

#include "jit/syntax/module.h"

namespace clause::ast {

// The module that an unqualified call or `fun name/arity` goes to: the one that it is imported
// from, or erlang if it is auto-imported. None if it stays in this module.
Term module_of_call(const Module& module, NameArity name);

// Whether a comprehension treats this filter as a guard, so that an exception only makes it false.
bool is_guard_test(const Module& module, const Expr& filter);

// For an old type test that is a whole guard test, such as integer(X), the name of today's
// (is_integer). Otherwise none.
Term modern_type_test(const Module& module, NameArity name);

// The value of an expression made only of literals, operators and the tuples, lists, maps and
// binaries of such, as a pattern's operator or a native record's default may hold. None if it is
// anything else, or if it would raise. It reads `expr` as an expression: #{} is the empty map.
Term constant_value(const Expr& expr, Heap& heap);

}  // namespace clause::ast
