// What the executor knows of the I/O thread: a wait for descriptors, which an idle worker may take over.
//
// An event that reaches the I/O thread costs two wake-ups, its own and a worker's. One that reaches a
// worker costs one, or none while that is still searching. So the I/O thread waits only when no worker does.
//
// Threads: any. One thread at a time has the turn, and handlers run on that one.
#pragma once

#include "rt/process/process.h"

namespace clause {

class Poller {
 public:
  virtual ~Poller() = default;

  virtual bool try_take_turn() = 0;
  virtual void end_turn() = 0;

  // With the turn. Each handles the events that are ready; wait() first waits for one, or the deadline.
  virtual void poll() = 0;
  virtual void wait(Clock::time_point deadline) = 0;
  // Ends the current wait(), or else the next one.
  virtual void interrupt() = 0;

  // Returns when closed ports have written what they had queued, or have stopped making progress.
  virtual void await_last_output() = 0;
};

}  // namespace clause
