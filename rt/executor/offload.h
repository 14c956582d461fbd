// Calls that may block for long, such as opening a FIFO or looking up a host. They run on threads of
// their own, so other processes go on, the caller can be killed, and the program can end.
#pragma once

#include <functional>

#include "rt/executor/task.h"
#include "rt/process/process.h"

namespace clause {

// It makes its result on the heap that it is given. It may outlive the caller and the runtime, so it
// owns all that it uses, and holds no term but atoms and small integers.
using BlockingJob = std::move_only_function<Term(Heap&)>;

// What a builtin returns to have the job's result for its own. The two thread switches cost tens of
// microseconds, so a builtin first tries what cannot block.
Term offload(Process& caller, BlockingJob job);

// The threads of one runtime.
class Offloader {
 public:
  explicit Offloader(Runtime& runtime) : runtime_(runtime) {}
  Offloader(const Offloader&) = delete;
  Offloader& operator=(const Offloader&) = delete;
  ~Offloader() { abandon(); }

  void start(BlockingJob job, std::shared_ptr<Blocker> caller);
  // Drops the jobs that have not begun. The others end in their own time, and tell nobody.
  void abandon();

 private:
  class Crew;

  Runtime& runtime_;
  Mutex mutex_;
  std::shared_ptr<Crew> crew_ CLAUSE_GUARDED_BY(mutex_);
};

}  // namespace clause
