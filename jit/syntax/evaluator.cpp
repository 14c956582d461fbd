#include "jit/syntax/evaluator.h"

#include "jit/syntax/limits.h"
#include "rt/term/atom.h"
#include "rt/term/bit_syntax.h"
#include "rt/term/compare.h"
#include "rt/term/map.h"
#include "rt/term/number.h"

namespace clause::syntax {
namespace {

constexpr Term kNone = Term::none();

// The arithmetic of the runtime gives an atom for an error.
Term number_or_none(Term result) {
  if (result.is_bignum() && IntegerView(result).size_bits() > kMaxConstantBits) return kNone;
  return result.is_number() ? result : kNone;
}

Term apply_arithmetic(Heap& heap, Term name, Term left, Term right) {
  switch (name.word()) {
    case "+"_atom.word(): return arithmetic::add(heap, left, right);
    case "-"_atom.word(): return arithmetic::subtract(heap, left, right);
    case "*"_atom.word(): return arithmetic::multiply(heap, left, right);
    case "/"_atom.word(): return arithmetic::divide(heap, left, right);
    case "div"_atom.word(): return arithmetic::quotient(heap, left, right);
    case "rem"_atom.word(): return arithmetic::remainder(heap, left, right);
    case "band"_atom.word(): return arithmetic::bit_and(heap, left, right);
    case "bor"_atom.word(): return arithmetic::bit_or(heap, left, right);
    case "bxor"_atom.word(): return arithmetic::bit_xor(heap, left, right);
    case "bsl"_atom.word(): return arithmetic::shift_left(heap, left, right);
    case "bsr"_atom.word(): return arithmetic::shift_right(heap, left, right);
    default: return kNone;
  }
}

Term string_of(Heap& heap, const ast::String& string) {
  ListBuilder list(heap);
  for (const char32_t character : string.characters) list.push(Term::small(character));
  return list.finish();
}

}  // namespace

Term apply_operator(Heap& heap, Term name, Term operand) {
  if (operand.is_none()) return kNone;
  switch (name.word()) {
    case "+"_atom.word(): return number_or_none(arithmetic::plus(heap, operand));
    case "-"_atom.word(): return number_or_none(arithmetic::negate(heap, operand));
    case "bnot"_atom.word(): return number_or_none(arithmetic::bit_not(heap, operand));
    case "not"_atom.word(): return is_boolean(operand) ? boolean(operand == boolean(false)) : kNone;
    default: return kNone;
  }
}

Term apply_operator(Heap& heap, Term name, Term left, Term right) {
  if (left.is_none() || right.is_none()) return kNone;
  const auto logical = [&](Term result) { return is_boolean(left) && is_boolean(right) ? result : kNone; };
  switch (name.word()) {
    case "=="_atom.word(): return boolean(loosely_equal(left, right));
    case "/="_atom.word(): return boolean(!loosely_equal(left, right));
    case "=:="_atom.word(): return boolean(exactly_equal(left, right));
    case "=/="_atom.word(): return boolean(!exactly_equal(left, right));
    case "<"_atom.word(): return boolean(compare_terms(left, right) < 0);
    case "=<"_atom.word(): return boolean(compare_terms(left, right) <= 0);
    case ">"_atom.word(): return boolean(compare_terms(left, right) > 0);
    case ">="_atom.word(): return boolean(compare_terms(left, right) >= 0);
    case "and"_atom.word(): return logical(left == boolean(true) ? right : left);
    case "or"_atom.word(): return logical(left == boolean(true) ? left : right);
    case "xor"_atom.word(): return logical(boolean(left != right));
    default: return number_or_none(apply_arithmetic(heap, name, left, right));
  }
}

Term Evaluator::evaluate(const ast::Expr& expr) {
  using enum ast::ExprKind;
  switch (expr.kind) {
    case kLiteral: return expr.as<ast::Literal>().value;
    case kString: return string_of(heap_, expr.as<ast::String>());
    case kTuple: {
      const auto elements = evaluate_all(expr.as<ast::Tuple>().elements);
      return elements ? tuple_from(heap_, *elements) : kNone;
    }
    case kList: return evaluate_list(expr.as<ast::List>());
    case kMap: return evaluate_map(expr.as<ast::Map>());
    case kBinary: return evaluate_binary(expr.as<ast::Binary>());
    case kUnary:
      return apply_operator(heap_, expr.as<ast::Unary>().name, evaluate(*expr.as<ast::Unary>().operand));
    case kOperator: return evaluate_operator(expr.as<ast::Operator>());
    default: return kNone;
  }
}

std::optional<std::vector<Term>> Evaluator::evaluate_all(ast::Exprs exprs) {
  std::vector<Term> values;
  for (const ast::Expr* expr : exprs) {
    if (values.emplace_back(evaluate(*expr)).is_none()) return std::nullopt;
  }
  return values;
}

Term Evaluator::evaluate_list(const ast::List& list) {
  const auto elements = evaluate_all(list.elements);
  if (!elements) return kNone;
  const Term tail = list.tail != nullptr ? evaluate(*list.tail) : Term::nil();
  return tail.is_none() ? kNone : list_from(heap_, *elements, tail);
}

Term Evaluator::evaluate_map(const ast::Map& map) {
  const Term base = map.base != nullptr ? evaluate(*map.base) : empty_map(heap_);
  if (!base.is_map()) return kNone;
  std::vector<MapEntry> entries;
  for (const ast::Association& association : map.associations) {
    const auto [key, value] = entries.emplace_back(evaluate(*association.key), evaluate(*association.value));
    if (key.is_none() || value.is_none() || (association.is_exact && map_find(base, key).is_none()))
      return kNone;
  }
  return map_put_all(heap_, base, entries);
}

Term Evaluator::evaluate_binary(const ast::Binary& binary) {
  std::vector<Term> segments;
  std::size_t written_bits = 0;  // asked for by sizes, which may be far more than the source holds
  for (const ast::Segment& segment : binary.segments) {
    const Term default_size = Term::small(segment.type.type == BitSegment::Type::kFloat ? 64 : 8);
    const Term size = segment.size != nullptr ? evaluate(*segment.size) : default_size;
    if (!size.is_small() || static_cast<std::size_t>(size.as_small()) > kMaxConstantBits) return kNone;
    const auto add = [&](Term value) {
      segments.insert(segments.end(), {segment.type.encode(), value, size});
      if (segment.size != nullptr) written_bits += size.as_small() * segment.type.unit;
    };
    if (const auto* const string = segment.value->try_as<ast::String>()) {
      for (const char32_t character : string->characters) add(Term::small(character));
    } else if (const Term value = evaluate(*segment.value); !value.is_none()) {
      add(value);
    } else {
      return kNone;
    }
  }
  return written_bits <= kMaxConstantBits ? build_bits(heap_, segments) : kNone;
}

Term Evaluator::evaluate_operator(const ast::Operator& operation) {
  const Term left = evaluate(*operation.left);
  if (left.is_none()) return kNone;
  if (operation.name != "andalso"_atom && operation.name != "orelse"_atom)
    return apply_operator(heap_, operation.name, left, evaluate(*operation.right));
  if (!is_boolean(left)) return kNone;
  return left == boolean(operation.name == "orelse"_atom) ? left : evaluate(*operation.right);
}

}  // namespace clause::syntax
