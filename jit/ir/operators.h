// The builtins that are integer operations of the machine when both operands are small.
#pragma once

#include <algorithm>
#include <optional>

#include "jit/ir/op.h"
#include "rt/builtins/builtin.h"

namespace clause::ir {

// The largest count of a shift that is one instruction.
inline constexpr std::int64_t kMaxShift = 60;

inline std::optional<Arithmetic> integer_operation(const Builtin& builtin) {
  // In the order of Arithmetic.
  constexpr std::array kNames = {"+"_atom,    "-"_atom,   "*"_atom,    "div"_atom, "rem"_atom,
                                 "band"_atom, "bor"_atom, "bxor"_atom, "bsl"_atom, "bsr"_atom};
  const auto* found = std::ranges::find(kNames, builtin.name.function);
  if (builtin.name.module != "erlang"_atom || builtin.name.arity != 2 || found == kNames.end())
    return std::nullopt;
  return static_cast<Arithmetic>(found - kNames.begin());
}

}  // namespace clause::ir
