// One thread's share of the executor.
#pragma once

#include <condition_variable>
#include <deque>

#include "rt/base/memory_tally.h"
#include "rt/base/thread.h"
#include "rt/process/process_slot.h"

namespace clause {

// A FIFO queue that other workers may steal from. An entry is stale if its process was ended meanwhile.
class RunQueue {
 public:
  struct Entry {
    ProcessSlot* slot;
    Term pid;
  };

  void push(Entry entry) {
    const Hold hold(lock_);
    entries_.push_back(entry);
    size_.store(entries_.size(), std::memory_order_relaxed);
  }

  std::optional<Entry> pop() {
    if (size() == 0) return std::nullopt;
    const Hold hold(lock_);
    if (entries_.empty()) return std::nullopt;
    const Entry entry = entries_.front();
    entries_.pop_front();
    size_.store(entries_.size(), std::memory_order_relaxed);
    return entry;
  }

  // Takes the older half, up to a limit that keeps the lock short. Says whether there was any.
  bool steal_from(RunQueue& other) {
    constexpr std::size_t kMaxStolen = 64;
    std::size_t stolen = 0;
    for (const std::size_t wanted = std::min((other.size() + 1) / 2, kMaxStolen); stolen < wanted; ++stolen) {
      const std::optional<Entry> entry = other.pop();
      if (!entry) break;
      push(*entry);
    }
    return stolen != 0;
  }

  std::size_t size() const { return size_.load(std::memory_order_relaxed); }

 private:
  SpinLock lock_;
  std::deque<Entry> entries_ CLAUSE_GUARDED_BY(lock_);
  std::atomic<std::size_t> size_ = 0;
};

struct Worker {
  explicit Worker(std::size_t position) : index(position) {}

  const std::size_t index;
  alignas(64) RunQueue queue;

  // Under the WorkerPool's mutex.
  std::condition_variable_any wake_up;
  bool is_woken = false;
  bool sleeps_in_poller = false;
  std::optional<Thread> thread;

  // The rest is its own thread's.

  // Woken by the running process, and owned by this worker. It gets the rest of the slice.
  alignas(64) Process* next = nullptr;
  std::size_t last_victim = 0;
  // For erlang:statistics/1, which reads them from any thread.
  Tally slices;
  Tally reductions;
  Tally collections;
  Tally reclaimed_words;
  std::atomic<bool> is_busy = true;
  std::array<Term, kMaxArity + 1> arguments;

  // A block of reference numbers.
  Word next_number = 0;
  Word end_number = 0;

  // So that common look-ups take no lock.
  struct KnownName {
    Term name = Term::none();
    Term pid = Term::none();
    Word version = 0;
  };
  std::array<KnownName, 32> known_names;
  std::array<Function*, 256> known_exports{};
};

}  // namespace clause
