// Funs: a function and the values that it captured. `fun M:F/A` names the export's own Function.
#pragma once

#include "rt/code/function.h"
#include "rt/term/construct.h"

namespace clause {

inline Term make_fun(Heap& heap, const Function& function, std::span<const Term> captured = {}) {
  const Unfilled fun = allocate_object(heap, Kind::kFun, 1 + captured.size(), function.name.arity);
  fun.fields[0] = Term::from_pointer(&function);
  std::ranges::copy(captured, fun.fields.begin() + 1);
  return fun.term;
}

inline Function& fun_function(Term fun) { return *fun.fields()[0].as_pointer<Function>(); }
inline std::uint32_t fun_arity(Term fun) { return fun.header().aux(); }
inline std::span<const Term> fun_captured(Term fun) { return fun.fields().subspan(1); }

}  // namespace clause
