// A runtime joined to its compiler and its standard I/O: what both clause-jit and libclause run.
//
// Threads: one at a time, and that one is a clause::Thread.
#pragma once

#include "jit/engine/engine.h"
#include "rt/runtime.h"

namespace clause::host {

// The library that belongs to a program in PREFIX/bin or a shared object in PREFIX/lib.
std::filesystem::path library_of(const std::filesystem::path& binary);
// Whether the folder leads to OTP's sources.
bool is_library(const std::filesystem::path& folder);

class Instance {
 public:
  Instance(const RuntimeOptions& runtime_options, const engine::Options& engine_options);
  // Processes go before the code that their frames point to.
  ~Instance() {
    release_processes();
    engine_.save();
  }

  Runtime& runtime() { return runtime_; }
  engine::Engine& engine() { return engine_; }
  engine::Library& library() { return engine_.library(); }

  // Writes the diagnostics on standard error. Null if there is an error among them.
  const Module* add(const engine::Loaded& loaded);

  // These run a program and give its exit status. Before anything else runs, release_processes() is due.
  int run_main(const Module& module) { return run("run"_atom, module); }
  int run_expressions(const Module& module) { return run("evaluate"_atom, module); }

  // As Executor::invoke, with standard output for the group leader.
  SliceEnd invoke(const Mfa& function, std::span<const Term> arguments, Heap& heap);

  void release_processes();

 private:
  int run(Term function, const Module& module);
  Process& create(const Mfa& function, Term argument);
  Term start_io_server(Term name, Term descriptor);
  Term standard_output();

  Runtime runtime_;
  engine::Engine engine_;
  Term standard_output_ = Term::none();  // until the I/O servers are started
};

}  // namespace clause::host
