// What baseline code calls to record what it sees, for the optimiser.
#pragma once

#include "jit/ir/procedure.h"

namespace clause::backend {

extern "C" {
// Calls the feedback's builtin, of one or two arguments, and notes the types.
Term CLAUSE_observe_builtin_v1(Process* process, ir::Feedback* feedback, Term first, Term second);
void CLAUSE_observe_map_v1(ir::Feedback* feedback, Term map);
void CLAUSE_observe_callee_v1(ir::Feedback* feedback, Function* callee);
}

}  // namespace clause::backend
