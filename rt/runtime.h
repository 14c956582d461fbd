// One Erlang system: its code, its processes and what they share. A host may have several.
#pragma once

#include <atomic>
#include <string>

#include "rt/code/code_table.h"
#include "rt/ets/lifetime.h"
#include "rt/executor/executor.h"
#include "rt/executor/offload.h"
#include "rt/executor/services.h"
#include "rt/executor/signals.h"
#include "rt/port/port_table.h"
#include "rt/process/persistent_terms.h"
#include "rt/process/process_table.h"

namespace clause {

struct RuntimeOptions {
  static constexpr std::size_t kUnlimited = ~std::size_t{0};
  static constexpr std::size_t kMaxSchedulers = 1024;

  // One for each processor that the program may use, if 0.
  std::size_t schedulers = 0;
  std::size_t max_processes = std::size_t{1} << 21;
  std::size_t max_ports = std::size_t{1} << 20;
  // The most live data that one process may hold, and the most unread messages.
  std::size_t max_heap_bytes = kUnlimited;
  // Suspend and collect at every safepoint, and poison what was collected.
  bool stress = false;
  // FILE, and what follows it on the command line.
  std::string program_file;
  std::vector<std::string> program_arguments;
};

class Runtime {
 public:
  explicit Runtime(const RuntimeOptions& options)
      : options_(options),
        processes_(*this, options.max_processes),
        executor_(*this, options.schedulers != 0
                             ? options.schedulers
                             : std::min(usable_processors(), RuntimeOptions::kMaxSchedulers)) {}
  Runtime(const Runtime&) = delete;
  Runtime& operator=(const Runtime&) = delete;
  ~Runtime() { executor_.release_processes(); }

  const RuntimeOptions& options() const { return options_; }
  // While no process runs.
  void set_command_line(std::string file, std::vector<std::string> arguments) {
    options_.program_file = std::move(file);
    options_.program_arguments = std::move(arguments);
  }
  CodeTable& code() { return code_; }
  ProcessTable& processes() { return processes_; }
  Executor& executor() { return executor_; }
  Signals& signals() { return signals_; }
  Services& services() { return services_; }
  PortTable& ports() { return ports_; }
  ets::Registry& tables() { return *tables_; }
  Offloader& offloader() { return offloader_; }

  // The first of `count` numbers that nobody else gets. They count from 1.
  Word take_numbers(Word count) { return next_number_.fetch_add(count); }

  PersistentTerms& persistent_terms() { return persistent_terms_; }

  // What builtins remember from one call to the next.
  struct BuiltinState {
    const Clock::time_point started = Clock::now();
    std::atomic<std::size_t> stack_trace_depth = 8;
    // The last readings of erlang:statistics/1 and erlang:now/0.
    std::atomic<std::int64_t> runtime_milliseconds = 0;
    std::atomic<std::int64_t> wall_clock_milliseconds = 0;
    std::atomic<std::int64_t> reductions = 0;
    std::atomic<std::int64_t> exact_reductions = 0;
    std::atomic<std::int64_t> now_microseconds = 0;
    // The bytes that have passed through ports.
    alignas(64) std::atomic<std::uint64_t> input_bytes = 0;
    std::atomic<std::uint64_t> output_bytes = 0;

    alignas(64) std::atomic<Term> system_logger = "logger"_atom;
    // Whether erlang:system_flag/2 has changed `spawn_flags`, with which new processes start.
    std::atomic<bool> has_spawn_flags = false;
    Mutex mutex;
    ProcessFlags spawn_flags CLAUSE_GUARDED_BY(mutex);
    Term clock_service CLAUSE_GUARDED_BY(mutex) = Term::none();
  };
  BuiltinState& builtin_state() { return builtin_state_; }

 private:
  RuntimeOptions options_;
  CodeTable code_;
  ProcessTable processes_;
  PortTable ports_{options_.max_ports};
  Executor executor_;
  Offloader offloader_{*this};
  Signals signals_{*this};
  std::shared_ptr<ets::Registry> tables_ = ets::make_registry(*this);
  Services services_{*this};
  std::atomic<Word> next_number_ = 1;
  PersistentTerms persistent_terms_;
  BuiltinState builtin_state_;
};

// A pid, a port, none, or Services::kMustAwait.
inline Term find_name_or_start(Process& caller, Term name) {
  const Term found = caller.runtime.signals().find_name(*caller.worker, name);
  return found.is_none() ? caller.runtime.services().find_missing_name(caller, name) : found;
}

}  // namespace clause
