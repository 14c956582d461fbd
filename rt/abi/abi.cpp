#include "rt/abi/abi.h"

#include "rt/executor/slice.h"
#include "rt/runtime.h"
#include "rt/term/compare.h"

namespace clause {

// adaptors.ll has these as numbers.
static_assert(abi::kReductionsOffset == 0 && abi::kArgumentsOffset == 16 && abi::kCalleeOffset == 24 &&
              abi::kHeapTopOffset == 32);
static_assert(abi::kNativeEntryOffset == 0 && offsetof(Function, plain) == 8);
static_assert(Term::tail_call().word() == 91);
static_assert(sizeof(Export) == abi::kExportTargetOffset + sizeof(Function*));

Term CLAUSE_call_v1(Process* process, Function* function) {
  return follow_tail_calls(*process, process->tail_call(*function));
}

Term CLAUSE_preempt_v1(Process& process, Function& function) {
  if (const std::uint32_t left = function.slices_until_busy.load(std::memory_order_relaxed); left != 0) {
    function.slices_until_busy.store(left - 1, std::memory_order_relaxed);
    if (left == 1) process.runtime.code().source().note_busy(function);
  }
  ++process.budget.left;  // the entry will be made again
  if (!must_suspend(process, Term::nil())) return process.tail_call(function);
  process.save_call(function, {process.arguments, function.parameter_count()});
  return Term::none();
}

Term CLAUSE_return_v1(Process* process, Term value) {
  return must_suspend(*process, value) ? Term::none() : value;
}

[[clang::preserve_most]] void CLAUSE_make_room_v1(Process* process, std::size_t words) {
  process->heap.make_room(words);
}

bool CLAUSE_exactly_equal_v1(Term left, Term right) { return exactly_equal(left, right); }
bool CLAUSE_loosely_equal_v1(Term left, Term right) { return loosely_equal(left, right); }
bool CLAUSE_less_v1(Term left, Term right) { return compare_terms(left, right) < 0; }

void set_plain_entry(Function& function, PlainEntry entry) {
  function.plain.store(entry, std::memory_order_release);
  function.native.store(reinterpret_cast<const void*>(&CLAUSE_native_to_plain_v1), std::memory_order_release);
}

void set_native_entry(Function& function, const void* code) {
  function.native.store(code, std::memory_order_release);
  function.plain.store(&CLAUSE_plain_to_native_v1, std::memory_order_release);
}

}  // namespace clause
