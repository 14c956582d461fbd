#include "rt/builtins/caller.h"

#include "rt/term/construct.h"

namespace clause {

Term Caller::fail(Term tag, Term value) { return fail(tuple_of(heap, tag, value)); }

}  // namespace clause
