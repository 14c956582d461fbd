// The timers of erlang:send_after and erlang:start_timer.
//
// A timer that fires or is cancelled is freed at once, and so are those for a process that ends. Those with
// the same deadline fire in the order that they were started.
// Threads: any.
#pragma once

#include <boost/intrusive/list.hpp>
#include <boost/intrusive/set.hpp>
#include <unordered_map>

#include "rt/base/locks.h"
#include "rt/process/process.h"

namespace clause {

class MessageTimers {
 public:
  struct Timer : boost::intrusive::set_base_hook<> {
    friend bool operator<(const Timer& left, const Timer& right) { return left.deadline < right.deadline; }

    Clock::time_point deadline;
    Word reference = 0;
    Term destination = Term::none();  // a pid or a name
    Message::Pointer message;
    boost::intrusive::list_member_hook<> sibling_hook;
  };

  // True if its deadline is now the earliest.
  bool start(std::unique_ptr<Timer> timer);
  // Each gives the deadline of a timer that has yet to fire and whose destination has not ended.
  std::optional<Clock::time_point> read(Runtime& runtime, Word reference) {
    return find(runtime, reference, false);
  }
  std::optional<Clock::time_point> cancel(Runtime& runtime, Word reference) {
    return find(runtime, reference, true);
  }
  void cancel_all_for(Term pid);
  void clear();

  Clock::time_point earliest() const { return earliest_.load(); }
  // Sends the messages that are due, unless another worker is doing so.
  void fire(Runtime& runtime, Worker& worker, Clock::time_point now);

 private:
  // The timers for one destination.
  using Siblings =
      boost::intrusive::list<Timer, boost::intrusive::member_hook<Timer, boost::intrusive::list_member_hook<>,
                                                                  &Timer::sibling_hook>>;

  std::optional<Clock::time_point> find(Runtime& runtime, Word reference, bool cancels);
  std::unique_ptr<Timer> take_due(Clock::time_point now);
  std::unique_ptr<Timer> remove(Timer& timer) CLAUSE_REQUIRES(mutex_);

  Mutex mutex_;
  // The owner comes first, so that it is destroyed last.
  boost::unordered_flat_map<Word, std::unique_ptr<Timer>> by_reference_ CLAUSE_GUARDED_BY(mutex_);
  boost::intrusive::multiset<Timer> by_deadline_ CLAUSE_GUARDED_BY(mutex_);
  std::unordered_map<Word, Siblings> by_destination_ CLAUSE_GUARDED_BY(mutex_);
  std::atomic<Clock::time_point> earliest_ = kNever;
  std::atomic<bool> is_firing_ = false;
  // The timer that has been taken and whose message may not have arrived yet.
  std::atomic<Word> firing_reference_ = 0;
};

}  // namespace clause
