// From a raised exception to its handler, and stack traces.
//
// Raising unwinds the C stack exactly as suspending does, so by the time these functions run, every
// frame is saved. A handler is resumed with a "caught" tuple, which starts with the class and the
// reason. The rest is a raw trace, which becomes a list only if the handler asks for it.
#pragma once

#include "rt/process/process.h"

namespace clause {

namespace caught {
inline constexpr std::uint32_t kClass = 0;
inline constexpr std::uint32_t kReason = 1;
}  // namespace caught

inline constexpr std::size_t kMaxStackTraceDepth = 64;

// The caught tuple for `process.exception`, traced through the saved frames.
Term capture_exception(Process& process);

// As `catch Class:Reason:Stack` binds it.
Term stack_trace_of(Heap& heap, Term caught);

// Of a process whose frames are all saved.
Term current_stack_trace(Heap& heap, const Process& process, std::size_t depth);

// What a process that does not catch it exits with.
Term exit_reason_of(Heap& heap, Term caught);

}  // namespace clause
