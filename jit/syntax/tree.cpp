#include "jit/syntax/tree.h"

#include <tuple>

namespace clause::syntax {
namespace {

// What stands before the token that locates `expr`, or null.
const ast::Expr* left_part(const ast::Expr& expr) {
  using enum ast::ExprKind;
  switch (expr.kind) {
    case kOperator: return expr.as<ast::Operator>().left;
    case kRemote: return expr.as<ast::Remote>().module;
    case kMap: return expr.as<ast::Map>().base;
    case kRecord: return expr.as<ast::Record>().base;
    case kRecordField: return expr.as<ast::RecordField>().base;
    default: return nullptr;
  }
}

}  // namespace

ast::Location start_of(const ast::Expr& expr) {
  ast::Location start = expr.location;
  // Within a macro's expansion, a left part may have a later place.
  for (const ast::Expr* part = left_part(expr); part != nullptr; part = left_part(*part)) {
    if (std::tie(part->location.line, part->location.column) > std::tie(start.line, start.column)) break;
    start = part->location;
  }
  return start;
}

std::optional<Callee> callee_of(const ast::Call& call) {
  const auto* const remote = call.callee->try_as<ast::Remote>();
  const Term module = remote != nullptr ? atom_of(*remote->module) : Term::none();
  const Term name = atom_of(remote != nullptr ? *remote->function : *call.callee);
  if (name.is_none() || (remote != nullptr && module.is_none())) return std::nullopt;
  return Callee{module, {name, static_cast<std::uint32_t>(call.arguments.size())}};
}

}  // namespace clause::syntax
