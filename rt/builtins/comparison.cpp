// The comparison and boolean operators as functions.
#include <functional>

#include "rt/builtins/builtin.h"
#include "rt/term/compare.h"

namespace clause {
namespace {

template <bool (*AreEqual)(Term, Term), bool Expected>
Term equality(Caller& /*caller*/, Term left, Term right) {
  return boolean(AreEqual(left, right) == Expected);
}

template <typename Relation>
Term ordering(Caller& /*caller*/, Term left, Term right) {
  return boolean(Relation()(compare_terms(left, right), 0));
}

// Of two terms that are ==, both give the first.
Term minimum(Caller& /*caller*/, Term left, Term right) {
  return compare_terms(left, right) <= 0 ? left : right;
}
Term maximum(Caller& /*caller*/, Term left, Term right) {
  return compare_terms(left, right) >= 0 ? left : right;
}

Term key_order(Caller& /*caller*/, Term left, Term right) {
  return Term::small(std::clamp(compare_keys(left, right), -1, 1));
}

template <typename Connective>
Term logic(Caller& caller, Term left, Term right) {
  if (!is_boolean(left) || !is_boolean(right)) return caller.badarg();
  return boolean(Connective()(left == "true"_atom, right == "true"_atom));
}

Term negation(Caller& caller, Term value) {
  return is_boolean(value) ? boolean(value == "false"_atom) : caller.badarg();
}

constexpr Builtin kRows[] = {
    builtin<"erlang", "=:=", equality<exactly_equal, true>>(kPure, Type::kBoolean),
    builtin<"erlang", "=/=", equality<exactly_equal, false>>(kPure, Type::kBoolean),
    builtin<"erlang", "==", equality<loosely_equal, true>>(kPure, Type::kBoolean),
    builtin<"erlang", "/=", equality<loosely_equal, false>>(kPure, Type::kBoolean),
    builtin<"erlang", "<", ordering<std::less<>>>(kPure, Type::kBoolean),
    builtin<"erlang", "=<", ordering<std::less_equal<>>>(kPure, Type::kBoolean),
    builtin<"erlang", ">", ordering<std::greater<>>>(kPure, Type::kBoolean),
    builtin<"erlang", ">=", ordering<std::greater_equal<>>>(kPure, Type::kBoolean),
    builtin<"erlang", "min", minimum>(kPure),
    builtin<"erlang", "max", maximum>(kPure),
    builtin<"erts_internal", "cmp_term", key_order>(kPure, Type::kSmall),
    builtin<"erlang", "and", logic<std::logical_and<>>>(kPure, Type::kBoolean),
    builtin<"erlang", "or", logic<std::logical_or<>>>(kPure, Type::kBoolean),
    builtin<"erlang", "xor", logic<std::not_equal_to<>>>(kPure, Type::kBoolean),
    builtin<"erlang", "not", negation>(kPure, Type::kBoolean),
};

}  // namespace

std::span<const Builtin> comparison_builtins() { return kRows; }

}  // namespace clause
