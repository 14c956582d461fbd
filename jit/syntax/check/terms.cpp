#include "jit/syntax/check/terms.h"

#include "jit/syntax/text.h"
#include "jit/syntax/tree.h"
#include "rt/term/construct.h"
#include "rt/term/utf8.h"

namespace clause::syntax {
namespace {

// An attribute's value is no deeper than its source, so this may recurse.
void add_leaves(Term term, std::vector<Term>& leaves) {
  for (; term.is_cons(); term = term.tail()) add_leaves(term.head(), leaves);
  if (!term.is_nil()) leaves.push_back(term);
}

// Empty if there is none.
std::string_view module_name_problem(std::string_view name) {
  bool has_visible = false;
  while (!name.empty()) {
    const auto [character, size] = decode_utf8(name);
    name.remove_prefix(size);
    if (character > 0xFF) return "it has a character beyond Latin-1";
    if (character < ' ' || (character >= 0x7F && character < 0xA0)) return "it has a control character";
    has_visible = has_visible || (character != ' ' && character != U'\u00A0' && character != U'\u00AD');
  }
  return has_visible ? "" : "it has no visible character";
}

}  // namespace

std::vector<Term> flatten(Term term) {
  std::vector<Term> leaves;
  add_leaves(term, leaves);
  return leaves;
}

std::optional<ast::NameArity> to_name_arity(Term term) {
  if (!is_tuple_of_size(term, 2)) return std::nullopt;
  const Term name = term.as_tuple()[0];
  const Term arity = term.as_tuple()[1];
  if (!name.is_atom() || !arity.is_integer() || (arity.is_small() && arity.as_small() < 0))
    return std::nullopt;
  return ast::NameArity{name, to_arity(arity)};
}

std::optional<std::vector<ast::NameArity>> to_name_arities(Term list) {
  std::vector<ast::NameArity> names;
  for (; list.is_cons(); list = list.tail()) {
    const std::optional<ast::NameArity> name = to_name_arity(list.head());
    if (!name) return std::nullopt;
    names.push_back(*name);
  }
  return list.is_nil() ? std::optional(std::move(names)) : std::nullopt;
}

void check_module_name(Unit& unit, Term name, ast::Location location) {
  const std::string_view problem =
      name.is_atom() ? module_name_problem(atom_name(name)) : "it is not an atom";
  if (!problem.empty()) unit.reporter.error(location, "{} cannot be a module name: {}", show(name), problem);
}

}  // namespace clause::syntax
