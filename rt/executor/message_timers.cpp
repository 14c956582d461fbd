#include "rt/executor/message_timers.h"

#include <thread>

#include "rt/executor/mail.h"
#include "rt/runtime.h"

namespace clause {

bool MessageTimers::start(std::unique_ptr<Timer> timer) {
  const Hold hold(mutex_);
  const bool is_earliest = timer->deadline < earliest();
  if (is_earliest) earliest_ = timer->deadline;
  by_deadline_.insert(*timer);
  by_destination_[timer->destination.word()].push_back(*timer);
  const Word reference = timer->reference;
  by_reference_.emplace(reference, std::move(timer));
  return is_earliest;
}

std::unique_ptr<MessageTimers::Timer> MessageTimers::remove(Timer& timer) {
  by_deadline_.erase(by_deadline_.iterator_to(timer));
  earliest_ = by_deadline_.empty() ? kNever : by_deadline_.begin()->deadline;
  const auto siblings = by_destination_.find(timer.destination.word());
  siblings->second.erase(siblings->second.iterator_to(timer));
  if (siblings->second.empty()) by_destination_.erase(siblings);
  const auto entry = by_reference_.find(timer.reference);
  std::unique_ptr<Timer> owned = std::move(entry->second);
  by_reference_.erase(entry);
  return owned;
}

std::optional<Clock::time_point> MessageTimers::find(Runtime& runtime, Word reference, bool cancels) {
  std::unique_ptr<Timer> cancelled;
  std::optional<Clock::time_point> deadline;
  Term destination = Term::none();
  {
    const Hold hold(mutex_);
    if (const auto found = by_reference_.find(reference); found != by_reference_.end()) {
      deadline = found->second->deadline;
      destination = found->second->destination;
      if (cancels) cancelled = remove(*found->second);
    }
  }
  // Whoever hears that it is too late to cancel may count on the message being there.
  while (!deadline && reference != 0 && firing_reference_ == reference) std::this_thread::yield();
  // The end of a process is announced just before its timers go.
  if (destination.is_pid() && !runtime.processes().with_slot(destination, [](ProcessSlot&) {}))
    return std::nullopt;
  return deadline;
}

void MessageTimers::cancel_all_for(Term pid) {
  const Hold hold(mutex_);
  while (by_destination_.contains(pid.word())) remove(by_destination_[pid.word()].front());
}

void MessageTimers::clear() {
  const Hold hold(mutex_);
  while (!by_deadline_.empty()) remove(*by_deadline_.begin());
}

std::unique_ptr<MessageTimers::Timer> MessageTimers::take_due(Clock::time_point now) {
  const Hold hold(mutex_);
  if (earliest() > now) return nullptr;
  firing_reference_ = by_deadline_.begin()->reference;
  return remove(*by_deadline_.begin());
}

void MessageTimers::fire(Runtime& runtime, Worker& worker, Clock::time_point now) {
  if (earliest() > now || is_firing_.exchange(true)) return;
  while (const std::unique_ptr<Timer> timer = take_due(now)) {
    const Term pid = timer->destination.is_atom() ? runtime.signals().find_name(worker, timer->destination)
                                                  : timer->destination;
    if (pid.is_pid()) deliver(runtime, worker, pid, timer->message->letter);
    firing_reference_ = 0;
  }
  is_firing_ = false;
}

}  // namespace clause
