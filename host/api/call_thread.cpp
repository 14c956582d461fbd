#include "host/api/call_thread.h"

#include <csignal>

#include "rt/base/check.h"

namespace clause::host {

CallThread::CallThread() {
  sigset_t blocked;
  sigfillset(&blocked);
  // A fault belongs to its own thread, and blocking it would only bypass the host's crash handler.
  for (const int fault : {SIGBUS, SIGFPE, SIGILL, SIGSEGV, SIGSYS, SIGTRAP}) sigdelset(&blocked, fault);
  sigset_t hosts;
  pthread_sigmask(SIG_BLOCK, &blocked, &hosts);
  thread_.emplace([this] { serve(); });
  pthread_sigmask(SIG_SETMASK, &hosts, nullptr);
}

CallThread::~CallThread() {
  run([this] { is_stopping_ = true; });
}

void CallThread::run_job(const std::function<void()>& job) {
  const std::scoped_lock turn(turn_);
  std::unique_lock lock(mutex_);
  job_ = &job;
  // Woken while the mutex is held, the other side would only go back to sleep on that.
  lock.unlock();
  changed_.notify_one();
  lock.lock();
  changed_.wait(lock, [this] { return job_ == nullptr; });
}

void CallThread::serve() {
  while (!is_stopping_) {
    std::unique_lock lock(mutex_);
    changed_.wait(lock, [this] { return job_ != nullptr; });
    try {
      (*job_)();
    } catch (const std::bad_alloc&) {
      runtime_failure("out of memory");
    }
    job_ = nullptr;
    lock.unlock();
    changed_.notify_one();
  }
}

}  // namespace clause::host
