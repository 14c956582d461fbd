#include "rt/executor/worker_pool.h"

#include <algorithm>

#include "rt/base/standard_streams.h"

namespace clause {
namespace {

constexpr auto kSearchTime = std::chrono::microseconds(40);
// Between two looks at the other queues, whose owners pay for each look with a cache miss.
constexpr int kPausesBetweenLooks = 60;

// Set while a worker runs the poller's handlers. It will run their tasks itself, and wake others for the
// rest.
thread_local bool is_polling = false;

}  // namespace

WorkerPool::WorkerPool(std::size_t size, const Timers& timers, std::function<void(Worker&)> work)
    : timers_(timers), work_(std::move(work)), workers_(size) {
  workers_[0] = std::make_unique<Worker>(0);
}

void WorkerPool::open() {
  const Hold hold(mutex_);
  is_stopping_ = false;
  searching_count_ = 0;
  update_idle_count();
}

void WorkerPool::request_stop() {
  const Hold hold(mutex_);
  is_stopping_ = true;
  for (Worker* sleeper : sleepers_) notify(*sleeper);
}

void WorkerPool::close() {
  request_stop();
  for (const std::unique_ptr<Worker>& worker : started()) worker->thread.reset();
  for (const std::unique_ptr<Worker>& worker : started()) {
    worker->next = nullptr;
    while (worker->queue.pop()) {
    }
  }
  started_count_ = 1;
  idle_count_ = 0;
}

void WorkerPool::update_idle_count() { idle_count_ = sleepers_.size() + size() - started_count_; }

void WorkerPool::start_thread() {
  std::unique_ptr<Worker>& worker = workers_[started_count_];
  if (worker == nullptr) worker = std::make_unique<Worker>(started_count_);
  ++searching_count_;
  ++started_count_;
  worker->thread.emplace([this, &self = *worker] { work_(self); });
}

Poller* WorkerPool::poller(const std::function<std::unique_ptr<Poller>()>& make) {
  if (poller_ != nullptr) return poller_;
  const Hold hold(mutex_);
  if (owned_poller_ == nullptr) owned_poller_ = make();
  return poller_ = owned_poller_.get();
}

void WorkerPool::await_last_output() {
  if (Poller* const poller = poller_) poller->await_last_output();
}

void WorkerPool::post(std::shared_ptr<Task> task) {
  tasks_.push(std::move(task));
  if (!is_polling) wake_one();
}

void WorkerPool::drop_tasks() {
  while (take_task() != nullptr) {
  }
}

void WorkerPool::notify(Worker& sleeper) {
  sleeper.sleeps_in_poller ? owned_poller_->interrupt() : sleeper.wake_up.notify_one();
}

void WorkerPool::announce_work() {
  if (size() != 1) wake_one();
}

void WorkerPool::wake_one() {
  std::atomic_thread_fence(std::memory_order_seq_cst);
  if (idle_count_ == 0 || searching_count_ != 0) return;
  const Hold hold(mutex_);
  if (is_stopping() || searching_count_ != 0) return;
  if (!sleepers_.empty()) {
    ++searching_count_;  // on its behalf, so that it is woken only once
    sleepers_.back()->is_woken = true;
    notify(*sleepers_.back());
    sleepers_.pop_back();
  } else if (started_count_ < size()) {
    start_thread();
  }
  update_idle_count();
}

void WorkerPool::announce_deadline() {
  if (idle_count_ == 0 || alarm_.load() <= timers_.earliest()) return;
  const Hold hold(mutex_);
  if (!sleepers_.empty()) {
    notify(*sleepers_.front());
  } else if (!is_stopping() && searching_count_ == 0 && started_count_ < size()) {
    start_thread();
    update_idle_count();
  }
}

bool WorkerPool::is_timer_due() const {
  const Clock::time_point earliest = timers_.earliest();
  return earliest != kNever && earliest <= Clock::now();
}

bool WorkerPool::has_queued_work() const {
  return has_tasks() || std::ranges::any_of(started(), [](const std::unique_ptr<Worker>& worker) {
           return worker->queue.size() != 0;
         });
}

void WorkerPool::poll() {
  Poller* const poller = poller_;
  if (poller == nullptr || !poller->try_take_turn()) return;
  is_polling = true;
  poller->poll();
  is_polling = false;
  poller->end_turn();
}

bool WorkerPool::search(Worker& worker) {
  const Clock::time_point end = Clock::now() + kSearchTime;
  do {
    for (const std::unique_ptr<Worker>& other : started()) {
      if (other.get() != &worker && worker.queue.steal_from(other->queue)) return true;
    }
    if (!has_tasks()) poll();
    if (has_tasks() || is_stopping() || is_timer_due()) return true;
    for (int i = 0; i < kPausesBetweenLooks; ++i) relax_processor();
    // Searching on is of use only while some other worker runs, or a peer may answer.
  } while ((idle_count_ + searching_count_ < size() || poller_ != nullptr) && Clock::now() < end);
  return false;
}

// Until it is notified or the deadline has come, or less.
void WorkerPool::wait(Worker& worker, Clock::time_point deadline) {
  Poller* const poller = poller_;
  if (poller != nullptr && poller->try_take_turn()) {
    worker.sleeps_in_poller = is_polling = true;
    mutex_.unlock();
    poller->wait(deadline);
    mutex_.lock();
    worker.sleeps_in_poller = is_polling = false;
    poller->end_turn();
  } else if (deadline == kNever) {
    worker.wake_up.wait(mutex_);
  } else {
    worker.wake_up.wait_until(mutex_, deadline);
  }
}

// Sleeps until the earliest deadline, and says whether that came first.
bool WorkerPool::keep_time(Worker& worker) {
  // Whoever sets an earlier deadline after it is read here must not trust an old alarm.
  alarm_ = kNever;
  const Clock::time_point deadline = timers_.earliest();
  alarm_ = deadline;
  wait(worker, deadline);
  alarm_ = kNever;
  return deadline != kNever && deadline <= Clock::now();
}

// The worker is searching before and after.
void WorkerPool::sleep(Worker& worker) {
  // The program may be about to wait for a long time.
  if (idle_count_ + searching_count_ >= size()) flush_standard_output();

  const Hold hold(mutex_);
  sleepers_.push_back(&worker);
  update_idle_count();
  --searching_count_;
  std::atomic_thread_fence(std::memory_order_seq_cst);
  while (!worker.is_woken && !is_stopping() && !has_queued_work()) {
    if (sleepers_.front() != &worker) {
      wait(worker, kNever);
    } else if (keep_time(worker)) {
      break;
    }
  }
  if (std::exchange(worker.is_woken, false)) return;
  ++searching_count_;
  const bool kept_time = sleepers_.front() == &worker;
  std::erase(sleepers_, &worker);
  update_idle_count();
  if (kept_time && !sleepers_.empty()) notify(*sleepers_.front());
}

void WorkerPool::find_work(Worker& worker, bool is_searching) {
  if (!is_searching) ++searching_count_;
  while (!search(worker)) sleep(worker);
  // Work that came during the search woke nobody.
  if (--searching_count_ == 0) {
    std::atomic_thread_fence(std::memory_order_seq_cst);
    const auto has_spare = [&](const std::unique_ptr<Worker>& any) {
      return any->queue.size() > (any.get() == &worker ? 1 : 0);
    };
    if (tasks_.size() > 1 || std::ranges::any_of(started(), has_spare)) announce_work();
    // If this was the only sleeper, a worker that has not started yet must keep time.
    if (idle_count_ + started_count_ == size() && timers_.earliest() != kNever) announce_deadline();
  }
}

void WorkerPool::balance(Worker& worker) {
  const auto workers = started();
  Worker& other = *workers[++worker.last_victim % workers.size()];
  if (&other != &worker && other.queue.size() > 1) worker.queue.steal_from(other.queue);
}

}  // namespace clause
