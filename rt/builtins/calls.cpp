// Calls whose target is known only at run time, and funs.
#include "rt/builtins/builtin.h"
#include "rt/runtime.h"
#include "rt/term/fun.h"

namespace clause {
namespace {

bool is_arity(Term term) { return term.is_small() && term.as_small() >= 0 && term.as_small() <= kMaxArity; }

Export& export_of(Process& process, Term module, Term function, std::size_t arity) {
  return static_cast<Export&>(
      export_function(process, {module, function, static_cast<std::uint32_t>(arity)}));
}

void spread_arguments(Process& process, Term list) {
  for (Term* argument = process.arguments; list.is_cons(); list = list.tail()) *argument++ = list.head();
}

Term apply_fun(Process& process, Term fun, Term arguments) {
  const std::optional<std::size_t> count = list_length(arguments);
  if (!count) return process.badarg();
  if (!fun.is_fun()) return process.raise("error"_atom, tuple_of(process.heap, "badfun"_atom, fun));
  if (*count != fun_arity(fun)) {
    return process.raise("error"_atom,
                         tuple_of(process.heap, "badarity"_atom, tuple_of(process.heap, fun, arguments)));
  }
  spread_arguments(process, arguments);
  process.arguments[*count] = fun;
  return process.tail_call(fun_function(fun));
}

Term apply_named(Process& process, Term module, Term function, Term arguments) {
  const std::optional<std::size_t> count = list_length(arguments);
  if (!count || !module.is_atom() || !function.is_atom()) return process.badarg();
  if (*count > kMaxArity) return process.raise("error"_atom, "undef"_atom);
  spread_arguments(process, arguments);
  return process.tail_call(*export_of(process, module, function, *count).target);
}

// The Function* that Module:Function(...) calls. None, without raising, unless both are atoms.
Term resolve(Process& process, Term module, Term function, Term arity) {
  if (!module.is_atom() || !function.is_atom()) return Term::none();
  return Term::from_pointer(
      export_of(process, module, function, static_cast<std::size_t>(arity.as_small())).target);
}

Term make_external_fun(Process& process, Term module, Term function, Term arity) {
  if (!module.is_atom() || !function.is_atom() || !is_arity(arity)) return process.badarg();
  return make_fun(process.heap,
                  export_of(process, module, function, static_cast<std::size_t>(arity.as_small())));
}

Term function_exported(Process& process, Term module, Term function, Term arity) {
  if (!module.is_atom() || !function.is_atom() || !arity.is_small()) return process.badarg();
  if (!is_arity(arity)) return boolean(false);
  const Export& entry = export_of(process, module, function, static_cast<std::size_t>(arity.as_small()));
  return boolean(entry.target != &entry);
}

Term is_builtin(Caller& caller, Term module, Term function, Term arity) {
  if (!module.is_atom() || !function.is_atom() || !arity.is_small()) return caller.badarg();
  return boolean(is_arity(arity) && module != kInternalModule &&
                 find_builtin({module, function, static_cast<std::uint32_t>(arity.as_small())}) != nullptr);
}

// None if there is no such item.
Term fun_item(Heap& heap, Term fun, Term item) {
  const Function& function = fun_function(fun);
  const bool is_external = function.kind == FunctionKind::kExport;
  if (item == "type"_atom) return is_external ? "external"_atom : "local"_atom;
  if (item == "module"_atom) return function.name.module;
  if (item == "name"_atom) return function.name.function;
  if (item == "arity"_atom) return Term::small(function.name.arity);
  if (item == "env"_atom) return list_from(heap, fun_captured(fun));

  const bool is_index = item == "index"_atom || item == "new_index"_atom;
  if (!is_index && item != "uniq"_atom && item != "new_uniq"_atom && item != "pid"_atom) return Term::none();
  if (is_external) return "undefined"_atom;
  if (is_index) return Term::small(function.index);
  if (item == "uniq"_atom) return Term::small(fun_uniq(function));
  return item == "pid"_atom ? Term::pid(0) : function.module->md5;
}

Term fun_info(Caller& caller, Term fun, Term item) {
  const Term value = fun.is_fun() ? fun_item(caller.heap, fun, item) : Term::none();
  return value.is_none() ? caller.badarg() : tuple_of(caller.heap, item, value);
}

Term fun_info_mfa(Caller& caller, Term fun) {
  if (!fun.is_fun()) return caller.badarg();
  const Mfa& name = fun_function(fun).name;
  return tuple_of(caller.heap, name.module, name.function, Term::small(name.arity));
}

constexpr Builtin kRows[] = {
    builtin<"erlang", "apply", apply_fun>(kCalls),
    builtin<"erlang", "apply", apply_named>(kCalls),
    builtin<"erlang", "make_fun", make_external_fun>(kReads, Type::kFun),
    builtin<"erlang", "function_exported", function_exported>(kReads, Type::kBoolean),
    builtin<"erlang", "is_builtin", is_builtin>(kPure, Type::kBoolean),
    builtin<"erlang", "fun_info", fun_info>(kPure, Type::kTuple),
    builtin<"erlang", "fun_info_mfa", fun_info_mfa>(kPure, Type::kTuple),
    builtin<"$clause", "resolve", resolve>(kReads, Type::kSmall),
};

}  // namespace

std::span<const Builtin> calls_builtins() { return kRows; }

}  // namespace clause
