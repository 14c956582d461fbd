// What other processes and workers may see of a process.
//
// Slots are used again but never freed, so a stale pointer to one can always be locked. Whoever does
// so then checks the pid, which is never used again.
//
// At any moment at most one thread owns a process, and only that one touches the Process itself. A
// worker owns what it runs. A sender takes a waiting receiver to copy straight to its heap, and an
// exit signal takes a victim that is not running to finish it at once.
#pragma once

#include <boost/intrusive/list.hpp>
#include <functional>

#include "rt/base/locks.h"
#include "rt/process/process.h"

namespace clause {

// Something that a process's owner must do for another thread, at the end of its slice.
struct Errand {
  std::function<void(Process&)> run;  // may be empty
  std::shared_ptr<Blocker> waiter;
  std::unique_ptr<Errand> next;
};

struct alignas(64) ProcessSlot {
  enum class State : std::uint8_t { kOwned, kQueued, kWaiting, kBlocked };

  void add_errand(std::function<void(Process&)> run, std::shared_ptr<Blocker> waiter) CLAUSE_REQUIRES(lock) {
    errands = std::make_unique<Errand>(std::move(run), std::move(waiter), std::move(errands));
    needs_attention.store(true, std::memory_order_relaxed);
  }

  SpinLock lock;
  State state CLAUSE_GUARDED_BY(lock) = State::kOwned;
  bool traps_exits CLAUSE_GUARDED_BY(lock) = false;
  // It has had a link or a name, so it must end under Signals' mutex.
  bool is_related CLAUSE_GUARDED_BY(lock) = false;
  // Its timer fired while it was not waiting, so it must look at the clock before it does.
  bool was_poked CLAUSE_GUARDED_BY(lock) = false;
  // It has been the destination of a timer. Set under the lock, and read once the process has ended.
  bool has_had_timers = false;
  // These two may be read without the lock, as hints.
  std::atomic<bool> has_mail = false;
  std::atomic<bool> needs_attention = false;  // it has a doom or errands

  Term pid CLAUSE_GUARDED_BY(lock) = Term::none();  // none once the process has ended
  MessageQueue inbox CLAUSE_GUARDED_BY(lock);
  // The unread messages outside the inbox, when they were last counted. Ports hold back by this.
  std::size_t fetched_count CLAUSE_GUARDED_BY(lock) = 0;
  boost::intrusive::list<Watch, boost::intrusive::constant_time_size<false>> watchers CLAUSE_GUARDED_BY(lock);
  Message::Pointer doom CLAUSE_GUARDED_BY(lock);  // the reason of the signal that is ending it
  std::unique_ptr<Errand> errands CLAUSE_GUARDED_BY(lock);
  // Only valid while it is blocked. Null if nothing will let it go.
  Blocker* blocked_by CLAUSE_GUARDED_BY(lock) = nullptr;

  // Whether it has a doom. Every send and receive asks, so this is away from the line that senders write.
  std::atomic<bool> is_doomed = false;
  // Held from when the process is marked as ended until all its signals are out.
  SpinLock ending_lock;
  // Changed under both the lock and Signals' mutex.
  Term name = Term::none();
  std::atomic<Term> group_leader = Term::none();
  // Under --max-heap, the size of its unread messages.
  std::atomic<std::size_t> mail_words = 0;
  // Its entry among the Timers, changed under their lock.
  std::atomic<Clock::time_point> armed_until = kNever;

  std::optional<Process> process;
};

}  // namespace clause
