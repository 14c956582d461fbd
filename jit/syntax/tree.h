// Small questions about expressions that several stages ask.
#pragma once

#include <optional>

#include "jit/syntax/module.h"
#include "rt/term/atom.h"

namespace clause::syntax {

// Each of these gives none unless the expression is such a literal.
inline Term literal_of(const ast::Expr& expr) {
  const auto* const literal = expr.try_as<ast::Literal>();
  return literal != nullptr ? literal->value : Term::none();
}
inline Term atom_of(const ast::Expr& expr) {
  return literal_of(expr).is_atom() ? literal_of(expr) : Term::none();
}
inline Term integer_of(const ast::Expr& expr) {
  return literal_of(expr).is_integer() ? literal_of(expr) : Term::none();
}

// An integer that is not negative. One too large for the type names no function, and nor does this.
inline std::uint32_t to_arity(Term integer) {
  constexpr std::int64_t kLargest = std::numeric_limits<std::uint32_t>::max();
  return static_cast<std::uint32_t>(integer.is_small() ? std::min(integer.as_small(), kLargest) : kLargest);
}

// A binary or a bitstring without a size.
inline bool takes_the_rest(const ast::Segment& segment) {
  return segment.type.type == BitSegment::Type::kBits && segment.size == nullptr;
}

// Where the expression's text starts, not counting parentheses.
ast::Location start_of(const ast::Expr& expr);

// What a call names, if it is written with atoms. The module is none for an unqualified call.
struct Callee {
  Term module;
  ast::NameArity name;
};
std::optional<Callee> callee_of(const ast::Call& call);

}  // namespace clause::syntax
