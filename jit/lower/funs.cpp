// Fun expressions.
#include <fmt/format.h>

#include "jit/lower/free_variables.h"
#include "jit/lower/lowering.h"
#include "jit/syntax/queries.h"

namespace clause::lower {

Instr* Lowering::fun_of(Function& function, Operands captured) {
  Values fields = {graph_->function_address(function)};
  fields.insert(fields.end(), captured.begin(), captured.end());
  return builder_.make_boxed(Kind::kFun, fields, function.name.arity);
}

Instr* Lowering::fun_expression(const ast::Fun& fun) {
  const std::size_t arity = fun.clauses[0].patterns.size();
  const bool is_named = fun.name != ast::kWildcard;
  const Term name = is_named
                        ? family_.inner_name(fmt::format("{}/{}", tree().variable_names[fun.name], arity),
                                             family_.lifted_count++)
                        : "-fun-"_atom;
  ir::Procedure& procedure = family_.add_inner(name, arity, FunctionKind::kClosure);

  Lowering inner(family_, procedure);
  inner.own_fun_ = inner.parameters().back();
  Values captured;
  for (const Binding& free : free_in_fun(scope_, fun)) {
    if (free.value->is_constant()) {
      inner.scope_.bind(free.variable, inner.constant(free.value->constant));
      continue;
    }
    const std::int64_t index = ir::field::kFunFirstCaptured + std::ssize(captured);
    inner.scope_.bind(free.variable, inner.builder_.emit(Op::kField, {inner.own_fun_}, index));
    captured.push_back(free.value);
  }
  procedure.captured_count = static_cast<std::uint32_t>(captured.size());
  if (is_named) inner.scope_.bind(fun.name, inner.own_fun_);
  inner.function_body(fun.clauses, fun.location, arity);
  // A fun is numbered after those within it.
  const std::uint32_t number = family_.translated_count++;
  if (!is_named) procedure.name.function = family_.inner_name("fun", number);
  inner.finish();
  return fun_of(procedure, captured);
}

Instr* Lowering::local_fun(const ast::LocalFun& fun) {
  Linker& linker = family_.source.linker;
  const Term module = ast::module_of_call(tree(), {fun.name, fun.arity});
  const Mfa name{module.is_none() ? tree().name : module, fun.name, fun.arity};
  if (!module.is_none() || find_builtin(name) != nullptr) return fun_of(linker.export_of(name));
  return fun_of(linker.named({fun.name, fun.arity}));
}

Instr* Lowering::external_fun(const ast::ExternalFun& fun) {
  const Values parts = values(std::array{fun.module, fun.name, fun.arity});
  const Term arity = parts[2]->constant;
  if (parts[0]->constant.is_atom() && parts[1]->constant.is_atom() && arity.is_small() &&
      arity.as_small() >= 0 && arity.as_small() <= kMaxArity) {
    const Mfa name{parts[0]->constant, parts[1]->constant, static_cast<std::uint32_t>(arity.as_small())};
    return fun_of(family_.source.linker.export_of(name));
  }
  at(fun.location);
  return erlang("make_fun"_atom, parts);
}

}  // namespace clause::lower
