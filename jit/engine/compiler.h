// Decides what code each function runs, and when it is compiled.
//
// At its first call a function gets the optimised code that an earlier run left, or else baseline code. An
// entrance that is used often goes to a background thread, which optimises it for what baseline code has
// seen. If those guesses keep failing it is optimised again.
//
// Code that was compiled ahead has no guesses. A warmed program runs only that. Otherwise it stands in for a
// hot library function, which is optimised for this program only if it then stays busy, so a short run needs
// no LLVM.
//
// Threads: any.
#pragma once

#include <condition_variable>

#include "jit/engine/code_maker.h"
#include "rt/base/thread.h"

namespace clause::engine {

class Compiler {
 public:
  // `save` is called from the background thread when it has been idle for a while, for a program that never
  // ends.
  Compiler(const Options& options, Loader& loader, History& history, std::function<void()> save);
  // Waits for the function that is being optimised, and drops the rest.
  ~Compiler();

  // Gives it its first code.
  void make_callable(ir::Procedure& procedure);
  void provide_baseline(ir::Procedure& procedure);
  void compile_ahead(ir::Procedure& procedure) { maker_.compile_ahead(procedure); }

  void withdraw(const StoredModule& module, PlainEntry entry);

  // For each use of an entrance in baseline code.
  void count_use(ir::Entrance& entrance) {
    const std::uint32_t uses = entrance.uses.increment();
    if (uses == 1 && entrance.point != nullptr) restore(entrance);
    if (uses >= hot_after_ && !entrance.is_queued.load(std::memory_order_relaxed)) note_hot(entrance);
  }
  void note_busy(ir::Procedure& procedure);
  void note_lowered(const ir::Body& body) const { maker_.note_lowered(body); }

  // Before the program starts: optimises, on every processor, what its last run found hot and ended too soon
  // for.
  void catch_up();
  // What is queued or being optimised.
  std::vector<ir::Entrance*> unfinished();

 private:
  bool is_settled(const StoredModule& module) const;
  bool restore(ir::Entrance& entrance);
  bool use(ir::Entrance& entrance, const void* code);
  void note_hot(ir::Entrance& entrance);
  void request(ir::Entrance& entrance);
  void optimise(ir::Entrance& entrance);
  void note_deoptimised(ir::Entrance& entrance, const backend::OptimisedCode& code);
  void optimise_queued();

  const Options& options_;
  Loader& loader_;
  History& history_;
  const std::function<void()> save_;
  const std::uint32_t hot_after_;
  CodeMaker maker_;
  std::mutex baseline_mutex_;

  // Also held to change a procedure's entries: two changes at once could leave its adaptors calling each
  // other.
  std::mutex mutex_;
  std::condition_variable has_work_;
  std::vector<ir::Entrance*> queue_;  // with the one that is being optimised
  bool is_stopping_ = false;
  std::optional<Thread> thread_;  // started at first need; last, so that it ends first
};

}  // namespace clause::engine
