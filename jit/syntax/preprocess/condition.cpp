#include "jit/syntax/preprocess/condition.h"

#include <cmath>

#include "jit/syntax/evaluator.h"
#include "jit/syntax/guards.h"
#include "jit/syntax/tree.h"
#include "rt/term/bits.h"
#include "rt/term/compare.h"
#include "rt/term/map.h"
#include "rt/term/number.h"

// The builtins of the runtime need a process, so the guard functions are computed here.
namespace clause::syntax {
namespace {

constexpr Term kNone = Term::none();

Term count(std::size_t value) { return Term::small(static_cast<std::int64_t>(value)); }

Term apply_type_test(Term name, Term value) {
  switch (name.word()) {
    case "is_atom"_atom.word(): return boolean(value.is_atom());
    case "is_binary"_atom.word(): return boolean(is_binary(value));
    case "is_bitstring"_atom.word(): return boolean(value.is_bits());
    case "is_boolean"_atom.word(): return boolean(is_boolean(value));
    case "is_float"_atom.word(): return boolean(value.is_float());
    case "is_integer"_atom.word(): return boolean(value.is_integer());
    case "is_list"_atom.word(): return boolean(value.is_list());
    case "is_map"_atom.word(): return boolean(value.is_map());
    case "is_number"_atom.word(): return boolean(value.is_number());
    case "is_tuple"_atom.word(): return boolean(value.is_tuple());
    // No literal is of these types.
    case "is_function"_atom.word():
    case "is_pid"_atom.word():
    case "is_port"_atom.word():
    case "is_record"_atom.word():
    case "is_reference"_atom.word(): return boolean(false);
    default: return kNone;
  }
}

Term apply_to_number(Heap& heap, Term name, Term number) {
  const std::optional<double> real = to_double(number);
  const auto whole = [&](double value) {
    return number.is_float() ? integer_from_double(heap, value) : number;
  };
  switch (name.word()) {
    case "abs"_atom.word():
      return compare_numbers(number, Term::small(0)) < 0 ? arithmetic::negate(heap, number) : number;
    case "float"_atom.word(): return real ? make_float(heap, *real) : kNone;
    case "ceil"_atom.word(): return whole(std::ceil(real.value_or(0)));
    case "floor"_atom.word(): return whole(std::floor(real.value_or(0)));
    case "round"_atom.word(): return whole(std::round(real.value_or(0)));
    case "trunc"_atom.word(): return whole(real.value_or(0));
    default: return kNone;
  }
}

Term apply_to_collection(Term name, Term value) {
  if (value.is_tuple() && (name == "tuple_size"_atom || name == "size"_atom))
    return count(value.as_tuple().size());
  switch (name.word()) {
    case "hd"_atom.word(): return value.is_cons() ? value.head() : kNone;
    case "tl"_atom.word(): return value.is_cons() ? value.tail() : kNone;
    case "length"_atom.word(): return list_length(value).transform(count).value_or(kNone);
    case "map_size"_atom.word(): return value.is_map() ? count(map_size(value)) : kNone;
    case "bit_size"_atom.word(): return value.is_bits() ? count(bit_size(value)) : kNone;
    case "byte_size"_atom.word(): return value.is_bits() ? count(byte_size(value)) : kNone;
    case "size"_atom.word(): return value.is_bits() ? count(bit_size(value) / 8) : kNone;
    default: return kNone;
  }
}

Term apply_function(Heap& heap, Term name, Term value) {
  Term result = apply_type_test(name, value);
  if (result.is_none())
    result = value.is_number() ? apply_to_number(heap, name, value) : apply_to_collection(name, value);
  return result.is_none() ? apply_operator(heap, name, value) : result;
}

Term apply_function(Heap& heap, Term name, Term first, Term second) {
  switch (name.word()) {
    case "min"_atom.word(): return compare_terms(first, second) <= 0 ? first : second;
    case "max"_atom.word(): return compare_terms(first, second) >= 0 ? first : second;
    case "map_get"_atom.word(): return second.is_map() ? map_find(second, first) : kNone;
    case "is_map_key"_atom.word():
      return second.is_map() ? boolean(!map_find(second, first).is_none()) : kNone;
    case "is_function"_atom.word(): return boolean(false);
    case "element"_atom.word(): {
      if (!first.is_small() || !second.is_tuple()) return kNone;
      const auto index = static_cast<std::size_t>(first.as_small() - 1);
      return index < second.as_tuple().size() ? second.as_tuple()[index] : kNone;
    }
    default: return apply_operator(heap, name, first, second);
  }
}

Term is_integer_between(Term value, Term low, Term high) {
  if (!low.is_integer() || !high.is_integer()) return kNone;
  return boolean(value.is_integer() && compare_numbers(low, value) <= 0 && compare_numbers(value, high) <= 0);
}

// The name in defined(NAME).
std::optional<std::string_view> macro_asked_about(const ast::Module& module, const ast::Call& call) {
  if (atom_of(*call.callee) != "defined"_atom || call.arguments.size() != 1) return std::nullopt;
  const ast::Expr& name = *call.arguments.front();
  if (const auto* const variable = name.try_as<ast::Variable>()) return module.variable_names[variable->id];
  if (!atom_of(name).is_none()) return atom_name(atom_of(name));
  return std::nullopt;
}

class ConditionEvaluator : public Evaluator {
 public:
  ConditionEvaluator(ast::Module& module, const Macros& macros)
      : Evaluator(module.heap), module_(module), macros_(macros) {}

  Term evaluate(const ast::Expr& expr) override {
    const auto* const call = expr.try_as<ast::Call>();
    if (call == nullptr) return Evaluator::evaluate(expr);
    if (const auto macro = macro_asked_about(module_, *call)) return boolean(macros_.is_defined(*macro));
    const std::optional<Callee> callee = callee_of(*call);
    const auto arguments = evaluate_all(call->arguments);
    return callee && arguments ? apply(callee->name.name, *arguments) : kNone;
  }

 private:
  Term apply(Term name, std::span<const Term> arguments) {
    switch (arguments.size()) {
      case 0: return name == "node"_atom ? "nonode@nohost"_atom : kNone;
      case 1: return apply_function(heap(), name, arguments[0]);
      case 2: return apply_function(heap(), name, arguments[0], arguments[1]);
      default:
        return name == "is_integer"_atom ? is_integer_between(arguments[0], arguments[1], arguments[2])
                                         : kNone;
    }
  }

  const ast::Module& module_;
  const Macros& macros_;
};

}  // namespace

bool condition_holds(Unit& unit, const Macros& macros, ast::Exprs condition, ast::Location location) {
  const auto is_question = [&](const ast::Call& call) {
    return macro_asked_about(unit.module, call).has_value();
  };
  if (condition.size() != 1 || !is_guard_expression(unit.module, *condition.front(), is_question))
    reject_form(location, "the condition of -if or -elif must be one guard expression");
  return ConditionEvaluator(unit.module, macros).evaluate(*condition.front()) == "true"_atom;
}

}  // namespace clause::syntax
