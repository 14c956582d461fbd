// All that generated code knows of the runtime, apart from the term layout and the builtins' rows.
//
// A native entry has this one prototype, in LLVM's preserve_none convention, so that any tail call
// can be a jump:
//
//   {result, heap_top, reductions} f(Process*, a0 … a4, heap_top, reductions, a5, a6, Function*)
//
// Eleven registers is the most that leaves one for an indirect jump. The order puts the heap top and
// the reductions in the registers that they are returned in. Further arguments are in
// Caller::arguments, at their own index. C++ cannot declare this, so adaptors.ll joins the two.
#pragma once

#include <cstddef>

#include "rt/builtins/caller.h"
#include "rt/code/point.h"

namespace clause {

namespace abi {

// Of these, the term layout, and the entry points that end in it. tests/rt/abi_test.cpp records each version.
inline constexpr int kVersion = 1;

inline constexpr unsigned kProcessParameter = 0;
inline constexpr unsigned kHeapTopParameter = 6;
inline constexpr unsigned kReductionsParameter = 7;
inline constexpr unsigned kCalleeParameter = 10;
inline constexpr unsigned kParameterCount = 11;
inline constexpr std::array<unsigned, 7> kArgumentParameters = {1, 2, 3, 4, 5, 8, 9};

inline constexpr std::size_t kReductionsOffset = offsetof(Caller, budget) + offsetof(Budget, left);
inline constexpr std::size_t kArgumentsOffset = offsetof(Caller, arguments);
inline constexpr std::size_t kCalleeOffset = offsetof(Caller, callee);
inline constexpr std::size_t kHeapTopOffset = offsetof(Caller, heap) + Heap::top_offset();
inline constexpr std::size_t kHeapLimitOffset = offsetof(Caller, heap) + Heap::limit_offset();
inline constexpr std::size_t kNativeEntryOffset = offsetof(Function, native);
inline constexpr std::size_t kExportTargetOffset = sizeof(Function);

}  // namespace abi

extern "C" {

// A plain call, with its tail calls followed.
Term CLAUSE_call_v1(Process* process, Function* function);
// The slow side of the reduction check at a function's entry. It returns as a plain entry does.
Term CLAUSE_preempt_v1(Process& process, Function& function);
// The slow side of the safepoint at a return: gives `value`, or none after starting to unwind.
Term CLAUSE_return_v1(Process* process, Term value);
// The slow side of an allocation. Afterwards `words` fit at the heap top.
// It keeps the caller's registers, so the fast side need not save them.
[[clang::preserve_most]] void CLAUSE_make_room_v1(Process* process, std::size_t words);

// One step of a `receive`, named by an atom: see rt/builtins/receive.cpp.
Term CLAUSE_receive_v1(Process& process, Term step, Term argument);
// Waits for a message. True: look for messages again. False: the time is up.
Term CLAUSE_wait_frame_v1(Process& process, Term timeout);

// For operands that the inline code cannot decide.
bool CLAUSE_exactly_equal_v1(Term left, Term right);
bool CLAUSE_loosely_equal_v1(Term left, Term right);
bool CLAUSE_less_v1(Term left, Term right);

// From adaptors.ll. Those without parameters have the native prototype.
void CLAUSE_native_to_plain_v1();
void CLAUSE_native_preempt_v1();
Term CLAUSE_plain_to_native_v1(Process& process, Function& function);
Term CLAUSE_call_native_v1(Process* process, const void* code, const Term* first, Term second);

}  // extern "C"

// These leave `function` callable both ways at every moment.
void set_plain_entry(Function& function, PlainEntry entry);
void set_native_entry(Function& function, const void* code);

}  // namespace clause
