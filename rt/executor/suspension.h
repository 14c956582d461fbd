// Holding a process back, as erlang:suspend_process/1 does.
//
// A suspended process has one more frame on top of its stack, which waits until no suspender is left. So it
// takes mail, errands and exit signals as any waiting process does, and the executor knows nothing of it.
#pragma once

#include "rt/process/process.h"

namespace clause {

// For the owner of a process whose frames are all saved.
void add_suspender(Process& subject);
bool is_suspended(const Process& process);

// Undoes one add_suspender(). Does nothing if the process has ended.
void remove_suspender(Runtime& runtime, Worker& worker, Term pid);
// For a process that ends.
void resume_all_suspended_by(Worker& worker, const Process& suspender);

}  // namespace clause
