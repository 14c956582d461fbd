// The arithmetic operators as functions, and the guard builtins on numbers.
#include <cmath>

#include "rt/builtins/builtin.h"
#include "rt/builtins/sizes.h"
#include "rt/term/number.h"

namespace clause {
namespace {

Term outcome(Caller& caller, Term result) {
  if (result.is_boxed()) charge_elements(caller, result.header().size_words());
  return result.is_atom() ? caller.fail(result) : result;
}

template <Term (*Operator)(Heap&, Term)>
Term unary(Caller& caller, Term value) {
  return outcome(caller, Operator(caller.heap, value));
}

template <Term (*Operator)(Heap&, Term, Term)>
Term binary(Caller& caller, Term left, Term right) {
  return outcome(caller, Operator(caller.heap, left, right));
}

Term absolute(Caller& caller, Term number) {
  if (!number.is_number()) return caller.badarg();
  const bool is_negative =
      number.is_float() ? std::signbit(number.as_float()) : IntegerView(number).is_negative();
  return is_negative ? arithmetic::negate(caller.heap, number) : number;
}

Term as_float(Caller& caller, Term number) {
  if (number.is_float()) return number;
  const std::optional<double> value = to_double(number);
  return value ? make_float(caller.heap, *value) : caller.badarg();
}

template <double (*Round)(double)>
Term as_integer(Caller& caller, Term number) {
  if (number.is_float()) return integer_from_double(caller.heap, Round(number.as_float()));
  return number.is_integer() ? number : caller.badarg();
}

constexpr Builtin kRows[] = {
    builtin<"erlang", "+", unary<arithmetic::plus>>(kPure, Type::kNumber),
    builtin<"erlang", "-", unary<arithmetic::negate>>(kPure, Type::kNumber),
    builtin<"erlang", "bnot", unary<arithmetic::bit_not>>(kPure, Type::kInteger),
    builtin<"erlang", "+", binary<arithmetic::add>>(kPure, Type::kNumber),
    builtin<"erlang", "-", binary<arithmetic::subtract>>(kPure, Type::kNumber),
    builtin<"erlang", "*", binary<arithmetic::multiply>>(kPure, Type::kNumber),
    builtin<"erlang", "/", binary<arithmetic::divide>>(kPure, Type::kFloat),
    builtin<"erlang", "div", binary<arithmetic::quotient>>(kPure, Type::kInteger),
    builtin<"erlang", "rem", binary<arithmetic::remainder>>(kPure, Type::kInteger),
    builtin<"erlang", "band", binary<arithmetic::bit_and>>(kPure, Type::kInteger),
    builtin<"erlang", "bor", binary<arithmetic::bit_or>>(kPure, Type::kInteger),
    builtin<"erlang", "bxor", binary<arithmetic::bit_xor>>(kPure, Type::kInteger),
    builtin<"erlang", "bsl", binary<arithmetic::shift_left>>(kPure, Type::kInteger),
    builtin<"erlang", "bsr", binary<arithmetic::shift_right>>(kPure, Type::kInteger),
    builtin<"erlang", "abs", absolute>(kPure, Type::kNumber),
    builtin<"erlang", "float", as_float>(kPure, Type::kFloat),
    builtin<"erlang", "round", as_integer<std::round>>(kPure, Type::kInteger),
    builtin<"erlang", "trunc", as_integer<std::trunc>>(kPure, Type::kInteger),
    builtin<"erlang", "floor", as_integer<std::floor>>(kPure, Type::kInteger),
    builtin<"erlang", "ceil", as_integer<std::ceil>>(kPure, Type::kInteger),
};

}  // namespace

std::span<const Builtin> arithmetic_builtins() { return kRows; }

}  // namespace clause
