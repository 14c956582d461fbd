#include "rt/code/code_table.h"

#include "rt/abi/abi.h"
#include "rt/builtins/builtin.h"
#include "rt/runtime.h"
#include "rt/term/construct.h"

namespace clause {
namespace {

Term resume_after_on_load(Process& process, Point& /*point*/, const Term* values, Term result) {
  process.runtime.code().finish_on_load(*values[0].as_pointer<Module>(), result == "ok"_atom);
  return result;
}

// It is its own handler: an exception is one more result that is not `ok`.
constinit Point after_on_load{.resume = resume_after_on_load, .frame_size = 1, .handler = &after_on_load};

Term call_export(Process& process, Function& function) {
  auto& entry = static_cast<Export&>(function);
  const std::span<const Term> arguments(process.arguments, entry.name.arity);
  CodeTable& code = process.runtime.code();
  const Module* module = entry.target == &entry ? find_or_load_module(process, entry.name.module) : nullptr;
  const bool is_unpublished = module != nullptr && code.find_published(module->name) == nullptr;
  if (Function* target = entry.target; target != &entry) return process.tail_call(*target);

  const CodeTable::OnLoad step =
      is_unpublished ? code.claim_on_load(*module, process) : CodeTable::OnLoad::kUndefined;
  if (step == CodeTable::OnLoad::kWait) {
    process.save_call(entry, arguments);
    return process.suspend(Unwinding::kYielding);
  }
  if (step == CodeTable::OnLoad::kRun) {
    process.save_call(*module->on_load, {});
    process.stack.save(after_on_load, [=](std::size_t) { return Term::from_pointer(module); });
    process.save_call(entry, arguments);
    return process.suspend(Unwinding::kPausing);
  }
  const Term argument_list = list_from(process.heap, arguments);
  Export& fallback = code.export_of({entry.name.module, "$handle_undefined_function"_atom, 2});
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

const Module* CodeTable::load(Term name) {
  const std::scoped_lock lock(mutex_);
  if (const auto found = modules_.find(name); found != modules_.end()) {
    return found->second.state == State::kFailed ? nullptr : found->second.module;
  }
  const Module* module = source_->find(name);
  if (module != nullptr) add(*module);
  return module;
}

void CodeTable::add(const Module& module) {
  const std::scoped_lock lock(mutex_);
  modules_[module.name] = {&module, State::kAwaitingOnLoad};
  if (module.on_load == nullptr) publish(module);
}

const Module* CodeTable::find_published(Term name) {
  const std::scoped_lock lock(mutex_);
  const auto found = modules_.find(name);
  return found != modules_.end() && found->second.state == State::kPublished ? found->second.module : nullptr;
}

CodeTable::OnLoad CodeTable::claim_on_load(const Module& module, Process& caller) {
  const std::scoped_lock lock(mutex_);
  Entry& entry = modules_.at(module.name);
  if (entry.state == State::kPublished) return OnLoad::kWait;
  if (entry.state == State::kFailed || entry.loader == caller.pid) return OnLoad::kUndefined;
  // A loader that was killed has left the job undone.
  if (entry.loader.is_pid() && caller.runtime.signals().is_alive(entry.loader)) return OnLoad::kWait;
  entry.loader = caller.pid;
  return OnLoad::kRun;
}

void CodeTable::finish_on_load(const Module& module, bool succeeded) {
  const std::scoped_lock lock(mutex_);
  modules_.at(module.name).state = State::kFailed;
  if (succeeded) publish(module);
}

void CodeTable::publish(const Module& module) {
  modules_.at(module.name).state = State::kPublished;
  for (Function* function : module.exports) {
    if (find_builtin(function->name) == nullptr) export_of(function->name).target = function;
  }
}

}  // namespace clause
