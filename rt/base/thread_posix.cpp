#include <sched.h>

#include <atomic>
#include <csignal>
#include <list>

#include "rt/base/check.h"
#include "rt/base/thread.h"

namespace clause {
namespace {

constexpr std::size_t kStackBytes = std::size_t{256} << 20;

void* run(void* body) {
  // A write to a closed pipe then fails with EPIPE, and the host's own handling of the signal is untouched.
  sigset_t broken_pipe;
  sigemptyset(&broken_pipe);
  sigaddset(&broken_pipe, SIGPIPE);
  pthread_sigmask(SIG_BLOCK, &broken_pipe, nullptr);
  (*static_cast<std::function<void()>*>(body))();
  return nullptr;
}

}  // namespace

std::size_t usable_processors() {
  cpu_set_t allowed;
  return sched_getaffinity(0, sizeof allowed, &allowed) == 0 ? static_cast<std::size_t>(CPU_COUNT(&allowed))
                                                             : 1;
}

Thread::Thread(std::function<void()> body) : body_(std::move(body)) {
  pthread_attr_t attributes;
  pthread_attr_init(&attributes);
  pthread_attr_setstacksize(&attributes, kStackBytes);
  if (pthread_create(&handle_, &attributes, run, &body_) != 0) runtime_failure("cannot start a thread");
  pthread_attr_destroy(&attributes);
}

Thread::~Thread() { pthread_join(handle_, nullptr); }

void for_each_in_parallel(std::size_t count, const std::function<void(std::size_t)>& work) {
  std::atomic<std::size_t> next = 0;
  const auto take_all = [&] {
    for (std::size_t index = next++; index < count; index = next++) work(index);
  };
  std::list<Thread> others;
  while (others.size() + 1 < count && others.size() + 1 < usable_processors()) others.emplace_back(take_all);
  take_all();
}

}  // namespace clause
