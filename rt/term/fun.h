// Funs: a function and the values that it captured. `fun M:F/A` names the export's own Function.
#pragma once

#include "rt/code/module.h"
#include "rt/term/bits.h"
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

// The third number in #Fun<module.index.uniq>: the first 27 bits of the module's digest.
inline std::uint32_t fun_uniq(const Function& function) {
  return static_cast<std::uint32_t>(load_bits(bit_address(function.module->md5), 27));
}

}  // namespace clause
