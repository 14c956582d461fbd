// One Erlang system: its code, its processes and what they share.
#pragma once

#include <atomic>
#include <string>

#include "rt/code/code_table.h"
#include "rt/process/executor.h"

namespace clause {

struct RuntimeOptions {
  // Suspend and collect at every safepoint, and poison what was collected.
  bool stress = false;
  // FILE, and what follows it on the command line.
  std::string program_file;
  std::vector<std::string> program_arguments;
};

class Runtime {
 public:
  explicit Runtime(const RuntimeOptions& options) : options_(options) {}

  const RuntimeOptions& options() const { return options_; }
  CodeTable& code() { return code_; }
  Executor& executor() { return executor_; }

  // Counts from 1, for references and unique integers.
  Word next_number() { return ++last_number_; }

  // What builtins remember from one call to the next.
  struct BuiltinState {
    const Clock::time_point started = Clock::now();
    std::atomic<std::size_t> stack_trace_depth = 8;
    // The last readings of erlang:statistics/1 and erlang:now/0.
    std::atomic<std::int64_t> runtime_milliseconds = 0;
    std::atomic<std::int64_t> wall_clock_milliseconds = 0;
    std::atomic<std::int64_t> now_microseconds = 0;
  };
  BuiltinState& builtin_state() { return builtin_state_; }

  // The table of persistent_term: its keys and values are literals.
  struct PersistentTerms {
    std::mutex mutex;
    Heap heap;
    Dictionary table;
  };
  PersistentTerms& persistent_terms() { return persistent_terms_; }

 private:
  RuntimeOptions options_;
  CodeTable code_;
  Executor executor_{*this};
  std::atomic<Word> last_number_ = 0;
  BuiltinState builtin_state_;
  PersistentTerms persistent_terms_;
};

}  // namespace clause
