#include "jit/syntax/queries.h"

#include <algorithm>

#include "jit/syntax/evaluator.h"
#include "jit/syntax/guards.h"
#include "jit/syntax/predefined.h"
#include "jit/syntax/tree.h"

namespace clause::ast {

Term module_of_call(const Module& module, NameArity name) {
  if (const auto import = module.imports.find(name); import != module.imports.end()) return import->second;
  const bool is_builtin = syntax::keeps_predefined_meaning(module, name) && syntax::is_auto_imported(name);
  return is_builtin ? "erlang"_atom : Term::none();
}

bool is_guard_test(const Module& module, const Expr& filter) {
  const auto is_allowed = [&](const Expr* expr) { return syntax::is_guard_expression(module, *expr); };
  const auto* const call = filter.try_as<Call>();
  const std::optional<syntax::Callee> callee = call != nullptr ? syntax::callee_of(*call) : std::nullopt;
  if (!callee) return is_allowed(&filter);
  // With a record's name that is known only at run time, is_record/2 is an ordinary call.
  if (callee->name == NameArity{"is_record"_atom, 2} && syntax::atom_of(*call->arguments[1]).is_none())
    return false;
  const bool is_old_test = callee->module.is_none() && !modern_type_test(module, callee->name).is_none();
  return is_old_test ? std::ranges::all_of(call->arguments, is_allowed) : is_allowed(&filter);
}

Term modern_type_test(const Module& module, NameArity name) {
  const Term modern = syntax::renamed_type_test(name);
  // No function of the module's own can take record/2 away.
  if (modern.is_none() || modern == "is_record"_atom) return modern;
  return syntax::keeps_predefined_meaning(module, name) ? modern : Term::none();
}

Term constant_value(const Expr& expr, Heap& heap) { return syntax::Evaluator(heap).evaluate(expr); }

}  // namespace clause::ast
