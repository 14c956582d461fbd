#include "rt/process/executor.h"

#include <thread>

#include "rt/process/exception.h"
#include "rt/process/report.h"
#include "rt/term/construct.h"
#include "rt/term/copy.h"
#include "rt/term/identifier.h"

namespace clause {

Process& Executor::spawn(Function& function, std::span<const Term> arguments) {
  const Term pid = Term::pid(spawned_count_++);
  Process& process = *(processes_[pid] = std::make_unique<Process>(runtime_, pid));
  process.arguments = arguments_.data();
  process.budget.left = kSliceReductions;
  std::vector<Term> copies;
  for (const Term argument : arguments) copies.push_back(copy_term(argument, process.heap));
  process.save_call(function, copies);
  process.stack.finish_unwinding();
  queue_.push_back(&process);
  return process;
}

int Executor::run(const Process& main) {
  while (!exit_status_) {
    if (!has_other_work()) {
      sleep_until_timeout();
      continue;
    }
    Process& process = *queue_.front();
    queue_.pop_front();
    const SliceEnd end = run_slice(process);
    if (exit_status_) break;

    if (end.reason == SliceEnd::Reason::kYielded) {
      queue_.push_back(&process);
    } else if (end.reason == SliceEnd::Reason::kWaiting) {
      process.is_waiting = true;
      if (process.deadline) timeouts_.emplace(*process.deadline, &process);
    } else if (&process == &main) {
      exit_status_ = report_main_ending(process, end);
    } else {
      finish(process, end);
    }
  }
  return *exit_status_;
}

Process* Executor::find(Term pid) const {
  const auto found = processes_.find(pid);
  return found == processes_.end() ? nullptr : found->second.get();
}

void Executor::send(Process& receiver, Term message) {
  receiver.mailbox.append(copy_term(message, receiver.heap));
  if (receiver.is_waiting) wake(receiver);
}

void Executor::send_down(const Monitor& monitor, Term pid, Term reason) {
  Process* const watcher = find(monitor.watcher);
  if (watcher == nullptr) return;
  watcher->watched.erase(monitor.reference);
  Heap heap;
  const Term target = monitor.name.is_none() ? pid : tuple_of(heap, monitor.name, kLocalNode);
  send(*watcher,
       tuple_of(heap, "DOWN"_atom, make_reference(heap, monitor.reference), "process"_atom, target, reason));
}

bool Executor::has_other_work() {
  if (!timeouts_.empty()) wake_timed_out();
  return !queue_.empty();
}

void Executor::wake(Process& process) {
  if (process.deadline) timeouts_.erase({*process.deadline, &process});
  process.is_waiting = false;
  queue_.push_back(&process);
}

void Executor::wake_timed_out() {
  const Clock::time_point now = Clock::now();
  while (!timeouts_.empty() && timeouts_.begin()->first <= now) wake(*timeouts_.begin()->second);
}

void Executor::sleep_until_timeout() const {
  std::fflush(stdout);
  // With no timeout, nothing can wake a process, and the program waits for ever as it does on OTP.
  std::this_thread::sleep_until(timeouts_.empty() ? Clock::now() + std::chrono::hours(1)
                                                  : timeouts_.begin()->first);
}

void Executor::finish(Process& process, const SliceEnd& end) {
  Term reason = end.reason == SliceEnd::Reason::kReturned ? "normal"_atom : end.value;
  if (end.reason == SliceEnd::Reason::kRaised) {
    reason = exit_reason_of(process.heap, end.value);
    if (end.value.as_tuple()[caught::kClass] != "exit"_atom) report_crash(process, reason);
  }
  names_.erase(process.registered_name);
  for (const Monitor& monitor : process.monitors) send_down(monitor, process.pid, reason);
  processes_.erase(Term(process.pid));
}

}  // namespace clause
