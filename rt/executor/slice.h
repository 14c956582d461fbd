// Running one process for one slice: resuming its frames, collecting, and finding handlers.
#pragma once

#include "rt/process/process.h"

namespace clause {

inline constexpr std::int64_t kSliceReductions = 4000;

struct SliceEnd {
  enum class Reason : std::uint8_t {
    kYielded,
    kWaiting,
    kBlocked,
    kReturned,   // `value` is the result
    kRaised,     // `value` is the caught tuple
    kSignalled,  // `value` is the reason of the exit signal that ended it
  };

  Reason reason;
  Term value = Term::nil();
};

// Afterwards the process has no frame on the C stack, and budget.left is what it did not spend.
SliceEnd run_slice(Process& process, Worker& worker, std::int64_t reductions);

inline std::uintptr_t stack_pointer() { return reinterpret_cast<std::uintptr_t>(__builtin_frame_address(0)); }

// Whether the running process should move its frames to the saved stack.
inline bool is_native_stack_deep(const Process& process) {
  return stack_pointer() < process.native_stack_limit;
}

// Makes the tail calls that a plain entry asked for, until there is a value or none.
inline Term follow_tail_calls(Process& process, Term result) {
  while (result == Term::tail_call()) {
    Function& callee = *process.callee;
    result = callee.plain.load(std::memory_order_acquire)(process, callee);
  }
  return result;
}

// The slow side of a safepoint, reached when the budget is negative. Either refills the budget and
// returns false, or starts unwinding; the innermost frame will then be resumed with `value`.
bool must_suspend(Process& process, Term value);

}  // namespace clause
