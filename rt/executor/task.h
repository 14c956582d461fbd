// Work for a worker that is not a process's slice: a port's input, or the end of a blocking call.
// It is how other threads reach processes, since only a worker may deliver a message or wake one.
#pragma once

#include <deque>
#include <memory>

#include "rt/base/locks.h"

namespace clause {

struct Worker;

class Task {
 public:
  virtual ~Task() = default;
  // For about as long as a slice, at most.
  virtual void run(Worker& worker) = 0;
};

// Threads: any.
class TaskQueue {
 public:
  void push(std::shared_ptr<Task> task) {
    const Hold hold(lock_);
    tasks_.push_back(std::move(task));
    size_.store(tasks_.size(), std::memory_order_relaxed);
  }

  // Null if there is none.
  std::shared_ptr<Task> pop() {
    if (size() == 0) return nullptr;
    const Hold hold(lock_);
    if (tasks_.empty()) return nullptr;
    std::shared_ptr<Task> task = std::move(tasks_.front());
    tasks_.pop_front();
    size_.store(tasks_.size(), std::memory_order_relaxed);
    return task;
  }

  std::size_t size() const { return size_.load(std::memory_order_relaxed); }

 private:
  SpinLock lock_;
  std::deque<std::shared_ptr<Task>> tasks_ CLAUSE_GUARDED_BY(lock_);
  std::atomic<std::size_t> size_ = 0;
};

}  // namespace clause
