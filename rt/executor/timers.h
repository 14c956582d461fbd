// The deadlines of waiting processes, and with them those of the timers that send messages.
//
// A timer only pokes its process, which then looks at the clock itself. So it never fires early, and
// need not be cancelled when a message comes first. Nor is it moved to a later deadline: a server that
// waits five seconds for each of a million replies arms it once every five seconds.
// Threads: any.
#pragma once

#include <set>

#include "rt/executor/message_timers.h"
#include "rt/process/process_slot.h"

namespace clause {

class Timers {
 public:
  // By the process's owner. True if this is now the earliest deadline.
  bool arm(ProcessSlot& slot, Clock::time_point deadline) {
    return deadline < slot.armed_until.load(std::memory_order_relaxed) && move(slot, deadline);
  }
  void disarm(ProcessSlot& slot) {
    if (slot.armed_until.load(std::memory_order_relaxed) != kNever) move(slot, kNever);
  }
  void clear();

  Clock::time_point earliest() const { return std::min(earliest_.load(), messages_.earliest()); }
  MessageTimers& messages() { return messages_; }
  // Disarms it. Null if none is due.
  ProcessSlot* take_due(Clock::time_point now);

 private:
  bool move(ProcessSlot& slot, Clock::time_point deadline);
  void note_earliest() CLAUSE_REQUIRES(lock_) {
    earliest_ = entries_.empty() ? kNever : entries_.begin()->first;
  }

  SpinLock lock_;
  std::set<std::pair<Clock::time_point, ProcessSlot*>> entries_ CLAUSE_GUARDED_BY(lock_);
  std::atomic<Clock::time_point> earliest_ = kNever;
  MessageTimers messages_;
};

}  // namespace clause
