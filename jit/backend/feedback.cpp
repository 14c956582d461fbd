#include "jit/backend/feedback.h"

#include "rt/heap/literals.h"
#include "rt/process/process.h"
#include "rt/term/map.h"

namespace clause::backend {
namespace {

// Writes only what is new, so that workers in the same code do not fight for the cache line.
void note(ir::Relaxed<Type>& seen, Term term) {
  const Type type = type_of(term);
  if (!is_within(type, seen.get())) seen.set(seen.get() | type);
}

}  // namespace

Term CLAUSE_observe_builtin_v1(Process* process, ir::Feedback* feedback, Term first, Term second) {
  note(feedback->operands[0], first);
  note(feedback->operands[1], second);
  const std::array arguments = {first, second};
  const Term result = feedback->builtin->apply(*process, arguments);
  note(feedback->result, result);
  return result;
}

void CLAUSE_observe_map_v1(ir::Feedback* feedback, Term map) {
  if (feedback->varies.get()) return;
  const Term earlier = feedback->map_keys;
  const bool is_like_record =
      map.is(Kind::kFlatMap) && std::ranges::all_of(flat_map_keys(map), &Term::is_immediate);
  if (is_like_record && !earlier.is_tuple()) {
    feedback->map_keys = make_literal(map.fields()[ir::field::kFlatMapKeys]);
  } else if (!is_like_record || !std::ranges::equal(earlier.as_tuple(), flat_map_keys(map))) {
    feedback->varies.set(true);
  }
}

void CLAUSE_observe_callee_v1(ir::Feedback* feedback, Function* callee) { feedback->note_callee(*callee); }

}  // namespace clause::backend
