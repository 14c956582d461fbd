// Expressions without clauses, in bodies and in guards.
#include "jit/syntax/check/code_checker.h"
#include "jit/syntax/predefined.h"
#include "jit/syntax/queries.h"
#include "jit/syntax/text.h"
#include "rt/code/function.h"

namespace clause::syntax {

using enum ast::ExprKind;

void CodeChecker::expression(const ast::Expr& expr) {
  switch (expr.kind) {
    case kLiteral:
    case kString: return;
    case kVariable: return variable(expr.as<ast::Variable>());
    case kTuple: return Operands(*this).add(expr.as<ast::Tuple>().elements).join();
    case kList:
      return Operands(*this).add(expr.as<ast::List>().elements).add(expr.as<ast::List>().tail).join();
    case kBinary: return binary(expr.as<ast::Binary>());
    case kMap: return map(expr.as<ast::Map>());
    case kRecord: return record_expression(expr.as<ast::Record>());
    case kRecordField: return record_field(expr.as<ast::RecordField>());
    case kRecordIndex: return record_index(expr.as<ast::RecordIndex>());
    case kUnary: return expression(*expr.as<ast::Unary>().operand);
    case kOperator: return operation(expr.as<ast::Operator>());
    case kCall: return place_ == Place::kBody ? call(expr.as<ast::Call>()) : guard_call(expr.as<ast::Call>());
    default:
      if (place_ == Place::kBody) return body_expression(expr);
      return reject_in_guard(expr.location, expr.kind == kMatch ? "a match" : "this kind of expression");
  }
}

void CodeChecker::body_expression(const ast::Expr& expr) {
  switch (expr.kind) {
    case kMatch: return match(*expr.as<ast::Match>().pattern, *expr.as<ast::Match>().value);
    case kMaybeMatch: return match(*expr.as<ast::MaybeMatch>().pattern, *expr.as<ast::MaybeMatch>().value);
    case kBlock: return sequence(expr.as<ast::Block>().body);
    case kIf: return branches(expr.as<ast::If>().clauses, {"if", expr.location.line});
    case kCase:
      expression(*expr.as<ast::Case>().subject);
      return branches(expr.as<ast::Case>().clauses, {"case", expr.location.line});
    case kReceive: return receive(expr.as<ast::Receive>());
    case kTry: return try_expression(expr.as<ast::Try>());
    case kCatch: {
      const Variables::Mark mark = variables_.mark();
      expression(*expr.as<ast::Catch>().body);
      return variables_.make_unsafe_since(mark, {"catch", expr.location.line});
    }
    case kMaybe: return maybe(expr.as<ast::Maybe>());
    case kFun: return fun(expr.as<ast::Fun>());
    case kLocalFun: return local_fun(expr.as<ast::LocalFun>());
    case kExternalFun: {
      const auto& fun = expr.as<ast::ExternalFun>();
      return Operands(*this).add(fun.module).add(fun.name).add(fun.arity).join();
    }
    case kComprehension: return comprehension(expr.as<ast::Comprehension>());
    default:
      return reporter_.error(start_of(expr), "illegal expression: Module:Function needs arguments after it");
  }
}

void CodeChecker::sequence(ast::Exprs exprs) {
  for (const ast::Expr* expr : exprs) expression(*expr);
}

void CodeChecker::variable(const ast::Variable& variable) {
  if (variable.id == stack_variable_ && variable.id != ast::kWildcard)
    reporter_.error(variable.location, "the stack trace variable '{}' cannot be used in a guard",
                    unit_.variable_name(variable.id));
  variables_.use(variable);
}

void CodeChecker::binary(const ast::Binary& binary) {
  Operands operands(*this);
  for (const ast::Segment& segment : binary.segments) {
    operands.add(segment.value).add(segment.size);
    if (segment.size != nullptr && atom_of(*segment.size) == "all"_atom &&
        segment.type.type != BitSegment::Type::kBits)
      reporter_.error(segment.location, "illegal bit size: all");
  }
  operands.join();
}

void CodeChecker::map(const ast::Map& map) {
  Operands operands(*this);
  add_associations(operands.add(map.base), map.associations, map.base != nullptr);
  operands.join();
}

void CodeChecker::add_associations(Operands& operands, std::span<const ast::Association> associations,
                                   bool is_update) {
  for (const ast::Association& association : associations) {
    if (association.is_exact && !is_update)
      reporter_.error(association.location, "a new map is built with =>, not with :=");
    operands.add(association.key).add(association.value);
  }
}

void CodeChecker::operation(const ast::Operator& operation) {
  const bool is_andalso = operation.name == "andalso"_atom;
  if (!is_andalso && operation.name != "orelse"_atom) {
    Operands(*this).add(operation.left).add(operation.right).join();
    if (place_ != Place::kBody && !is_guard_operator({operation.name, 2}))
      reject_in_guard(operation.location, atom_name(operation.name));
    return;
  }
  if (place_ != Place::kBody) return Operands(*this).add(operation.left).add(operation.right).join();
  expression(*operation.left);
  const Variables::Mark mark = variables_.mark();
  expression(*operation.right);
  variables_.make_unsafe_since(mark, {is_andalso ? "andalso" : "orelse", operation.location.line});
}

void CodeChecker::match(const ast::Expr& left, const ast::Expr& right) {
  expression(right);
  patterns(std::array{&left});
}

void CodeChecker::comprehension(const ast::Comprehension& comprehension) {
  const Variables::Mark mark = variables_.mark();
  const bool was_at_top = std::exchange(is_at_top_of_default_, false);
  for (const ast::Qualifier& qualifier : comprehension.qualifiers) {
    if (qualifier.filter != nullptr) filter(*qualifier.filter);
    generators(qualifier.generators);
  }
  is_at_top_of_default_ = was_at_top;
  Operands operands(*this);
  add_associations(operands.add(comprehension.values), comprehension.associations, false);
  operands.join();
  variables_.forget_since(mark);
}

void CodeChecker::filter(const ast::Expr& filter) {
  if (is_guard_test(unit_.module, filter)) return guard_test(filter);
  if (filter.kind == kMatch)
    reporter_.error(filter.location,
                    "a match as a comprehension's qualifier needs -feature(compr_assign, enable)");
  expression(filter);
}

void CodeChecker::generators(std::span<const ast::Generator> zipped) {
  const Variables::Mark mark = variables_.mark();
  for (const ast::Generator& generator : zipped) {
    expression(*generator.source);
    variables_.forget_since(mark);
  }
  variables_.start_pattern("generator");
  for (const ast::Generator& generator : zipped) {
    if (generator.key != nullptr) pattern(*generator.key);
    pattern(*generator.pattern);
    if (generator.collection != ast::Collection::kBinary || zipped.size() > 1) continue;
    const auto segments = generator.pattern->as<ast::Binary>().segments;
    if (!segments.empty() && takes_the_rest(segments.back()))
      reporter_.error(segments.back().location, "in a generator's pattern, a binary segment needs a size");
  }
  variables_.finish_pattern();
}

void CodeChecker::check_arity(std::size_t arity, ast::Location location) {
  if (arity > kMaxArity)
    reporter_.error(location, "too many arguments: {}, where the limit is {}", arity, kMaxArity);
}

}  // namespace clause::syntax
