// From pids to slots.
//
// A pid counts the processes that its runtime has made, and its low bits index a table. Numbers whose
// entry is taken are passed over. Its high bits tell the runtimes of one host apart.
// Threads: any. Look-ups take no lock.
#pragma once

#include <deque>
#include <vector>

#include "rt/process/process_slot.h"

namespace clause {

class ProcessTable {
 public:
  static constexpr int kIndexBits = 24;
  static constexpr std::size_t kMinLimit = 16;
  static constexpr std::size_t kMaxLimit = std::size_t{1} << (kIndexBits - 1);

  ProcessTable(Runtime& runtime, std::size_t limit);
  ProcessTable(const ProcessTable&) = delete;
  ProcessTable& operator=(const ProcessTable&) = delete;
  ~ProcessTable();

  // The caller owns it. Null at the limit.
  Process* create();
  // The two steps of removing a process that the caller owns and has marked as ended. Its signals go
  // out between them, so that whoever hears of its end finds room for another.
  void uncount() { count_.fetch_sub(1, std::memory_order_relaxed); }
  void destroy(Process& process);
  // Destroys all that are left. No other thread may be using the table.
  void clear();

  // The slot that the process has if it is alive, or null. It must be locked to be sure.
  ProcessSlot* candidate(Term pid) const { return at_index(pid.identity()); }
  ProcessSlot* at_index(Word index) const { return entry(index).load(std::memory_order_acquire); }

  // Calls `use` with the slot locked, if the process is alive, and says whether it was.
  // A `use` that touches guarded members is marked CLAUSE_REQUIRES(slot.lock).
  template <typename Use>
  bool with_slot(Term pid, Use use) const {
    ProcessSlot* const slot = candidate(pid);
    if (slot == nullptr) return false;
    const Hold hold(slot->lock);
    if (slot->pid != pid) return false;
    use(*slot);
    return true;
  }

  bool has_issued(Term pid) const {
    return pid.identity() >= first_identity_ && pid.identity() < next_identity_;
  }
  std::size_t count() const { return count_.load(std::memory_order_relaxed); }
  std::size_t limit() const { return limit_; }
  // In order.
  std::vector<Term> living();
  // Returns when each process that had been marked as ended has sent all its signals.
  void await_endings();

 private:
  void for_each_slot(const std::function<void(ProcessSlot&)>& visit);
  std::atomic_ref<ProcessSlot*> entry(Word index) const {
    return std::atomic_ref(entries_[index & index_mask_]);
  }

  Runtime& runtime_;
  const std::size_t limit_;
  const Word index_mask_;
  const Word first_identity_;
  ProcessSlot** const entries_;

  alignas(64) SpinLock lock_;
  std::atomic<Word> next_identity_;
  std::atomic<std::size_t> count_ = 0;
  std::vector<ProcessSlot*> free_ CLAUSE_GUARDED_BY(lock_);
  std::vector<std::unique_ptr<ProcessSlot[]>> chunks_ CLAUSE_GUARDED_BY(lock_);
};

}  // namespace clause
