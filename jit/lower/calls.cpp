// Calls of every form, to functions and to builtins.
#include "jit/lower/lowering.h"
#include "jit/syntax/queries.h"
#include "jit/syntax/tree.h"
#include "rt/base/check.h"

namespace clause::lower {
namespace {

using syntax::atom_of;

bool is_call_to_error(const ast::Expr& expr) {
  const auto* call = expr.try_as<ast::Call>();
  const auto callee = call == nullptr ? std::nullopt : syntax::callee_of(*call);
  return callee && callee->module == "erlang"_atom && callee->name.name == "error"_atom;
}

}  // namespace

Instr* Lowering::builtin(const Builtin& row, Operands arguments) {
  if (Instr* folded = ir::fold_operator(*graph_, row, arguments)) return folded;
  Instr* const result = builder_.emit(Op::kBuiltin, arguments);
  result->builtin = &row;
  if (guard_failure_ != nullptr) {
    builder_.leave_if(builder_.is_word(result, Term::none()), guard_failure_);
    return result;
  }
  result->unwinds = true;
  result->site = site_;
  result->handler = handler_;
  if (row.effect == kRaises) builder_.emit(Op::kUnreachable, {});
  return result;
}

Instr* Lowering::query(Term internal_name, Operands arguments, Block* if_none) {
  Instr* const result = builder_.emit(Op::kBuiltin, arguments);
  result->builtin = &ir::internal_builtin(internal_name, arguments.size());
  if (if_none != nullptr) builder_.leave_if(builder_.is_word(result, Term::none()), if_none);
  return result;
}

Instr* Lowering::internal(Term name, Operands arguments) {
  return builtin(ir::internal_builtin(name, arguments.size()), arguments);
}

Instr* Lowering::erlang(Term name, Operands arguments) {
  Destination destination = new_destination();
  call_remote({"erlang"_atom, name, static_cast<std::uint32_t>(arguments.size())}, arguments, destination);
  return join(destination);
}

void Lowering::call_expression(const ast::Call& call, Destination& destination) {
  const auto arity = static_cast<std::uint32_t>(call.arguments.size());
  if (const Term name = atom_of(*call.callee); !name.is_none()) {
    if (name == "record_info"_atom && arity == 2) {
      arrive(record_info(call), destination);
      return;
    }
    const Values arguments = values(call.arguments);
    at(call.location);
    const Term module = ast::module_of_call(tree(), {name, arity});
    module.is_none() ? call_local({name, arity}, arguments, destination)
                     : call_remote({module, name, arity}, arguments, destination);
    return;
  }

  const auto* remote = call.callee->try_as<ast::Remote>();
  Instr* const first = value(remote == nullptr ? *call.callee : *remote->module);
  Instr* const name = remote == nullptr ? nullptr : value(*remote->function);
  const Values arguments = values(call.arguments);
  at(call.location);
  if (arity > kMaxArity) {
    raise_error("system_limit"_atom);
    arrive(constant(Term::nil()), destination);
  } else if (remote == nullptr) {
    call_fun(first, arguments, destination);
  } else if (first->constant.is_atom() && name->constant.is_atom()) {
    call_remote({first->constant, name->constant, arity}, arguments, destination);
  } else {
    this->call(internal("resolve"_atom, {first, name, builder_.small(arity)}), arguments, destination);
  }
}

void Lowering::call_local(ast::NameArity name, Operands arguments, Destination& destination) {
  // A builtin wins over the stub that stands for it in its module's source.
  if (const Mfa full{tree().name, name.name, name.arity}; find_builtin(full) != nullptr) {
    call_remote(full, arguments, destination);
  } else if (raise_in_place(name, arguments)) {
    arrive(constant(Term::nil()), destination);
  } else {
    call(graph_->function_address(family_.source.linker.named(name)), arguments, destination);
  }
}

// The library raises its errors through small functions that it asks to have inlined, so that the
// top frame is the public function's. This does so for those, and says whether it did.
bool Lowering::raise_in_place(ast::NameArity name, Operands arguments) {
  if (std::ranges::find(tree().inlined, name) == tree().inlined.end()) return false;
  const ast::Clauses clauses = tree().functions[tree().function_index.at(name)].clauses;
  const ast::Clause& clause = clauses[0];
  if (!clause.guard.empty() || clause.body.size() != 1 || !is_call_to_error(*clause.body[0]) || is_inlining_)
    return false;

  Scope inner;
  for (std::size_t i = 0; i < arguments.size(); ++i) {
    const auto* parameter = clause.patterns[i]->try_as<ast::Variable>();
    if (parameter == nullptr || inner.find(parameter->id) != nullptr) return false;
    inner.bind(parameter->id, arguments[i]);
  }
  std::swap(scope_, inner);
  is_inlining_ = true;
  value(*clause.body[0]);
  is_inlining_ = false;
  std::swap(scope_, inner);
  return true;
}

void Lowering::call_remote(const Mfa& name, Operands arguments, Destination& destination) {
  if (name.module == "erlang"_atom) {
    if (Instr* result = type_test(name.function, arguments)) {
      arrive(result, destination);
      return;
    }
    if (name.function == "nif_error"_atom && family_.source.is_library) {
      const Mfa& own = family_.root.name;
      raise_tagged("unsupported_builtin"_atom,
                   builder_.emit(Op::kMakeTuple,
                                 {constant(own.module), constant(own.function), builder_.small(own.arity)}));
      arrive(constant(Term::nil()), destination);
      return;
    }
  }
  if (const Builtin* row = find_builtin(name);
      row != nullptr && row->effect != kCalls && !row->is_internal()) {
    arrive(builtin(*row, arguments), destination);
    return;
  }
  check(guard_failure_ == nullptr, "a guard calls a function that is no builtin");
  Instr* const target = builder_.emit(Op::kExportTarget, {});
  target->function = &family_.source.linker.export_of(name);
  call(target, arguments, destination);
}

void Lowering::call_fun(Instr* fun, Operands arguments, Destination& destination) {
  Values with_fun(arguments.begin(), arguments.end());
  with_fun.push_back(fun);
  if (fun == own_fun_ && arguments.size() == graph_->function->name.arity) {
    call(graph_->function_address(*graph_->function), with_fun, destination);
    return;
  }
  Block* const bad = new_block();
  builder_.require(builder_.emit(Op::kIsFunOfArity, {fun}, std::ssize(arguments)), bad);
  Block* const good = builder_.block();
  builder_.switch_to(bad);
  Values fun_first = with_fun;
  std::ranges::rotate(fun_first, fun_first.end() - 1);
  raise(ir::internal_builtin("bad_call"_atom, 0), fun_first);
  builder_.switch_to(good);
  call(builder_.emit(Op::kField, {fun}, ir::field::kFunFunction), with_fun, destination);
}

void Lowering::call(Instr* callee, Operands arguments, Destination& destination) {
  Values operands = {callee};
  operands.insert(operands.end(), arguments.begin(), arguments.end());
  if (destination.returns()) {
    builder_.emit(Op::kTailCall, operands);
    return;
  }
  Instr* const result = builder_.emit(Op::kCall, operands);
  result->unwinds = true;
  result->site = site_;
  result->handler = handler_;
  arrive(result, destination);
}

}  // namespace clause::lower
