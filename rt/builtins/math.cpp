// The module math. A term that is no number is a badarg, and a result that is not finite is a badarith.
#include <cmath>

#include "rt/builtins/builtin.h"
#include "rt/term/number.h"

namespace clause {
namespace {

Term finite_float(Caller& caller, double value) {
  return std::isfinite(value) ? make_float(caller.heap, value) : caller.badarith();
}

Term refuse(Caller& caller, Term argument) {
  return argument.is_number() ? caller.badarith() : caller.badarg();
}

template <double (*Compute)(double)>
Term unary(Caller& caller, Term argument) {
  const std::optional<double> x = to_double(argument);
  return x ? finite_float(caller, Compute(*x)) : refuse(caller, argument);
}

template <double (*Compute)(double, double)>
Term binary(Caller& caller, Term first, Term second) {
  const std::optional<double> x = to_double(first);
  const std::optional<double> y = to_double(second);
  return x && y ? finite_float(caller, Compute(*x, *y)) : refuse(caller, x ? second : first);
}

constexpr Builtin kRows[] = {
    builtin<"math", "acos", unary<std::acos>>(kPure, Type::kFloat),
    builtin<"math", "acosh", unary<std::acosh>>(kPure, Type::kFloat),
    builtin<"math", "asin", unary<std::asin>>(kPure, Type::kFloat),
    builtin<"math", "asinh", unary<std::asinh>>(kPure, Type::kFloat),
    builtin<"math", "atan", unary<std::atan>>(kPure, Type::kFloat),
    builtin<"math", "atanh", unary<std::atanh>>(kPure, Type::kFloat),
    builtin<"math", "ceil", unary<std::ceil>>(kPure, Type::kFloat),
    builtin<"math", "cos", unary<std::cos>>(kPure, Type::kFloat),
    builtin<"math", "cosh", unary<std::cosh>>(kPure, Type::kFloat),
    builtin<"math", "erf", unary<std::erf>>(kPure, Type::kFloat),
    builtin<"math", "erfc", unary<std::erfc>>(kPure, Type::kFloat),
    builtin<"math", "exp", unary<std::exp>>(kPure, Type::kFloat),
    builtin<"math", "floor", unary<std::floor>>(kPure, Type::kFloat),
    builtin<"math", "log", unary<std::log>>(kPure, Type::kFloat),
    builtin<"math", "log10", unary<std::log10>>(kPure, Type::kFloat),
    builtin<"math", "log2", unary<std::log2>>(kPure, Type::kFloat),
    builtin<"math", "sin", unary<std::sin>>(kPure, Type::kFloat),
    builtin<"math", "sinh", unary<std::sinh>>(kPure, Type::kFloat),
    builtin<"math", "sqrt", unary<std::sqrt>>(kPure, Type::kFloat),
    builtin<"math", "tan", unary<std::tan>>(kPure, Type::kFloat),
    builtin<"math", "tanh", unary<std::tanh>>(kPure, Type::kFloat),
    builtin<"math", "atan2", binary<std::atan2>>(kPure, Type::kFloat),
    builtin<"math", "fmod", binary<std::fmod>>(kPure, Type::kFloat),
    builtin<"math", "pow", binary<std::pow>>(kPure, Type::kFloat),
};

}  // namespace

std::span<const Builtin> math_builtins() { return kRows; }

}  // namespace clause
