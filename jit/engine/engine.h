// The compiler as the runtime and the command line see it: source files in, callable modules out.
#pragma once

#include "jit/engine/compiler.h"

namespace clause::engine {

class Engine : public ModuleSource {
 public:
  // It becomes the table's source, and must outlive every process that runs its code.
  Engine(CodeTable& code, Options options);

  Library& library() { return loader_.library(); }
  Loader& loader() { return loader_; }
  Compiler& compiler() { return compiler_; }

  // Writes the diagnostics on standard error, and gives the module, which is then a version of its own.
  static StoredModule* report(const Loaded& loaded);

  Module* find(Term name) override;
  void withdraw(const Module& module, PlainEntry entry) override {
    compiler_.withdraw(static_cast<const StoredModule&>(module), entry);
  }
  void note_busy(Function& function) override { compiler_.note_busy(static_cast<ir::Procedure&>(function)); }

  // Before anything runs: takes up what earlier runs of the program that starts in this module learnt.
  void begin_program(const Module& main);
  // Writes what is new to the cache. It never waits for the compiler, and the program may still be running.
  void save();

 private:
  Options options_;
  Loader loader_;
  History history_{loader_};
  // So that calls to a module with errors report them once. Under the code table's lock.
  boost::unordered_flat_set<std::string> reported_;
  std::mutex saving_;
  Compiler compiler_;  // last: its thread uses the rest
};

}  // namespace clause::engine
