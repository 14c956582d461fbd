// The proof that ets:select_replace/2 asks of a specification: that it changes no key.
#include "rt/ets/key_pattern.h"
#include "rt/ets/match_program.h"
#include "rt/term/compare.h"
#include "rt/term/walk.h"

namespace clause::ets {
namespace {

bool is_call(Term expression, Term name, std::size_t arity) {
  return is_tuple_of_size(expression, 1 + arity) && expression.as_tuple()[0] == name;
}

// Whether `expression` gives the very term that `pattern` has matched.
bool rebuilds(Term pattern, Term expression) {
  WorkStack<std::pair<Term, Term>> pairs{{pattern, expression}};
  while (!pairs.empty()) {
    const auto [matched, built] = pairs.back();
    pairs.pop_back();
    if (is_call(built, "const"_atom, 1)) {
      if (!is_bound(matched) || !exactly_equal(matched, built.as_tuple()[1])) return false;
    } else if (matched.is_tuple()) {
      const std::span<const Term> fields = matched.as_tuple();
      if (!is_tuple_construction(built) || !is_tuple_of_size(built.as_tuple()[0], fields.size()))
        return false;
      for (std::size_t i = 0; i < fields.size(); ++i)
        pairs.emplace_back(fields[i], built.as_tuple()[0].as_tuple()[i]);
    } else if (matched.is_cons() && built.is_cons()) {
      pairs.emplace_back(matched.head(), built.head());
      pairs.emplace_back(matched.tail(), built.tail());
    } else if (matched == "_"_atom || matched == "$_"_atom || matched == "$$"_atom || matched.is_map() ||
               !exactly_equal(matched, built)) {
      return false;
    }
  }
  return true;
}

bool keeps_key(const MatchProgram::MatchClause& clause, std::size_t key_index) {
  const auto key_in = [&](Term tuple) {
    return tuple.is_tuple() && tuple.as_tuple().size() > key_index ? tuple.as_tuple()[key_index]
                                                                   : Term::none();
  };
  if (!clause.body.tail().is_nil()) return false;
  const Term result = clause.body.head();
  if (result == "$_"_atom) return true;
  const Term old_key = key_in(clause.head);
  if (is_call(result, "const"_atom, 1))
    return !old_key.is_none() && is_bound(old_key) && exactly_equal(old_key, key_in(result.as_tuple()[1]));
  const Term new_key = is_tuple_construction(result) ? key_in(result.as_tuple()[0]) : Term::none();
  if (new_key.is_none()) return false;
  if (is_call(new_key, "element"_atom, 2) && new_key.as_tuple()[2] == "$_"_atom)
    return new_key.as_tuple()[1] == Term::small(static_cast<std::int64_t>(key_index) + 1);
  return !old_key.is_none() && rebuilds(old_key, new_key);
}

}  // namespace

bool keeps_keys(const MatchProgram& program, std::size_t key_index) {
  return std::ranges::all_of(program.clauses,
                             [&](const auto& clause) { return keeps_key(clause, key_index); });
}

}  // namespace clause::ets
