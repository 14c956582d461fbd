// A thread with room for deep recursion: Erlang code between two safepoints, and the compiler on a
// deeply nested source. The stack costs only what is touched.
#pragma once

#include <pthread.h>

#include <functional>

namespace clause {

// Those that this program may run on.
std::size_t usable_processors();

class Thread {
 public:
  explicit Thread(std::function<void()> body);
  Thread(const Thread&) = delete;
  Thread& operator=(const Thread&) = delete;
  // Waits for it to end.
  ~Thread();

 private:
  std::function<void()> body_;
  pthread_t handle_{};
};

// Calls `work` for each index, in order of starting, on as many threads as there are processors.
void for_each_in_parallel(std::size_t count, const std::function<void(std::size_t)>& work);

}  // namespace clause
