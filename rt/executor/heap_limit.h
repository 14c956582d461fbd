// The flag max_heap_size. It bounds a process's live data: its heap and its saved frames.
#pragma once

#include "rt/process/process.h"

namespace clause {

// Whether the process seems to have passed its limit just now. Some of what it holds may be garbage.
bool may_pass_heap_limit(const Process& process);

// After a collection. Reports the process if it has passed its limit, and says whether that kills it.
bool enforce_heap_limit(Process& process);

}  // namespace clause
