// Patterns.
#include "jit/syntax/check/code_checker.h"
#include "jit/syntax/predefined.h"
#include "jit/syntax/queries.h"

namespace clause::syntax {
namespace {

using enum ast::ExprKind;

bool is_arithmetic(const ast::Expr& expr) {
  if (const auto* const unary = expr.try_as<ast::Unary>())
    return is_arithmetic_operator({unary->name, 1}) && is_arithmetic(*unary->operand);
  if (const auto* const infix = expr.try_as<ast::Operator>())
    return is_arithmetic_operator({infix->name, 2}) && is_arithmetic(*infix->left) &&
           is_arithmetic(*infix->right);
  return expr.kind == kLiteral;
}

// A string, or a proper list of integers.
bool is_string_prefix(const ast::Expr& expr) {
  const auto* const list = expr.try_as<ast::List>();
  if (list == nullptr) return expr.kind == kString;
  return std::ranges::none_of(list->elements,
                              [](const ast::Expr* element) { return integer_of(*element).is_none(); }) &&
         (list->tail == nullptr || is_string_prefix(*list->tail));
}

}  // namespace

void CodeChecker::patterns(ast::Exprs patterns, const char* shadower) {
  variables_.start_pattern(shadower);
  for (const ast::Expr* each : patterns) pattern(*each);
  variables_.finish_pattern();
}

void CodeChecker::pattern(const ast::Expr& expr) {
  switch (expr.kind) {
    case kLiteral:
    case kString: return;
    case kVariable: {
      const ast::VariableId id = expr.as<ast::Variable>().id;
      if (variables_.bind(id, expr.location) && is_at_top_of_default_)
        reporter_.error(expr.location, "variable '{}' cannot be bound in a record field's default",
                        unit_.variable_name(id));
      return;
    }
    case kTuple:
      for (const ast::Expr* element : expr.as<ast::Tuple>().elements) pattern(*element);
      return;
    case kList:
      for (const ast::Expr* element : expr.as<ast::List>().elements) pattern(*element);
      if (const ast::Expr* const tail = expr.as<ast::List>().tail) pattern(*tail);
      return;
    case kMatch: pattern(*expr.as<ast::Match>().pattern); return pattern(*expr.as<ast::Match>().value);
    case kBinary: return binary_pattern(expr.as<ast::Binary>());
    case kMap: return map_pattern(expr.as<ast::Map>());
    case kRecord: return record_pattern(expr.as<ast::Record>());
    case kRecordIndex: return record_index(expr.as<ast::RecordIndex>());
    case kOperator:
      if (expr.as<ast::Operator>().name == "++"_atom) return prefix_pattern(expr.as<ast::Operator>());
      [[fallthrough]];
    default: return constant_pattern(expr);
  }
}

void CodeChecker::constant_pattern(const ast::Expr& expr) {
  if (!is_arithmetic(expr)) return reporter_.error(expr.location, "illegal pattern");
  if (constant_value(expr, unit_.module.heap).is_none())
    reporter_.error(expr.location, "illegal pattern: this arithmetic fails, or its result is too large");
}

void CodeChecker::prefix_pattern(const ast::Operator& append) {
  if (is_string_prefix(*append.left)) return pattern(*append.right);
  reporter_.error(append.location, "illegal pattern: only a literal string can stand before ++");
}

void CodeChecker::map_pattern(const ast::Map& map) {
  if (map.base != nullptr) return reporter_.error(map.location, "illegal pattern: a map update");
  for (const ast::Association& association : map.associations) {
    if (association.is_exact) {
      guard_expression(*association.key, Place::kMapKey);
      pattern(*association.value);
    } else {
      reporter_.error(association.location, "illegal pattern: a map is matched with :=, not with =>");
    }
  }
}

void CodeChecker::binary_pattern(const ast::Binary& binary) {
  variables_.start_binary();
  for (const ast::Segment& segment : binary.segments) {
    segment_pattern(segment);
    if (takes_the_rest(segment) && segment.value->kind != kString && &segment != &binary.segments.back())
      reporter_.error(segment.location, "only the last segment of a pattern can be a binary without a size");
  }
  variables_.finish_binary();
}

void CodeChecker::segment_pattern(const ast::Segment& segment) {
  if (segment.value->kind == kString) {
    const bool is_utf = !segment.type.has_size && !takes_the_rest(segment);
    if (segment.size != nullptr || (segment.has_specifiers && !is_utf))
      reporter_.error(segment.location,
                      "a string in a binary pattern takes no size, and no type but utf8, utf16 or utf32");
  }
  if (segment.size != nullptr) guard_expression(*segment.size, Place::kSize);
  if (segment.value->kind == kVariable) {
    pattern(*segment.value);
  } else if (segment.value->kind != kString) {
    constant_pattern(*segment.value);
  }
}

}  // namespace clause::syntax
