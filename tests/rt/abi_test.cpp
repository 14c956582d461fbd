// Version 1 of the ABI, as recorded. Generated code and compiled hosts depend on all of it.
//
// If a test here fails, do not edit the record to match. Either undo the change, or make a new version:
// raise abi::kVersion, rename the entry points, and record that. What clause.h offers as _v1 stays for good.
#include "rt/abi/abi.h"

#include <gtest/gtest.h>

#include <type_traits>

#include "host/include/clause.h"
#include "jit/backend/exit.h"
#include "jit/backend/feedback.h"
#include "rt/code/code_table.h"
#include "rt/term/map.h"

namespace clause {
namespace {

struct Fact {
  const char* name;
  Word actual;
  Word recorded;
};

#define FACT(expression, recorded) \
  Fact { #expression, static_cast<Word>(expression), recorded }
#define FIELD(type, member, offset, size) \
  FACT(offsetof(type, member), offset), FACT(sizeof(decltype(type::member)), size)
#define SIGNATURE(function, ...) \
  Fact { "the type of " #function, std::is_same_v<decltype(function), __VA_ARGS__>, true }

void expect_as_recorded(std::initializer_list<Fact> facts) {
  for (const Fact& fact : facts)
    EXPECT_EQ(fact.actual, fact.recorded)
        << fact.name << " has changed, which needs a new version of the ABI";
}

TEST(Abi, TheRecordIsOfThisVersion) { EXPECT_EQ(abi::kVersion, 1); }

TEST(Abi, Tags) {
  expect_as_recorded({
      FACT(sizeof(Term), 8),
      FACT(tag::kBits, 3),
      FACT(tag::kMask, 7),
      FACT(tag::kSmall, 0),
      FACT(tag::kCons, 1),
      FACT(tag::kTuple, 5),
      FACT(tag::kFloat, 6),
      FACT(tag::kBoxed, 2),
      FACT(tag::kImmediateMask, 15),
      FACT(tag::kAtomMask, 31),
      FACT(kMaxSmall, 0x0FFF'FFFF'FFFF'FFFF),
      FACT(Term::small(-2).word(), 0xFFFF'FFFF'FFFF'FFF0),
      FACT(Term::pid(1).word(), 0x13),
      FACT(Term::port(1).word(), 0x17),
      FACT(Term::nil().word(), 0x1B),
      FACT(Term::none().word(), 0x3B),
      FACT(Term::tail_call().word(), 0x5B),
      FACT(preferred_atom("true").word(), 0xE9CB'AE5D'3106'126B),
  });
}

TEST(Abi, Objects) {
  expect_as_recorded({
      FACT(Header(Kind::kFun, 0x123, 0x45).word(), 0x0000'0123'0000'451F),
      FACT(Kind::kTuple, 0),
      FACT(Kind::kFun, 1),
      FACT(Kind::kFlatMap, 2),
      FACT(Kind::kHashMap, 3),
      FACT(Kind::kHashNode, 4),
      FACT(Kind::kNativeRecord, 5),
      FACT(Kind::kFloat, 6),
      FACT(Kind::kBignum, 7),
      FACT(Kind::kReference, 8),
      FACT(Kind::kBuffer, 9),
      FACT(Kind::kBits, 10),
      FACT(kMaxFlatMapSize, 32),
      FACT(sizeof(BitsObject), 32),
      FIELD(BitsObject, size, 8, 8),
      FIELD(BitsObject, address, 16, 8),
      FIELD(BitsObject, owner, 24, 8),
      FACT(sizeof(BufferHandle), 24),
      FIELD(BufferHandle, buffer, 8, 8),
      FIELD(BufferHandle, append_address, 16, 8),
      FACT(sizeof(Buffer), 16),
      FACT(kMaxInlineBits, 512),
      FACT(kBitsPaddingBytes, 8),
  });
}

TEST(Abi, ParametersAndOffsets) {
  EXPECT_EQ(abi::kArgumentParameters, (std::array<unsigned, 7>{1, 2, 3, 4, 5, 8, 9}));
  expect_as_recorded({
      FACT(abi::kProcessParameter, 0),
      FACT(abi::kHeapTopParameter, 6),
      FACT(abi::kReductionsParameter, 7),
      FACT(abi::kCalleeParameter, 10),
      FACT(abi::kParameterCount, 11),
      FACT(abi::kReductionsOffset, 0),
      FACT(abi::kArgumentsOffset, 16),
      FACT(abi::kCalleeOffset, 24),
      FACT(abi::kHeapTopOffset, 32),
      FACT(abi::kHeapLimitOffset, 40),
      FACT(abi::kNativeEntryOffset, 0),
      FIELD(Function, plain, 8, 8),
      FACT(abi::kExportTargetOffset, 64),
  });
}

TEST(Abi, EntryPointsOfGeneratedCode) {
  using namespace backend;
  using MakeRoom = void __attribute__((preserve_most)) (Process*, std::size_t);
  expect_as_recorded({
      SIGNATURE(CLAUSE_call_v1, Term(Process*, Function*)),
      SIGNATURE(CLAUSE_preempt_v1, Term(Process&, Function&)),
      SIGNATURE(CLAUSE_return_v1, Term(Process*, Term)),
      SIGNATURE(CLAUSE_make_room_v1, MakeRoom),
      SIGNATURE(CLAUSE_receive_v1, Term(Process&, Term, Term)),
      SIGNATURE(CLAUSE_wait_frame_v1, Term(Process&, Term)),
      SIGNATURE(CLAUSE_exactly_equal_v1, bool(Term, Term)),
      SIGNATURE(CLAUSE_loosely_equal_v1, bool(Term, Term)),
      SIGNATURE(CLAUSE_less_v1, bool(Term, Term)),
      SIGNATURE(CLAUSE_native_to_plain_v1, void()),
      SIGNATURE(CLAUSE_native_preempt_v1, void()),
      SIGNATURE(CLAUSE_plain_to_native_v1, Term(Process&, Function&)),
      SIGNATURE(CLAUSE_call_native_v1, Term(Process*, const void*, const Term*, Term)),
      SIGNATURE(CLAUSE_leave_v1, void(Process*, const Exit*, const Word*)),
      SIGNATURE(CLAUSE_save_list_v1, void(Process*, Point*, Term, Term*)),
      SIGNATURE(CLAUSE_observe_builtin_v1, Term(Process*, ir::Feedback*, Term, Term)),
      SIGNATURE(CLAUSE_observe_map_v1, void(ir::Feedback*, Term)),
      SIGNATURE(CLAUSE_observe_callee_v1, void(ir::Feedback*, Function*)),
  });
}

// CLAUSE_Options may grow, so its size is not here.
TEST(Abi, HostStructs) {
  expect_as_recorded({
      FACT(sizeof(CLAUSE_Term), 16),
      FIELD(CLAUSE_Term, word, 0, 8),
      FIELD(CLAUSE_Term, owner, 8, 8),
      FACT(sizeof(CLAUSE_Outcome), 48),
      FIELD(CLAUSE_Outcome, value, 0, 16),
      FIELD(CLAUSE_Outcome, exception_class, 16, 16),
      FIELD(CLAUSE_Outcome, stack_trace, 32, 16),
      FACT(sizeof(CLAUSE_Diagnostic), 40),
      FIELD(CLAUSE_Diagnostic, file, 0, 8),
      FIELD(CLAUSE_Diagnostic, message, 8, 8),
      FIELD(CLAUSE_Diagnostic, report, 16, 8),
      FIELD(CLAUSE_Diagnostic, line, 24, 4),
      FIELD(CLAUSE_Diagnostic, column, 28, 4),
      FIELD(CLAUSE_Diagnostic, is_error, 32, 4),
      FIELD(CLAUSE_Options, size, 0, 8),
      FIELD(CLAUSE_Options, schedulers, 8, 8),
      FIELD(CLAUSE_Options, max_processes, 16, 8),
      FIELD(CLAUSE_Options, max_heap_bytes, 24, 8),
      FIELD(CLAUSE_Options, library, 32, 8),
      FIELD(CLAUSE_Options, module_folders, 40, 8),
      FIELD(CLAUSE_Options, include_folders, 48, 8),
      FIELD(CLAUSE_Options, defines, 56, 8),
  });
}

TEST(Abi, HostNumbers) {
  expect_as_recorded({
      FACT(sizeof(CLAUSE_Status), 4),
      FACT(CLAUSE_OK, 0),
      FACT(CLAUSE_BUSY, 1),
      FACT(CLAUSE_RAISED, 2),
      FACT(CLAUSE_EXITED, 3),
      FACT(CLAUSE_HALTED, 4),
      FACT(CLAUSE_BAD_ARGUMENT, 5),
      FACT(CLAUSE_BAD_TERM, 6),
      FACT(CLAUSE_WRONG_TYPE, 7),
      FACT(CLAUSE_OUT_OF_RANGE, 8),
      FACT(CLAUSE_NOT_FOUND, 9),
      FACT(CLAUSE_NO_LIBRARY, 10),
      FACT(CLAUSE_COMPILE_ERROR, 11),
      FACT(CLAUSE_ALREADY_LOADED, 12),
      FACT(sizeof(CLAUSE_Type), 4),
      FACT(CLAUSE_NO_TERM, 0),
      FACT(CLAUSE_INTEGER, 1),
      FACT(CLAUSE_FLOAT, 2),
      FACT(CLAUSE_ATOM, 3),
      FACT(CLAUSE_REFERENCE, 4),
      FACT(CLAUSE_FUN, 5),
      FACT(CLAUSE_PORT, 6),
      FACT(CLAUSE_PID, 7),
      FACT(CLAUSE_TUPLE, 8),
      FACT(CLAUSE_NATIVE_RECORD, 9),
      FACT(CLAUSE_MAP, 10),
      FACT(CLAUSE_NIL, 11),
      FACT(CLAUSE_CONS, 12),
      FACT(CLAUSE_BINARY, 13),
      FACT(CLAUSE_BITSTRING, 14),
  });
}

TEST(Abi, HostFunctions) {
  using Status = CLAUSE_Status;
  using System = CLAUSE_Runtime*;
  using Arena = CLAUSE_Arena*;
  using Value = CLAUSE_Term;
  using Text = const char*;
  using Handler = void (*)(void*, const CLAUSE_Diagnostic*);
  expect_as_recorded({
      SIGNATURE(CLAUSE_status_text_v1, Text(Status)),
      SIGNATURE(CLAUSE_create_runtime_v1, Status(const CLAUSE_Options*, System*)),
      SIGNATURE(CLAUSE_destroy_runtime_v1, void(System)),
      SIGNATURE(CLAUSE_load_file_v1, Status(System, Text, Handler, void*)),
      SIGNATURE(CLAUSE_load_text_v1, Status(System, Text, Text, size_t, Handler, void*)),
      SIGNATURE(CLAUSE_create_arena_v1, Arena(System)),
      SIGNATURE(CLAUSE_clear_arena_v1, void(Arena)),
      SIGNATURE(CLAUSE_destroy_arena_v1, void(Arena)),
      SIGNATURE(CLAUSE_copy_v1, Value(Arena, Arena, Value)),
      SIGNATURE(CLAUSE_main_v1, Status(System, Text, const Text*, size_t, int*)),
      SIGNATURE(CLAUSE_invoke_v1, Status(Arena, Text, Text, const Value*, size_t, CLAUSE_Outcome*)),
      SIGNATURE(CLAUSE_make_int64_v1, Value(Arena, int64_t)),
      SIGNATURE(CLAUSE_make_uint64_v1, Value(Arena, uint64_t)),
      SIGNATURE(CLAUSE_make_integer_v1, Value(Arena, Text, int)),
      SIGNATURE(CLAUSE_make_float_v1, Value(Arena, double)),
      SIGNATURE(CLAUSE_make_atom_v1, Value(Arena, Text)),
      SIGNATURE(CLAUSE_make_binary_v1, Value(Arena, const void*, size_t)),
      SIGNATURE(CLAUSE_make_string_v1, Value(Arena, Text, size_t)),
      SIGNATURE(CLAUSE_make_list_v1, Value(Arena, const Value*, size_t)),
      SIGNATURE(CLAUSE_make_cons_v1, Value(Arena, Value, Value)),
      SIGNATURE(CLAUSE_make_tuple_v1, Value(Arena, const Value*, size_t)),
      SIGNATURE(CLAUSE_make_map_v1, Value(Arena, const Value*, const Value*, size_t)),
      SIGNATURE(CLAUSE_make_pid_v1, Value(Arena, uint64_t)),
      SIGNATURE(CLAUSE_type_v1, CLAUSE_Type(Arena, Value)),
      SIGNATURE(CLAUSE_compare_v1, Status(Arena, Value, Value, int*)),
      SIGNATURE(CLAUSE_get_int64_v1, Status(Arena, Value, int64_t*)),
      SIGNATURE(CLAUSE_get_uint64_v1, Status(Arena, Value, uint64_t*)),
      SIGNATURE(CLAUSE_get_float_v1, Status(Arena, Value, double*)),
      SIGNATURE(CLAUSE_get_pid_v1, Status(Arena, Value, uint64_t*)),
      SIGNATURE(CLAUSE_get_size_v1, Status(Arena, Value, size_t*)),
      SIGNATURE(CLAUSE_get_binary_v1, Status(Arena, Value, const void**, size_t*)),
      SIGNATURE(CLAUSE_get_atom_v1, Status(Arena, Value, Text*, size_t*)),
      SIGNATURE(CLAUSE_get_string_v1, Status(Arena, Value, Text*, size_t*)),
      SIGNATURE(CLAUSE_get_integer_v1, Status(Arena, Value, int, Text*, size_t*)),
      SIGNATURE(CLAUSE_print_v1, Text(Arena, Value)),
      SIGNATURE(CLAUSE_element_v1, Value(Arena, Value, size_t)),
      SIGNATURE(CLAUSE_head_v1, Value(Arena, Value)),
      SIGNATURE(CLAUSE_tail_v1, Value(Arena, Value)),
      SIGNATURE(CLAUSE_map_get_v1, Value(Arena, Value, Value)),
      SIGNATURE(CLAUSE_map_to_list_v1, Value(Arena, Value)),
  });
}

}  // namespace
}  // namespace clause
