#include "rt/executor/suspension.h"

#include "rt/executor/mail.h"
#include "rt/runtime.h"

namespace clause {
namespace {

void save_frame(Process& process, Point& point) {
  process.stack.save(point, [](std::size_t) { return Term::nil(); });
}

// `result` is for the frame beneath.
Term wait_while_suspended(Process& process, Point& point, const Term* /*values*/, Term result) {
  ProcessExtras& extras = *process.extras;
  // The timeout of a receive beneath must not wake it again and again.
  const Clock::time_point deadline = std::min(process.deadline, std::exchange(extras.held_deadline, kNever));
  if (!is_suspended(process)) {
    extras.has_suspension_frame = false;
    process.deadline = deadline;
    return result;
  }
  extras.held_deadline = deadline;
  process.deadline = kNever;
  fetch_inbox(process);
  save_frame(process, point);
  return process.suspend(Unwinding::kWaiting, result);
}

constinit Point suspended{.resume = wait_while_suspended};

}  // namespace

void add_suspender(Process& subject) {
  ProcessExtras& extras = subject.ensure_extras();
  ++extras.suspender_count;
  if (std::exchange(extras.has_suspension_frame, true)) return;
  save_frame(subject, suspended);
  subject.stack.finish_unwinding();
}

bool is_suspended(const Process& process) {
  return process.extras != nullptr && process.extras->suspender_count > 0;
}

// If the suspender was killed, this may overtake its add_suspender(). The count is then negative for a
// moment.
void remove_suspender(Runtime& runtime, Worker& worker, Term pid) {
  runtime.executor().post_errand(worker, pid,
                                 [](Process& subject) { --subject.ensure_extras().suspender_count; });
}

void resume_all_suspended_by(Worker& worker, const Process& suspender) {
  for (const auto& [pid, count] : suspender.extras->suspended_by_it)
    remove_suspender(suspender.runtime, worker, Term::from_word(pid));
}

}  // namespace clause
