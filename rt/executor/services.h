// Starts the services of service_table.h when they are first used, and lets the logger finish at the end.
//
// Each service is started by a keeper: a new process, related to none of those that wait for it. It is the
// group leader of all that it starts, and that is how they are let through while others must wait.
//
// Rejected: starting a service when its module is loaded. Code outlives the processes of a host's program,
//           and a supervisor would start the logger just to hear that progress is not reported.
// Threads:  any worker.
#pragma once

#include <array>
#include <vector>

#include "rt/executor/executor.h"
#include "rt/executor/service_table.h"

namespace clause {

class Services {
 public:
  explicit Services(Runtime& runtime) : runtime_(runtime) {}

  static bool exists(Term service);
  bool is_started(Term service) const { return entries_[index_of(service)].is_started; }

  // Whether the caller has to wait for the service, which is then on its way. If so, the caller must
  // suspend as kBlocking.
  bool must_await(Process& caller, Term service);
  // For a name that was not found: a pid, none, or kMustAwait, which is as above.
  static constexpr Term kMustAwait = Term::nil();
  Term find_missing_name(Process& caller, Term name);
  void announce_start(Term service);

  // Tells a logger that runs of a plain process's crash.
  void forward_crash(Worker& worker, Process& process, Term reason);

  // Stops the program, once the logger has written what it was given. The first status counts.
  void end_program(Worker& worker, int status);
  // Meanwhile only the logger's processes run. This takes any other for good, and says whether it did.
  bool freeze(Process& process);
  // Lets one more process run: a device that a handler writes to.
  void thaw(Worker& worker, Term pid);

  // When no process is left.
  void clear();

 private:
  struct Entry {
    std::atomic<bool> is_started = false;
    std::atomic<Term> keeper = Term::none();
    std::vector<std::shared_ptr<Blocker>> waiters;  // under mutex_
  };

  static constexpr std::size_t index_of(Term service) {
    return static_cast<std::size_t>(std::ranges::find(kServices, service) - std::begin(kServices));
  }
  Term keeper_of(Term service) const { return entries_[index_of(service)].keeper; }
  Process* create(Term function, Term argument);

  Runtime& runtime_;
  std::array<Entry, std::size(kServices)> entries_;
  Mutex mutex_;
  std::vector<Process*> frozen_ CLAUSE_GUARDED_BY(mutex_);  // owned
  std::vector<Term> thawed_ CLAUSE_GUARDED_BY(mutex_);
};

}  // namespace clause
