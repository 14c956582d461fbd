#include "jit/syntax/check/eunit.h"

namespace clause::syntax {

bool is_eunit_entry(ast::NameArity name) {
  if (name.arity != 0) return name == ast::NameArity{"eunit_wrapper_"_atom, 1};
  const std::string_view text = atom_name(name.name);
  return text.ends_with("_test") || text.ends_with("_test_") || text.ends_with("_exported_");
}

ast::Function make_eunit_runner(ast::Module& module, ast::Location location) {
  Arena& arena = module.arena;
  const auto atom = [&](Term name) { return make_node<ast::Literal>(arena, location, name); };
  const auto only = [&](const ast::Expr* expr) { return ast::Exprs(copy_to(arena, expr), 1); };
  const ast::Expr* const callee =
      make_node<ast::Remote>(arena, location, atom("eunit"_atom), atom("test"_atom));
  const ast::Expr* const call = make_node<ast::Call>(arena, location, callee, only(atom(module.name)));
  return {
      location, {"test"_atom, 0}, {copy_to(arena, ast::Clause{.location = location, .body = only(call)}), 1}};
}

}  // namespace clause::syntax
