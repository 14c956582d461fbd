// Calls, and guards, which differ from bodies mostly in what they may call.
#include "jit/syntax/check/code_checker.h"
#include "jit/syntax/check/terms.h"
#include "jit/syntax/guards.h"
#include "jit/syntax/predefined.h"
#include "jit/syntax/queries.h"
#include "jit/syntax/text.h"

namespace clause::syntax {
namespace {

bool is_record_test(const Callee& callee, std::uint32_t arity) {
  return callee.name == ast::NameArity{"is_record"_atom, arity} &&
         (callee.module.is_none() || callee.module == "erlang"_atom);
}

}  // namespace

void CodeChecker::call(const ast::Call& call) {
  check_arity(call.arguments.size(), call.location);
  Operands operands(*this);
  if (const auto* const remote = call.callee->try_as<ast::Remote>()) {
    if (const Term module = atom_of(*remote->module); !module.is_none())
      check_module_name(unit_, module, call.location);
    operands.add(remote->module).add(remote->function);
  } else {
    operands.add(call.callee);
  }
  operands.add(call.arguments).join();

  const std::optional<Callee> callee = callee_of(call);
  if (!callee) return;
  if (is_record_test(*callee, 2)) names_record(call);
  if (!callee->module.is_none()) return;
  if (callee->name == kRecordInfo) return record_info(call);
  use_unqualified(callee->name, call.location);
}

void CodeChecker::use_unqualified(ast::NameArity name, ast::Location location) {
  const ast::Module& module = unit_.module;
  if (!module_of_call(module, name).is_none()) return definitions_.use_import(name);
  if (is_module_info(name) || (name == kBehaviourInfo && !module.callbacks.empty())) return;
  definitions_.use_function(name, location);
  if (options_.warns_of(Warning::kBuiltinClash) && is_auto_imported(name) && module.has_auto_imports &&
      !module.not_auto_imported.contains(name))
    reporter_.warning(location, "this calls the module's own {0}, not erlang:{0}; say so with no_auto_import",
                      show(name));
}

void CodeChecker::local_fun(const ast::LocalFun& fun) {
  const ast::NameArity name{fun.name, fun.arity};
  if (name == kRecordInfo) return reporter_.error(fun.location, "record_info/2 cannot be made into a fun");
  if (unit_.module.imports.contains(name))
    return reporter_.error(fun.location, "function {} is imported, so a fun of it must name its module",
                           show(name));
  use_unqualified(name, fun.location);
}

void CodeChecker::record_info(const ast::Call& call) {
  const Term question = atom_of(*call.arguments[0]);
  const Term name = atom_of(*call.arguments[1]);
  const bool has_atoms = !question.is_none() && !name.is_none();
  const ast::Location location = has_atoms ? call.arguments[0]->location : call.location;
  if (!has_atoms || (question != "fields"_atom && question != "size"_atom))
    return reporter_.error(location, "illegal record_info/2: it takes fields or size, and a record's name");
  const auto [is_known, declaration] = definitions_.use_record({Term::none(), name}, location);
  if (is_known && (declaration == nullptr || declaration->is_native))
    reporter_.error(location, "record_info/2 does not work on the native record {}", show(name));
}

// Whether the second argument is an atom, which must then name a record.
bool CodeChecker::names_record(const ast::Call& call) {
  const ast::Expr& name = *call.arguments[1];
  if (atom_of(name).is_none()) return false;
  definitions_.use_record({Term::none(), atom_of(name)}, name.location);
  return true;
}

void CodeChecker::guard(ast::Guard guard) {
  for (const ast::Exprs tests : guard) {
    for (const ast::Expr* test : tests) guard_test(*test);
  }
}

// Only a whole test may be one of the old type tests.
void CodeChecker::guard_test(const ast::Expr& test) {
  const auto* const call = test.try_as<ast::Call>();
  const std::optional<Callee> callee = call != nullptr ? callee_of(*call) : std::nullopt;
  const Term modern =
      callee && callee->module.is_none() ? modern_type_test(unit_.module, callee->name) : Term::none();
  if (modern.is_none()) return guard_expression(test, Place::kGuard);

  const ast::NameArity meaning{modern, callee->name.arity};
  if (unit_.module.function_index.contains(meaning))
    reporter_.error(test.location, "the old type test {} means {}, which this module defines itself",
                    show(callee->name), show(meaning));
  for (const ast::Expr* argument : call->arguments) guard_expression(*argument, Place::kGuard);
  if (modern == "is_record"_atom && !names_record(*call))
    reporter_.error(test.location, "illegal guard expression: record/2 needs a record's name");
}

void CodeChecker::guard_expression(const ast::Expr& expr, Place place) {
  const Place outer = std::exchange(place_, place);
  expression(expr);
  place_ = outer;
}

void CodeChecker::guard_call(const ast::Call& call) {
  const std::optional<Callee> callee = callee_of(call);
  if (!callee) return reject_in_guard(call.location, "a call of a computed function");
  const auto [module, name] = *callee;
  if (module.is_none() || module == "erlang"_atom) Operands(*this).add(call.arguments).join();

  if (is_record_test(*callee, 2)) {
    if (!names_record(call)) reject_in_guard(call.location, "is_record/2 with a computed name");
    return;
  }
  if (is_record_test(*callee, 3)) {
    const Term last = literal_of(*call.arguments[2]);
    if (atom_of(*call.arguments[1]).is_none() || (!last.is_integer() && !last.is_atom()))
      return reject_in_guard(call.location, "is_record/3 with a computed name or size");
  }
  const bool is_allowed =
      module.is_none() ? is_guard_function(name) && keeps_predefined_meaning(unit_.module, name)
                       : module == "erlang"_atom && (is_guard_function(name) || is_guard_operator(name));
  if (!is_allowed) reject_call_in_guard(call.location, *callee);
}

void CodeChecker::reject_call_in_guard(ast::Location location, const Callee& callee) {
  const std::string qualifier = callee.module.is_none() ? "" : show(callee.module) + ':';
  reject_in_guard(location, fmt::format("a call of {}{}", qualifier, show(callee.name)));
}

void CodeChecker::reject_in_guard(ast::Location location, std::string_view what) {
  switch (place_) {
    case Place::kSize:
      return reporter_.error(location, "illegal bit size: {} is not allowed in a pattern's size", what);
    case Place::kMapKey:
      return reporter_.error(location, "illegal map key: {} is not allowed in a pattern's key", what);
    default: return reporter_.error(location, "illegal guard expression: {} is not allowed in a guard", what);
  }
}

}  // namespace clause::syntax
