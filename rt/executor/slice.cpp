#include "rt/executor/slice.h"

#include "rt/executor/heap_limit.h"
#include "rt/executor/report.h"
#include "rt/process/exception.h"
#include "rt/runtime.h"

namespace clause {
namespace {

// Deeper recursion is unwound to the saved stack, whose frames are smaller.
constexpr std::uintptr_t kNativeStackBytes = 1 << 20;

void grant(Process& process, std::int64_t reductions) {
  process.budget.restore();
  process.granted_reductions += reductions - std::exchange(process.budget.left, reductions);
}

// Whether the process may go on, with a new slice if nothing else wants the worker.
bool may_continue(Process& process) {
  process.budget.restore();
  if (process.budget.left > 0) return true;
  if (!process.runs_alone && process.runtime.executor().should_yield(process)) return false;
  process.worker->reductions.add(kSliceReductions - process.budget.left);
  grant(process, kSliceReductions);
  return true;
}

// False if its heap limit kills the process.
bool collect(Process& process) {
  constexpr std::size_t kQuickHeapWords = std::size_t{1} << 17;
  if (process.heap.size_words() > kQuickHeapWords) process.runtime.executor().before_long_pause(process);
  process.collect();
  return process.extras == nullptr || !enforce_heap_limit(process);
}

Term resume(Process& process, Point& point, const Term* values, Term result) {
  return follow_tail_calls(process, point.resume(process, point, values, result));
}

// Drops frames up to the innermost handler and runs it. Nothing, if there is no handler.
std::optional<Term> run_handler(Process& process, Term caught) {
  while (!process.stack.empty()) {
    const SavedStack::Frame frame = process.stack.pop();
    if (frame.point.handler != nullptr) return resume(process, *frame.point.handler, frame.values, caught);
  }
  return std::nullopt;
}

}  // namespace

bool must_suspend(Process& process, Term value) {
  if (process.heap.wants_collection() || is_native_stack_deep(process)) {
    process.suspend(Unwinding::kPausing, value);
  } else if (!may_continue(process)) {
    process.suspend(Unwinding::kYielding, value);
  } else {
    return false;
  }
  return true;
}

SliceEnd run_slice(Process& process, Worker& worker, std::int64_t reductions) {
  using enum SliceEnd::Reason;
  const bool stress = process.runtime.options().stress;
  const std::size_t max_words = process.runtime.options().max_heap_bytes / sizeof(Word);
  const FailureContext context(process);
  process.worker = &worker;
  process.arguments = worker.arguments.data();
  process.native_stack_limit = stack_pointer() - kNativeStackBytes;
  grant(process, reductions);

  while (!process.stack.empty()) {
    // Recursion that allocates nothing would otherwise never meet the limit.
    const bool must_collect = process.heap.wants_collection() || process.held_words() > max_words ||
                              (process.extras != nullptr && may_pass_heap_limit(process));
    if (must_collect && !collect(process)) return {kSignalled, "killed"_atom};
    if (!may_continue(process)) return {kYielded};
    if (stress) process.heap.request_collection();

    const SavedStack::Frame frame = process.stack.pop();
    Term result = resume(process, frame.point, frame.values, process.resume_value);
    while (result.is_none()) {
      process.stack.finish_unwinding();
      const Unwinding unwinding = std::exchange(process.unwinding, Unwinding::kRaising);
      if (unwinding == Unwinding::kYielding) return {kYielded};
      if (unwinding == Unwinding::kWaiting) return {kWaiting};
      if (unwinding == Unwinding::kBlocking) return {kBlocked};
      if (unwinding == Unwinding::kPausing) break;

      const Term caught = capture_exception(process);
      const std::optional<Term> handled = run_handler(process, caught);
      if (!handled) return {kRaised, caught};
      result = *handled;
    }
    if (!result.is_none()) process.resume_value = result;
  }
  return {kReturned, process.resume_value};
}

}  // namespace clause
