// Decides what is compiled, in which tier and when.
//
// A function gets baseline code at its first call. An entrance that is used often goes to a background
// thread, which optimises it for what baseline code has seen. If those guesses keep failing it is
// optimised again, each time assuming less, so the process ends.
//
// Threads: any.
#pragma once

#include <condition_variable>
#include <deque>
#include <mutex>
#include <optional>

#include "jit/backend/backend.h"
#include "jit/engine/options.h"
#include "rt/base/thread.h"

namespace clause::engine {

// Every name that Options::dumped_stages may hold.
std::vector<std::string> stage_names();

class Compiler {
 public:
  explicit Compiler(const Options& options);
  // Waits for the function that is being optimised, and drops the rest.
  ~Compiler();

  // Gives it the code of the first tier.
  void make_callable(ir::Procedure& procedure);
  void compile_baseline(ir::Procedure& procedure);

  std::uint32_t hot_after() const { return hot_after_; }
  void note_hot(ir::Entrance& entrance);
  void note_lowered(const ir::Body& body) const;

 private:
  void dump(std::string_view stage, const Function& function, const std::function<std::string()>& text) const;
  void optimise(ir::Entrance& entrance);
  void note_deoptimised(ir::Entrance& entrance, const backend::OptimisedCode& code);
  void optimise_queued();

  const Options& options_;
  std::uint32_t hot_after_;
  backend::Backend backend_;
  std::mutex baseline_mutex_;

  // Also held to change a procedure's entries: two changes at once could leave its adaptors calling each
  // other.
  std::mutex mutex_;
  std::condition_variable has_work_;
  std::deque<backend::OptimisedCode> code_;
  std::vector<ir::Entrance*> queue_;
  bool is_stopping_ = false;
  std::optional<Thread> thread_;  // started at first need; last, so that it ends first
};

}  // namespace clause::engine
