#include "rt/code/code_table.h"

#include "rt/abi/abi.h"
#include "rt/builtins/builtin.h"
#include "rt/runtime.h"
#include "rt/term/fun.h"

namespace clause {
namespace {

// The arguments are in the process.
Term call_undefined(Process& process, Export& entry) {
  const Term argument_list = list_from(process.heap, {process.arguments, entry.name.arity});
  if (const Mfa handler{process.flags().error_handler, "undefined_function"_atom, 3};
      handler.module != kDefaultProcessFlags.error_handler && handler != entry.name) {
    std::ranges::copy(std::array{entry.name.module, entry.name.function, argument_list}, process.arguments);
    return process.tail_call(process.runtime.code().export_of(handler));
  }
  Export& fallback =
      process.runtime.code().export_of({entry.name.module, "$handle_undefined_function"_atom, 2});
  if (Function* target = fallback.target; target != &fallback) {
    process.arguments[0] = entry.name.function;
    process.arguments[1] = argument_list;
    return process.tail_call(*target);
  }
  process.fail("undef"_atom);
  process.exception.builtin = &entry.name;
  process.exception.arguments = argument_list;
  return Term::none();
}

// `values` are the export and a tuple of the arguments.
Term resume_after_on_load(Process& process, Point& /*point*/, const Term* values, Term /*result*/) {
  Export& entry = *values[0].as_pointer<Export>();
  std::ranges::copy(values[1].as_tuple(), process.arguments);
  Function* const target = entry.target;
  return target != &entry ? process.tail_call(*target) : call_undefined(process, entry);
}

constinit Point after_on_load{.resume = resume_after_on_load, .frame_size = 2};

Term call_export(Process& process, Function& function) {
  auto& entry = static_cast<Export&>(function);
  const Term module = entry.name.module;
  CodeTable& code = process.runtime.code();
  const bool must_wait = entry.target == &entry && find_or_load_module(process, module) != nullptr &&
                         code.awaits_on_load(module, process);
  if (Function* target = entry.target; target != &entry) return process.tail_call(*target);
  if (!must_wait) return call_undefined(process, entry);

  const std::array saved = {Term::from_pointer(&entry),
                            tuple_from(process.heap, {process.arguments, entry.name.arity})};
  process.save_call(code.export_of({"code"_atom, "$run_on_load"_atom, 1}), {&module, 1});
  process.stack.save(after_on_load, [&](std::size_t i) { return saved[i]; });
  return process.suspend(Unwinding::kPausing);
}

Term call_purged(Process& process, Function& function) {
  const bool is_closure = function.kind == FunctionKind::kClosure;
  return process.fail("badfun"_atom,
                      is_closure ? process.arguments[function.name.arity] : make_fun(process.heap, function));
}

}  // namespace

struct CodeTable::BuiltinFunction : Function {
  explicit BuiltinFunction(const Builtin& row) : builtin(row) {
    name = row.name;
    kind = FunctionKind::kBuiltin;
    set_plain_entry(*this, [](Process& process, Function& self) {
      process.charge(1);
      return static_cast<BuiltinFunction&>(self).builtin.apply(process, {process.arguments, self.name.arity});
    });
  }

  const Builtin& builtin;
};

Export& CodeTable::export_of(const Mfa& name) {
  const std::scoped_lock lock(mutex_);
  std::unique_ptr<Export>& entry = exports_[name];
  if (entry == nullptr) {
    entry = std::make_unique<Export>();
    entry->name = name;
    entry->kind = FunctionKind::kExport;
    set_plain_entry(*entry, call_export);
    if (const Builtin* builtin = find_builtin(name); builtin != nullptr && !builtin->is_internal()) {
      entry->target = builtins_.emplace_back(std::make_shared<BuiltinFunction>(*builtin)).get();
    }
  }
  return *entry;
}

CodeTable::Versions CodeTable::versions_of(Term name) {
  const std::scoped_lock lock(mutex_);
  const auto found = modules_.find(name);
  return found == modules_.end() ? Versions() : found->second;
}

const Module* CodeTable::load(Term name) {
  const std::scoped_lock lock(mutex_);
  const Versions versions = versions_of(name);
  if (versions.current != nullptr) return versions.current;
  if (versions.pending != nullptr) return versions.pending;
  const Module* module = source_->find(name);
  if (module != nullptr) add(*module);
  return module;
}

bool CodeTable::add(std::span<const Module* const> modules) {
  const std::scoped_lock lock(mutex_);
  const auto has_no_room = [this](const Module* module) {
    const Versions versions = versions_of(module->name);
    return versions.current != nullptr && versions.old != nullptr;
  };
  if (std::ranges::any_of(modules, has_no_room)) return false;
  for (const Module* module : modules) {
    Versions& versions = modules_[module->name];
    versions.pending = module->on_load != nullptr ? module : nullptr;
    versions.runner = Term::none();
    if (module->on_load == nullptr) replace_current(versions, module);
  }
  return true;
}

// The new targets are set first, so a function that both versions have is never missing.
void CodeTable::replace_current(Versions& versions, const Module* module) {
  const Module* const replaced = std::exchange(versions.current, module);
  if (module != nullptr) {
    for (Function* function : module->exports) {
      if (find_builtin(function->name) == nullptr) export_of(function->name).target = function;
    }
  }
  if (replaced == nullptr) return;
  versions.old = replaced;
  for (Function* function : replaced->exports) {
    Export& entry = export_of(function->name);
    if (entry.target == function) entry.target = &entry;
  }
}

const Module* CodeTable::find_published(Term name) { return versions_of(name).current; }
const Module* CodeTable::find_old(Term name) { return versions_of(name).old; }

std::vector<const Module*> CodeTable::published() {
  const std::scoped_lock lock(mutex_);
  std::vector<const Module*> all;
  for (const auto& [name, versions] : modules_) {
    if (versions.current != nullptr) all.push_back(versions.current);
  }
  return all;
}

bool CodeTable::retire(Term name) {
  const std::scoped_lock lock(mutex_);
  if (find_published(name) == nullptr || find_old(name) != nullptr) return false;
  replace_current(modules_.at(name), nullptr);
  return true;
}

void CodeTable::purge(Term name) {
  const std::scoped_lock lock(mutex_);
  const Versions versions = versions_of(name);
  if (versions.old == nullptr) return;
  modules_.at(name).old = nullptr;
  if (versions.current == nullptr || !equal_bits(versions.current->md5, versions.old->md5))
    source_->withdraw(*versions.old, call_purged);
}

bool CodeTable::awaits_on_load(Term name, const Process& caller) {
  const Versions versions = versions_of(name);
  return versions.current == nullptr && versions.pending != nullptr && versions.runner != caller.pid;
}

std::variant<Function*, Term> CodeTable::claim_on_load(Term name, Process& runner) {
  const std::scoped_lock lock(mutex_);
  if (versions_of(name).pending == nullptr) return Term::none();
  Versions& versions = modules_.at(name);
  // One that was killed has left the job undone.
  if (versions.runner.is_pid() && runner.runtime.signals().is_alive(versions.runner)) return versions.runner;
  versions.runner = runner.pid;
  return versions.pending->on_load;
}

void CodeTable::finish_on_load(Term name, const Process& runner, bool succeeded) {
  const std::scoped_lock lock(mutex_);
  // Another version may have been added meanwhile.
  if (versions_of(name).runner != runner.pid) return;
  Versions& versions = modules_.at(name);
  const Module* const module = std::exchange(versions.pending, nullptr);
  versions.runner = Term::none();
  if (succeeded) replace_current(versions, module);
}

}  // namespace clause
