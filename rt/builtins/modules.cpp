// Loaded modules and their versions. erlib/code.erl builds on these.
#include "rt/builtins/builtin.h"
#include "rt/runtime.h"
#include "rt/term/fun.h"

namespace clause {
namespace {

Term list_names(Heap& heap, std::span<Function* const> functions) {
  ListBuilder list(heap);
  for (const Function* function : functions) {
    list.push(tuple_of(heap, function->name.function, Term::small(function->name.arity)));
  }
  return list.finish();
}

// None if there is no such item.
Term module_item(Heap& heap, const Module& module, Term item) {
  if (item == "module"_atom) return module.name;
  if (item == "exports"_atom) return list_names(heap, module.exports);
  if (item == "attributes"_atom) return module.attributes;
  if (item == "md5"_atom) return module.md5;
  if (item == "compile"_atom) {
    return list_of(heap, tuple_of(heap, "options"_atom, Term::nil()),
                   tuple_of(heap, "source"_atom, module.source_file));
  }
  if (item == "functions"_atom) return list_names(heap, module.functions);
  if (item == "nifs"_atom) return Term::nil();
  if (item == "native"_atom) return boolean(false);
  return Term::none();
}

Term module_info_item(Process& process, Term name, Term item) {
  const Module* module = name.is_atom() ? process.runtime.code().find_published(name) : nullptr;
  const Term value = module == nullptr ? Term::none() : module_item(process.heap, *module, item);
  return value.is_none() ? process.badarg() : value;
}

Term module_info(Process& process, Term name) {
  ListBuilder list(process.heap);
  for (const Term item : {"module"_atom, "exports"_atom, "attributes"_atom, "compile"_atom, "md5"_atom}) {
    const Term value = module_info_item(process, name, item);
    if (value.is_none()) return value;
    list.push(tuple_of(process.heap, item, value));
  }
  return list.finish();
}

Term module_loaded(Process& process, Term name) {
  return name.is_atom() ? boolean(process.runtime.code().find_published(name) != nullptr) : process.badarg();
}

Term loaded(Process& process) {
  ListBuilder list(process.heap);
  for (const Module* module : process.runtime.code().published()) list.push(module->name);
  return list.finish();
}

// Nothing is part of the runtime but its builtins.
Term pre_loaded(Caller& /*caller*/) { return Term::nil(); }

Term delete_module(Process& process, Term name) {
  CodeTable& code = process.runtime.code();
  if (!name.is_atom() || code.find_old(name) != nullptr) return process.badarg();
  return code.retire(name) ? boolean(true) : "undefined"_atom;
}

Term check_old_code(Process& process, Term name) {
  return name.is_atom() ? boolean(process.runtime.code().find_old(name) != nullptr) : process.badarg();
}

// `undefined` if the process has ended.
Term runs_old_code(Process& process, Term pid, Term name) {
  if (!pid.is_pid() || !name.is_atom()) return process.badarg();
  const Module* const old = process.runtime.code().find_old(name);
  if (old == nullptr) return boolean(false);
  return inspect_process(process, pid,
                         [old](Process& subject) { return boolean(subject.runs_code_of(*old)); });
}

Term forget_old_code(Process& process, Term name) {
  process.runtime.code().purge(name);
  return "ok"_atom;
}

// The function to run, the process that runs it, or `done`.
Term claim_on_load(Process& process, Term name) {
  const std::variant<Function*, Term> claim = process.runtime.code().claim_on_load(name, process);
  if (const auto* const function = std::get_if<Function*>(&claim)) return make_fun(process.heap, **function);
  return std::get<Term>(claim).is_none() ? "done"_atom : std::get<Term>(claim);
}

Term finish_on_load(Process& process, Term name, Term has_succeeded) {
  process.runtime.code().finish_on_load(name, process, has_succeeded == boolean(true));
  return "ok"_atom;
}

Term runs_alone(Process& process) { return boolean(process.runs_alone); }

constexpr Builtin kRows[] = {
    builtin<"erlang", "loaded", loaded>(kReads, Type::kList),
    builtin<"erlang", "pre_loaded", pre_loaded>(kPure, Type::kNil),
    builtin<"erlang", "delete_module", delete_module>(kImpure, Type::kAtom),
    builtin<"erlang", "check_old_code", check_old_code>(kReads, Type::kBoolean),
    builtin<"clause_code", "runs_old_code", runs_old_code>(kImpure, Type::kAtom),
    builtin<"clause_code", "forget_old_code", forget_old_code>(kImpure, Type::kOtherAtom),
    builtin<"clause_code", "claim_on_load", claim_on_load>(kImpure),
    builtin<"clause_code", "finish_on_load", finish_on_load>(kImpure, Type::kOtherAtom),
    builtin<"clause_code", "runs_alone", runs_alone>(kReads, Type::kBoolean),
    builtin<"erlang", "get_module_info", module_info>(kReads, Type::kCons),
    builtin<"erlang", "get_module_info", module_info_item>(kReads),
    builtin<"erlang", "module_loaded", module_loaded>(kReads, Type::kBoolean),
};

}  // namespace

std::span<const Builtin> modules_builtins() { return kRows; }

}  // namespace clause
