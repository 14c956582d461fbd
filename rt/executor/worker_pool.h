// The workers' threads: starting them when there is work, and putting them to sleep when there is none.
//
// A worker without work first searches for a short while, since waking a thread costs microseconds.
// While one searches, nobody wakes another. No wake-up is lost: whoever adds work then looks for
// sleepers, and a worker becomes a sleeper and then looks for work, with a fence between each pair.
// The first sleeper keeps time for all. Once there is I/O, searchers poll for it and one sleeper waits for
// it.
//
// Threads: any.
#pragma once

#include <vector>

#include "rt/executor/poller.h"
#include "rt/executor/task.h"
#include "rt/executor/timers.h"
#include "rt/executor/worker.h"

namespace clause {

class WorkerPool {
 public:
  // `work` is the body of a thread, which starts out searching.
  WorkerPool(std::size_t size, const Timers& timers, std::function<void(Worker&)> work);

  std::size_t size() const { return workers_.size(); }
  // That of the thread that calls the executor.
  Worker& first() const { return *workers_[0]; }

  // Between these two, threads may start. close() stops the workers and waits for them.
  void open();
  void close();
  void request_stop();
  bool is_stopping() const { return is_stopping_.load(std::memory_order_relaxed); }

  // After adding to a queue what its worker will not run at once.
  void announce_work();
  // After the earliest deadline moved closer.
  void announce_deadline();

  void post(std::shared_ptr<Task> task);
  std::shared_ptr<Task> take_task() { return tasks_.pop(); }
  bool has_tasks() const { return tasks_.size() != 0; }
  void drop_tasks();

  Poller* poller(const std::function<std::unique_ptr<Poller>()>& make);
  void await_last_output();

  // Returns when there is a task, the worker's queue has something, a timer is due or the pool is stopping.
  void find_work(Worker& worker, bool is_searching);
  // For a busy worker with an empty queue: takes some work from one other that has a backlog.
  void balance(Worker& worker);

  std::span<const std::unique_ptr<Worker>> started() const {
    return {workers_.data(), started_count_.load()};
  }

 private:
  bool is_timer_due() const;
  bool has_queued_work() const;
  bool search(Worker& worker);
  void poll();
  void wake_one();
  void notify(Worker& sleeper) CLAUSE_REQUIRES(mutex_);
  void wait(Worker& worker, Clock::time_point deadline) CLAUSE_REQUIRES(mutex_);
  bool keep_time(Worker& worker) CLAUSE_REQUIRES(mutex_);
  void sleep(Worker& worker);
  void start_thread() CLAUSE_REQUIRES(mutex_);
  void update_idle_count() CLAUSE_REQUIRES(mutex_);

  const Timers& timers_;
  const std::function<void(Worker&)> work_;
  std::vector<std::unique_ptr<Worker>> workers_;  // null until first started
  std::atomic<std::size_t> started_count_ = 1;
  std::atomic<bool> is_stopping_ = true;

  alignas(64) std::atomic<std::size_t> searching_count_ = 0;
  std::atomic<std::size_t> idle_count_ = 0;  // asleep, or not started

  // When the first sleeper will wake by itself. It may be later than the truth, but never earlier.
  std::atomic<Clock::time_point> alarm_ = kNever;

  Mutex mutex_;
  std::vector<Worker*> sleepers_ CLAUSE_GUARDED_BY(mutex_);

  alignas(64) TaskQueue tasks_;
  alignas(64) std::atomic<Poller*> poller_ = nullptr;
  std::unique_ptr<Poller> owned_poller_;  // last, since its thread posts tasks
};

}  // namespace clause
