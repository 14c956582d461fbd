// Runs a runtime's processes in turn, from one FIFO queue, on the thread that calls run().
#pragma once

#include <array>
#include <boost/unordered/unordered_flat_map.hpp>
#include <deque>
#include <memory>
#include <set>

#include "rt/process/slice.h"

namespace clause {

class Executor {
 public:
  explicit Executor(Runtime& runtime) : runtime_(runtime) {}

  // Queues a new process that calls `function`, with copies of `arguments`.
  Process& spawn(Function& function, std::span<const Term> arguments);

  // Runs until `main` ends or stop() is called, and gives the program's exit status.
  int run(const Process& main);
  void stop(int status) { exit_status_ = status; }

  // Null if it has ended.
  Process* find(Term pid) const;
  void send(Process& receiver, Term message);
  void send_down(const Monitor& monitor, Term pid, Term reason);

  boost::unordered_flat_map<Term, Term>& names() { return names_; }

  // Whether the running process should give way at the end of its slice.
  bool has_other_work();

 private:
  void wake(Process& process);
  void wake_timed_out();
  void sleep_until_timeout() const;
  void finish(Process& process, const SliceEnd& end);

  Runtime& runtime_;
  boost::unordered_flat_map<Term, std::unique_ptr<Process>> processes_;
  boost::unordered_flat_map<Term, Term> names_;
  std::deque<Process*> queue_;
  std::set<std::pair<Clock::time_point, Process*>> timeouts_;
  Word spawned_count_ = 0;
  std::optional<int> exit_status_;
  std::array<Term, kMaxArity + 1> arguments_{};
};

}  // namespace clause
