// The dispatch on an expression's kind, and the kinds that need no file of their own.
#include "jit/lower/lowering.h"
#include "rt/base/check.h"
#include "rt/term/construct.h"

namespace clause::lower {
namespace {

using ast::ExprKind;

bool is_short_circuit(const ast::Expr& expr) {
  const auto* operation = expr.try_as<ast::Operator>();
  return operation != nullptr && (operation->name == "andalso"_atom || operation->name == "orelse"_atom);
}

}  // namespace

// The kinds that may end in a tail call, or in several branches.
void Lowering::deliver(const ast::Expr& expr, Destination& destination) {
  switch (expr.kind) {
    case ExprKind::kCall: call_expression(expr.as<ast::Call>(), destination); break;
    case ExprKind::kBlock: deliver(expr.as<ast::Block>().body, destination); break;
    case ExprKind::kIf: if_expression(expr.as<ast::If>(), destination); break;
    case ExprKind::kCase: case_expression(expr.as<ast::Case>(), destination); break;
    case ExprKind::kReceive: receive_expression(expr.as<ast::Receive>(), destination); break;
    case ExprKind::kTry: try_expression(expr.as<ast::Try>(), destination); break;
    case ExprKind::kMaybe: maybe_expression(expr.as<ast::Maybe>(), destination); break;
    case ExprKind::kComprehension: comprehension(expr.as<ast::Comprehension>(), destination); break;
    default:
      if (is_short_circuit(expr)) {
        short_circuit(expr.as<ast::Operator>(), destination);
      } else {
        arrive(value(expr), destination);
      }
  }
}

void Lowering::deliver(ast::Exprs body, Destination& destination) {
  for (const ast::Expr* expr : body.first(body.size() - 1)) value(*expr);
  deliver(*body.back(), destination);
}

Instr* Lowering::value(const ast::Expr& expr) {
  switch (expr.kind) {
    case ExprKind::kLiteral: return literal(expr.as<ast::Literal>().value);
    case ExprKind::kString: return string(expr.as<ast::String>());
    case ExprKind::kVariable: {
      Instr* const bound = scope_.find(expr.as<ast::Variable>().id);
      check(bound != nullptr, "the checker let an unbound variable through");
      return bound;
    }
    case ExprKind::kTuple: return builder_.emit(Op::kMakeTuple, values(expr.as<ast::Tuple>().elements));
    case ExprKind::kList: return list(expr.as<ast::List>());
    case ExprKind::kBinary: return binary_expression(expr.as<ast::Binary>());
    case ExprKind::kMap: return map_expression(expr.as<ast::Map>());
    case ExprKind::kRecord: return record_expression(expr.as<ast::Record>());
    case ExprKind::kRecordField: return record_field(expr.as<ast::RecordField>());
    case ExprKind::kRecordIndex: return constant(family_.patterns.make(expr)->constant);
    case ExprKind::kMatch: return match_expression(expr.as<ast::Match>());
    case ExprKind::kUnary: {
      Instr* const operand = value(*expr.as<ast::Unary>().operand);
      at(expr.location);
      return erlang(expr.as<ast::Unary>().name, {operand});
    }
    case ExprKind::kCatch: return catch_expression(expr.as<ast::Catch>());
    case ExprKind::kFun: return fun_expression(expr.as<ast::Fun>());
    case ExprKind::kLocalFun: return local_fun(expr.as<ast::LocalFun>());
    case ExprKind::kExternalFun: return external_fun(expr.as<ast::ExternalFun>());
    case ExprKind::kMaybeMatch:
    case ExprKind::kRemote: internal_error("the checker let an illegal expression through");
    case ExprKind::kOperator:
      if (!is_short_circuit(expr)) return operation(expr.as<ast::Operator>());
      [[fallthrough]];
    default: {
      Destination destination = new_destination();
      deliver(expr, destination);
      return join(destination);
    }
  }
}

Values Lowering::values(ast::Exprs siblings) {
  Scope::Siblings parts(scope_);
  Values results;
  for (const ast::Expr* expr : siblings) {
    results.push_back(value(*expr));
    parts.end_part();
  }
  return results;
}

Instr* Lowering::sequence(ast::Exprs body) {
  Instr* result = nullptr;
  for (const ast::Expr* expr : body) result = value(*expr);
  return result;
}

Instr* Lowering::list(const ast::List& list) {
  Scope::Siblings parts(scope_);
  const Values elements = values(list.elements);
  parts.end_part();
  return builder_.make_list(elements, list.tail == nullptr ? constant(Term::nil()) : value(*list.tail));
}

Instr* Lowering::string(const ast::String& string) {
  Heap heap;
  ListBuilder list(heap);
  for (const char32_t character : string.characters) list.push(Term::small(character));
  return literal(list.finish());
}

Instr* Lowering::match_expression(const ast::Match& match) {
  Instr* const subject = value(*match.value);
  const auto* variable = match.pattern->try_as<ast::Variable>();
  if (variable != nullptr && scope_.find(variable->id) == nullptr) {
    if (variable->id != ast::kWildcard) scope_.bind(variable->id, subject);
    return subject;
  }
  at(match.location);
  match_or(family_.patterns.make(*match.pattern), subject, error_block("badmatch"_atom, subject));
  return subject;
}

Instr* Lowering::operation(const ast::Operator& operation) {
  // A short string is put in front cell by cell, with no call.
  constexpr std::size_t kMaxPrefixLength = 8;
  const auto* prefix = operation.left->try_as<ast::String>();
  if (operation.name == "++"_atom && prefix != nullptr && prefix->characters.size() <= kMaxPrefixLength) {
    Values characters;
    for (const char32_t character : prefix->characters) characters.push_back(builder_.small(character));
    return builder_.make_list(characters, value(*operation.right));
  }
  const Values operands = values(std::array{operation.left, operation.right});
  at(operation.location);
  return erlang(operation.name == "!"_atom ? "send"_atom : operation.name, operands);
}

}  // namespace clause::lower
