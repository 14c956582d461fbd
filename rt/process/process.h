// A process: its heap, its saved frames, its mailbox and what the executor knows of it.
//
// Threads: everything here belongs to the worker that runs the process.
#pragma once

#include <boost/unordered/unordered_flat_map.hpp>
#include <chrono>
#include <optional>
#include <vector>

#include "rt/builtins/caller.h"
#include "rt/code/module.h"
#include "rt/process/dictionary.h"
#include "rt/process/mailbox.h"
#include "rt/process/saved_stack.h"

namespace clause {

class Runtime;

using Clock = std::chrono::steady_clock;

// Why a process is unwinding. It is raising unless it says otherwise.
enum class Unwinding : std::uint8_t {
  kRaising,
  kPausing,  // it goes on at once, after a collection if one is due
  kYielding,
  kWaiting,
  kExiting,  // with `resume_value` as the reason, past every handler
};

struct Monitor {
  Word reference;
  Term watcher;
  Term name;  // if it was made by name, else none
};

class Process : public Caller {
 public:
  Process(Runtime& owner, Term own_pid) : runtime(owner), pid(own_pid) {}

  // Starts unwinding. The innermost saved frame will be resumed with `value`.
  Term suspend(Unwinding reason, Term value = Term::nil()) {
    unwinding = reason;
    resume_value = value;
    return Term::none();
  }

  // What a plain entry returns to call `function` with `arguments`.
  Term tail_call(Function& function) {
    callee = &function;
    return Term::tail_call();
  }

  // Saves a frame that makes this call when it is resumed.
  void save_call(Function& function, std::span<const Term> call_arguments);

  // Only while suspended.
  void collect();

  Runtime& runtime;
  const Term pid;

  SavedStack stack;
  Unwinding unwinding = Unwinding::kRaising;
  Term resume_value = Term::nil();
  // Set by optimised code that gives up: the innermost frame must not be resumed in such code.
  bool resumes_in_baseline = false;
  // The C stack is too deep below this address.
  std::uintptr_t native_stack_limit = 0;
  std::uint64_t spent_reductions = 0;  // in earlier slices
  std::uint64_t collection_count = 0;

  Mailbox mailbox;
  bool is_waiting = false;
  std::optional<Clock::time_point> deadline;  // of the current receive, once it has waited

  Dictionary dictionary;
  Term group_leader = Term::none();
  Term registered_name = Term::none();
  std::vector<Monitor> monitors;                  // those that watch this process, in the order made
  boost::unordered_flat_map<Word, Term> watched;  // the processes that it watches, by reference
};

// The module, loaded now if need be. Null if it cannot be.
const Module* find_or_load_module(Process& process, Term name);

// The Function that stands for M:F/A, whether or not that is loaded.
Function& export_function(Process& process, const Mfa& name);

}  // namespace clause
