// What programs may ask about modules. erlib/code.erl builds on these.
#include "rt/builtins/builtin.h"
#include "rt/runtime.h"
#include "rt/term/construct.h"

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

constexpr Builtin kRows[] = {
    builtin<"erlang", "get_module_info", module_info>(kReads, Type::kCons),
    builtin<"erlang", "get_module_info", module_info_item>(kReads),
    builtin<"erlang", "module_loaded", module_loaded>(kReads, Type::kBoolean),
};

}  // namespace

std::span<const Builtin> modules_builtins() { return kRows; }

}  // namespace clause
