// The thread on which a runtime does what its host asks. The host's own thread may have a small stack,
// and Erlang code and the compiler need a large one.
//
// It takes none of the signals that are sent to the host, and the threads that it starts inherit that.
#pragma once

#include <condition_variable>
#include <mutex>
#include <optional>

#include "rt/base/thread.h"

namespace clause::host {

class CallThread {
 public:
  CallThread();
  ~CallThread();

  // Returns when the job is done. Any thread: callers take turns.
  template <typename Job>
  void run(const Job& job) {
    run_job(std::cref(job));
  }

 private:
  void run_job(const std::function<void()>& job);
  void serve();

  std::mutex turn_;
  std::mutex mutex_;
  std::condition_variable changed_;
  const std::function<void()>* job_ = nullptr;  // until it is done
  bool is_stopping_ = false;
  std::optional<Thread> thread_;  // last, so that it ends first
};

}  // namespace clause::host
