// A runtime and its engine within the test's process.
#pragma once

#include <gtest/gtest.h>

#include "jit/engine/engine.h"
#include "rt/runtime.h"
#include "rt/term/print.h"

namespace clause::engine {

// Options under which a run repeats exactly, and every pass is verified.
inline Options repeatable(Tiers tiers = Tiers::kBoth) {
  return {
      .library = CLAUSE_LIBRARY_FOLDER, .tiers = tiers, .optimises_in_foreground = true, .verifies = true};
}

// An exception fails the test.
class System {
 public:
  explicit System(const Options& options, const RuntimeOptions& runtime_options = {})
      : runtime_(runtime_options), engine_(runtime_.code(), options) {}

  const StoredModule& load_text(std::string_view text) {
    return add(engine_.loader().adopt(syntax::read_module_text(text, "m.erl", {}), false));
  }

  const StoredModule& load_file(const std::filesystem::path& file) {
    return add(engine_.loader().load_program(file));
  }

  const StoredModule& module(Term name) {
    const Module* const found = runtime_.code().load(name);
    if (found == nullptr) throw std::invalid_argument("no module " + print_term(name));
    return static_cast<const StoredModule&>(*found);
  }

  ir::Procedure& procedure(const Mfa& name) {
    for (Function* function : module(name.module).functions) {
      if (function->name == name) return *ir::as_procedure(function);
    }
    throw std::invalid_argument("no function " + print_term(name.function));
  }

  // Runs m:main() in the first process, and prints its result. An executor runs once.
  std::string run() {
    main_ = runtime_.executor().create(procedure({"m"_atom, "main"_atom, 0}), {});
    int status = 0;
    {
      const Thread worker([&] { status = runtime_.executor().run(*main_); });
    }
    return status == 0 ? print_term(main_->resume_value) : "failed";
  }

  const Process& main_process() const { return *main_; }

 private:
  const StoredModule& add(const Loaded& loaded) {
    const StoredModule* const added = Engine::report(loaded);
    if (added == nullptr) throw std::invalid_argument("the module has errors");
    runtime_.code().add(*added);
    return *added;
  }

  Runtime runtime_;
  Engine engine_;
  Process* main_ = nullptr;
};

}  // namespace clause::engine
