// Calls of every form, to functions and to builtins.
#include "jit/lower/lowering.h"
#include "jit/syntax/queries.h"
#include "jit/syntax/tree.h"
#include "rt/base/check.h"

namespace clause::lower {
namespace {

// Whether the body's last expression, or that of one of its cases, calls erlang:error.
bool may_end_in_error(const ast::Clause& clause) {
  const ast::Expr& last = *clause.body.back();
  if (const auto* choice = last.try_as<ast::Case>())
    return std::ranges::any_of(choice->clauses, may_end_in_error);
  const auto* call = last.try_as<ast::Call>();
  const auto callee = call == nullptr ? std::nullopt : syntax::callee_of(*call);
  return callee && callee->name.name == "error"_atom &&
         (callee->module == "erlang"_atom || callee->module.is_none());
}

// The library raises its errors through functions that it asks to have inlined, so that the top frame
// is the public function's. Null if this is no such function.
const ast::Function* find_inlined_raiser(const ast::Module& tree, ast::NameArity name) {
  const auto index = tree.function_index.find(name);
  if (index == tree.function_index.end() || std::ranges::find(tree.inlined, name) == tree.inlined.end()) {
    return nullptr;
  }
  const ast::Function& function = tree.functions[index->second];
  return function.clauses.size() == 1 && may_end_in_error(function.clauses[0]) ? &function : nullptr;
}

// OTP computes these with its float instructions, whose errors show no frame for the operator.
bool is_float_arithmetic(const Mfa& name, Operands arguments) {
  if (name.module != "erlang"_atom || name.arity != 2) return false;
  if (name.function == "/"_atom) return true;
  return (name.function == "+"_atom || name.function == "-"_atom || name.function == "*"_atom) &&
         std::ranges::any_of(arguments, [](const Instr* value) { return value->constant.is_float(); });
}

// OTP's compiler calls the guard builtins in place of these, and stack traces show it.
Mfa as_guard_builtin(const Mfa& name) {
  if (name == Mfa{"maps"_atom, "get"_atom, 2}) return {"erlang"_atom, "map_get"_atom, 2};
  if (name == Mfa{"maps"_atom, "is_key"_atom, 2}) return {"erlang"_atom, "is_map_key"_atom, 2};
  if (name == Mfa{"maps"_atom, "size"_atom, 1}) return {"erlang"_atom, "map_size"_atom, 1};
  return name;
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
  result->site.hides_builtin = is_float_arithmetic(row.name, arguments);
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
  if (const auto callee = syntax::callee_of(call); callee && call.arguments.size() <= kMaxArity) {
    const auto [module, name] = *callee;
    if (module.is_none() && name == ast::NameArity{"record_info"_atom, 2}) {
      arrive(record_info(call), destination);
    } else {
      call_named(call, module.is_none() ? ast::module_of_call(tree(), name) : module, name, destination);
    }
    return;
  }

  const auto* remote = call.callee->try_as<ast::Remote>();
  std::vector<const ast::Expr*> parts = {call.callee};
  if (remote != nullptr) parts = {remote->module, remote->function};
  parts.insert(parts.end(), call.arguments.begin(), call.arguments.end());
  const Values all = values(parts);
  const Operands arguments = ir::as_span(all).last(call.arguments.size());
  at(call.location);
  if (arguments.size() > kMaxArity) {
    raise_error("system_limit"_atom);
    arrive(constant(Term::nil()), destination);
  } else if (remote == nullptr) {
    call_fun(all[0], arguments, destination);
  } else {
    call_computed(all[0], all[1], arguments, destination);
  }
}

// `module` is none for a local call.
void Lowering::call_named(const ast::Call& call, Term module, ast::NameArity name, Destination& destination) {
  if (module == "erlang"_atom && name.name == "is_record"_atom) {
    if (Instr* result = is_record(call.arguments)) {
      arrive(result, destination);
      return;
    }
  }
  const Values arguments = values(call.arguments);
  at(call.location);
  module.is_none() ? call_local(name, arguments, destination)
                   : call_remote(as_guard_builtin({module, name.name, name.arity}), arguments, destination);
}

void Lowering::call_computed(Instr* module, Instr* name, Operands arguments, Destination& destination) {
  const auto arity = static_cast<std::uint32_t>(arguments.size());
  if (module->constant.is_atom() && name->constant.is_atom()) {
    call_remote({module->constant, name->constant, arity}, arguments, destination);
    return;
  }
  Block* const bad = new_block();
  Instr* const callee = query("resolve"_atom, {module, name, builder_.small(arity)}, bad);
  Block* const good = builder_.block();
  builder_.switch_to(bad);
  erlang("apply"_atom, {module, name, builder_.make_list(arguments, constant(Term::nil()))});  // raises
  builder_.emit(Op::kUnreachable, {});
  builder_.switch_to(good);
  call(callee, arguments, destination);
}

void Lowering::call_local(ast::NameArity name, Operands arguments, Destination& destination) {
  // A builtin wins over the stub that stands for it in its module's source.
  if (const Mfa full{tree().name, name.name, name.arity}; find_builtin(full) != nullptr) {
    call_remote(full, arguments, destination);
  } else if (family_.source.is_library && full == Mfa{"crypto"_atom, "nif_stub_error"_atom, 1}) {
    // The error is to name the stub, and not this helper that all of crypto's stubs share.
    call_remote({"erlang"_atom, "nif_error"_atom, 1}, arguments, destination);
  } else if (const ast::Function* raiser = find_inlined_raiser(tree(), name);
             raiser != nullptr && !family_.is_inlining) {
    call_in_place(*raiser, arguments, destination);
  } else {
    call(graph_->function_address(family_.source.linker.named(name)), arguments, destination);
  }
}

// If no clause matches, the function itself is called to say so.
void Lowering::call_in_place(const ast::Function& function, Operands arguments, Destination& destination) {
  const ir::Site site = site_;
  Scope outer = std::exchange(scope_, {});
  Destination own = new_destination();
  Destination& result = destination.returns() ? destination : own;
  family_.is_inlining = true;
  select_clause(arguments, function.clauses, Variables::kFresh, result);
  site_ = site;
  call_local(function.name, arguments, result);
  family_.is_inlining = false;
  Instr* const joined = destination.returns() ? nullptr : join(own);
  scope_ = std::move(outer);
  if (joined != nullptr) arrive(joined, destination);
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
  if (guard_failure_ != nullptr && name == Mfa{"erlang"_atom, "length"_atom, 1}) {
    arrive(internal("guard_length"_atom, arguments), destination);
    return;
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
