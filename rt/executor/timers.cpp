#include "rt/executor/timers.h"

namespace clause {

bool Timers::move(ProcessSlot& slot, Clock::time_point deadline) {
  const Hold hold(lock_);
  const bool is_earliest = deadline < earliest();
  entries_.erase({slot.armed_until.exchange(deadline), &slot});
  if (deadline != kNever) entries_.emplace(deadline, &slot);
  note_earliest();
  return is_earliest;
}

void Timers::clear() {
  messages_.clear();
  while (take_due(kNever) != nullptr) {
  }
}

ProcessSlot* Timers::take_due(Clock::time_point now) {
  const Hold hold(lock_);
  if (entries_.empty() || entries_.begin()->first > now) return nullptr;
  ProcessSlot* const slot = entries_.begin()->second;
  entries_.erase(entries_.begin());
  slot->armed_until = kNever;
  note_earliest();
  return slot;
}

}  // namespace clause
