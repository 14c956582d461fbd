// A process: its heap, its saved frames and its mail. process_slot.h has what others may see of it.
//
// Threads: everything here belongs to whoever owns the process, which is usually the worker running it.
#pragma once

#include <boost/intrusive/list_hook.hpp>
#include <boost/unordered/unordered_flat_map.hpp>
#include <chrono>
#include <optional>

#include "rt/builtins/caller.h"
#include "rt/code/module.h"
#include "rt/process/dictionary.h"
#include "rt/process/mailbox.h"
#include "rt/process/message.h"
#include "rt/process/process_extras.h"
#include "rt/process/saved_stack.h"

namespace clause {

class Blocker;
class Runtime;
struct ProcessSlot;
struct Worker;

using Clock = std::chrono::steady_clock;
inline constexpr Clock::time_point kNever = Clock::time_point::max();

// Why a process is unwinding. It is raising unless it says otherwise.
enum class Unwinding : std::uint8_t {
  kRaising,
  kPausing,  // it goes on at once, after a collection if one is due
  kYielding,
  kWaiting,   // for a message, or its deadline
  kBlocking,  // until its `blocker` is let go
};

// A monitor, an alias, or both under one reference. It belongs to the process that made it. While it
// monitors, it is also in a list in the target's slot, which reads only what never changes.
struct Watch : boost::intrusive::list_base_hook<boost::intrusive::link_mode<boost::intrusive::normal_link>> {
  enum class Alias : std::uint8_t { kNo, kUntilUnalias, kUntilDemonitor, kUntilReply };

  Word reference;
  Term watcher;
  Term item = Term::none();  // the pid, port or name that was asked for
  // The pid whose list it is in, or the port; [] if 'DOWN' is on its way from no process; none if it does not
  // monitor.
  Term target = Term::none();
  Message::Pointer tag;  // in place of 'DOWN'
  Alias alias = Alias::kNo;
  bool is_for_port = false;
  bool is_for_clock = false;  // of the time offset: it gives 'CHANGE' messages, and stays
  bool has_priority = false;  // what comes through it may overtake other messages
};

class Process : public Caller {
 public:
  Process(Runtime& owner, ProcessSlot& own_slot, Term own_pid)
      : runtime(owner), slot(own_slot), pid(own_pid) {}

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

  // Without this, a slice of large sends or long collections would last for seconds.
  void charge_for_copy(std::size_t words) {
    constexpr std::size_t kWordsPerReduction = 64;
    charge(words / kWordsPerReduction);
  }

  // Saves a frame that makes this call when it is resumed.
  void save_call(Function& function, std::span<const Term> call_arguments);

  std::int64_t spent_reductions() const { return granted_reductions - budget.left - budget.withheld; }

  const ProcessFlags& flags() const { return extras == nullptr ? kDefaultProcessFlags : extras->flags; }
  ProcessExtras& ensure_extras() {
    if (extras == nullptr) extras = std::make_unique<ProcessExtras>();
    return *extras;
  }

  // The rest is for a suspended process.

  // Its saved frames, and what collections have kept: some of that may be garbage by now.
  std::size_t held_words() const { return heap.retained_words() + stack.size_words(); }
  // It is a runtime failure if what is live then passes the runtime's limit.
  void collect(const std::function<void(Term)>* literal_observer = nullptr);
  // Collects all, and gives back the memory that is kept for growing.
  void shrink();
  // The innermost function that has a saved frame or is about to be called, or null.
  const Function* current_function() const;
  // Whether any of its frames is in this version of a module.
  bool runs_code_of(const Module& module) const;

  Runtime& runtime;
  ProcessSlot& slot;
  const Term pid;
  Worker* worker = nullptr;  // while it runs

  SavedStack stack;
  Term resume_value = Term::nil();
  Unwinding unwinding = Unwinding::kRaising;
  // Set by optimised code that gives up: the innermost frame must not be resumed in such code.
  bool resumes_in_baseline = false;
  // It runs to its end within a call from C++, and gives way to nothing.
  bool runs_alone = false;
  // Whether it has ever owned or fixed an ETS table, until it ends. Under its slot's lock.
  enum class TableTies : std::uint8_t { kNone, kSome, kClosed } table_ties = TableTies::kNone;
  // It has had a priority alias, link or monitor, so a message in its inbox may belong at the front.
  bool takes_priority_messages = false;
  std::uint32_t minor_collection_count = 0;  // since the last full one
  // The C stack is too deep below this address.
  std::uintptr_t native_stack_limit = 0;
  // All that it has been given, of which budget.left is not spent.
  std::int64_t granted_reductions = 0;
  std::uint64_t collection_count = 0;
  std::shared_ptr<Blocker> blocker;

  Mailbox mailbox;
  MessageQueue arrived;                 // fetched from the inbox, but not yet on the heap
  Clock::time_point deadline = kNever;  // of the current receive, once it has waited
  boost::unordered_flat_map<Word, std::unique_ptr<Watch>> watches;

  Dictionary dictionary;

  Term parent = "undefined"_atom;
  const Mfa* initial_call = nullptr;      // null if it runs a fun
  std::unique_ptr<ProcessExtras> extras;  // null until it needs them
};

// The module, loaded now if need be. Null if it cannot be.
const Module* find_or_load_module(Process& process, Term name);

// The Function that stands for M:F/A, whether or not that is loaded.
Function& export_function(Process& process, const Mfa& name);

}  // namespace clause
