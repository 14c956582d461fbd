#include "jit/engine/entries.h"

#include <alloca.h>

#include "jit/engine/compiler.h"

#include "rt/abi/abi.h"
#include "rt/runtime.h"

namespace clause::engine {
namespace {

// `fill` puts the values in the new frame's slots.
template <typename Fill>
Term run_baseline(Process& process, const ir::Procedure& procedure, std::int64_t point_index, Fill fill) {
  const std::size_t slot_count = procedure.layout.load(std::memory_order_acquire)->slot_count;
  Term* const slots = static_cast<Term*>(alloca((1 + slot_count) * sizeof(Term))) + 1;
  // These frames can be large, so the depth of the C stack is not left to the end of the slice.
  if (is_native_stack_deep(process)) process.budget.interrupt();
  slots[-1] = Term::from_pointer(nullptr);
  fill(slots);

  const Term result = procedure.baseline.load(std::memory_order_acquire)(&process, slots, point_index);
  if (!result.is_none()) {
    return process.budget.left < 0 && result != Term::tail_call() ? CLAUSE_return_v1(&process, result)
                                                                  : result;
  }
  if (auto* point = slots[-1].as_pointer<ir::ResumePoint>()) {
    if (!point->is_resumable) point->has_raised.set(true);
    process.stack.save(*point, [&](std::size_t i) { return slots[point->slots[i]]; });
  }
  return result;
}

}  // namespace

Term enter_first_time(Process& process, Function& function) {
  process.runtime.executor().before_long_pause(process);
  module_of(function).compiler().make_callable(static_cast<ir::Procedure&>(function));
  return process.tail_call(function);
}

Term enter_withdrawn(Process& process, Function& function) {
  module_of(function).compiler().provide_baseline(static_cast<ir::Procedure&>(function));
  return process.tail_call(function);
}

Term enter_baseline(Process& process, Function& function) {
  auto& procedure = static_cast<ir::Procedure&>(function);
  module_of(procedure).compiler().count_use(procedure.entrance);
  return run_baseline(process, procedure, ir::kAtEntry, [&](Term* slots) {
#pragma clang loop vectorize(disable) unroll(disable)
    for (std::size_t i = 0, count = procedure.parameter_count(); i < count; ++i)
      slots[i] = process.arguments[i];
  });
}

Term resume_point(Process& process, Point& saved, const Term* values, Term result) {
  auto& point = static_cast<ir::ResumePoint&>(saved);
  ir::Entrance& entrance = point.entrance;
  ir::Procedure& procedure = *entrance.procedure;
  if (!std::exchange(process.resumes_in_baseline, false)) {
    if (entrance.optimised == nullptr) module_of(procedure).compiler().count_use(entrance);
    if (const void* code = entrance.optimised) return CLAUSE_call_native_v1(&process, code, values, result);
  }
  if (procedure.baseline == nullptr) module_of(procedure).compiler().provide_baseline(procedure);
  return run_baseline(process, procedure, point.index, [&](Term* slots) {
    for (std::size_t i = 0; i < point.frame_size; ++i) slots[point.slots[i]] = values[i];
    if (point.result_slot != ir::kNoSlot) slots[point.result_slot] = result;
  });
}

}  // namespace clause::engine
