// The compiler as the runtime and the command line see it: source files in, callable modules out.
#pragma once

#include <boost/unordered/unordered_flat_set.hpp>

#include "jit/engine/compiler.h"
#include "jit/engine/library.h"
#include "jit/engine/source_module.h"
#include "rt/code/code_table.h"

namespace clause::engine {

class Engine : public ModuleSource {
 public:
  // It becomes the table's source, and must outlive every process that runs its code.
  Engine(CodeTable& code, Options options);

  const Library& library() const { return library_; }

  // Writes the diagnostics on standard error. Null if there is an error among them.
  SourceModule* adopt(syntax::Result source, bool is_library = false);
  Module* find(Term name) override;

  // Gives every function the code of the first tier now.
  void compile_all(const SourceModule& module);

 private:
  Options options_;
  CodeTable& code_;
  Library library_{options_};
  std::vector<std::unique_ptr<SourceModule>> modules_;
  // Their errors are reported once.
  boost::unordered_flat_set<Term> broken_modules_;
  Compiler compiler_{options_};  // last: its thread reads the modules
};

}  // namespace clause::engine
