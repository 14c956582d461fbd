#include "rt/executor/offload.h"

#include <condition_variable>
#include <list>

#include "rt/base/check.h"
#include "rt/runtime.h"

namespace clause {
namespace {

// Jobs may wait for each other, as the two ends of a FIFO do, so this is far above the number of disks.
constexpr std::size_t kMaxThreads = 1024;
constexpr auto kIdleTime = std::chrono::seconds(5);

// Lets a blocker go on a worker.
struct Unblocking final : Task {
  explicit Unblocking(std::shared_ptr<Blocker> blocked) : caller(std::move(blocked)) {}
  void run(Worker& /*worker*/) override { caller.reset(); }

  std::shared_ptr<Blocker> caller;
};

}  // namespace

// Its threads keep it alive. Once abandoned, it holds nothing of the runtime's.
class Offloader::Crew : public std::enable_shared_from_this<Crew> {
 public:
  explicit Crew(Executor& executor) : executor_(&executor) {}

  void start(BlockingJob job, std::shared_ptr<Blocker> caller) {
    const Hold hold(mutex_);
    waiting_.push_back({std::move(job), callers_.insert(callers_.end(), std::move(caller))});
    if (waiting_.size() <= idle_count_ || thread_count_ == kMaxThreads) {
      has_job_.notify_one();
      return;
    }
    ++thread_count_;
    try {
      std::thread([self = shared_from_this()] { self->work(); }).detach();
    } catch (const std::system_error&) {
      runtime_failure("cannot start a thread");
    }
  }

  void abandon() {
    const Hold hold(mutex_);
    executor_ = nullptr;
    waiting_.clear();
    callers_.clear();
    has_job_.notify_all();
  }

 private:
  using Callers = std::list<std::shared_ptr<Blocker>>;
  struct Entry {
    BlockingJob job;
    Callers::iterator caller;
  };

  void work() {
    while (std::optional<Entry> entry = next()) {
      Heap heap;
      Message::Pointer result = Message::copy_of({std::exchange(entry->job, nullptr)(heap)});
      const Hold hold(mutex_);
      if (executor_ == nullptr) return;
      (*entry->caller)->result = std::move(result);
      executor_->post(std::make_shared<Unblocking>(std::move(*entry->caller)));
      callers_.erase(entry->caller);
    }
  }

  std::optional<Entry> next() {
    const Hold hold(mutex_);
    ++idle_count_;
    while (waiting_.empty() && executor_ != nullptr &&
           has_job_.wait_for(mutex_, kIdleTime) == std::cv_status::no_timeout) {
    }
    --idle_count_;
    if (waiting_.empty()) {
      --thread_count_;
      return std::nullopt;
    }
    Entry entry = std::move(waiting_.front());
    waiting_.pop_front();
    return entry;
  }

  Mutex mutex_;
  std::condition_variable_any has_job_;
  Executor* executor_ CLAUSE_GUARDED_BY(mutex_);
  std::deque<Entry> waiting_ CLAUSE_GUARDED_BY(mutex_);
  Callers callers_ CLAUSE_GUARDED_BY(mutex_);
  std::size_t thread_count_ CLAUSE_GUARDED_BY(mutex_) = 0;
  std::size_t idle_count_ CLAUSE_GUARDED_BY(mutex_) = 0;
};

void Offloader::start(BlockingJob job, std::shared_ptr<Blocker> caller) {
  const Hold hold(mutex_);
  if (crew_ == nullptr) crew_ = std::make_shared<Crew>(runtime_.executor());
  crew_->start(std::move(job), std::move(caller));
}

void Offloader::abandon() {
  const Hold hold(mutex_);
  if (crew_ != nullptr) std::exchange(crew_, nullptr)->abandon();
}

Term offload(Process& caller, BlockingJob job) {
  // Nothing else could run meanwhile.
  if (caller.runs_alone) return job(caller.heap);
  caller.blocker = std::make_shared<Blocker>(caller);
  caller.runtime.offloader().start(std::move(job), caller.blocker);
  return caller.suspend(Unwinding::kBlocking);
}

}  // namespace clause
