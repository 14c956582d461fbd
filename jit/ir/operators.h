// The builtins that the compiler knows more about than their rows say.
#pragma once

#include <algorithm>
#include <optional>

#include "jit/ir/graph.h"

namespace clause::ir {

// The largest count of a shift that is one instruction.
inline constexpr std::int64_t kMaxShift = 60;

// The machine's operation for when both operands are small.
inline std::optional<Arithmetic> integer_operation(const Builtin& builtin) {
  // In the order of Arithmetic.
  constexpr std::array kNames = {"+"_atom,    "-"_atom,   "*"_atom,    "div"_atom, "rem"_atom,
                                 "band"_atom, "bor"_atom, "bxor"_atom, "bsl"_atom, "bsr"_atom};
  const auto* found = std::ranges::find(kNames, builtin.name.function);
  if (builtin.name.module != "erlang"_atom || builtin.name.arity != 2 || found == kNames.end())
    return std::nullopt;
  return static_cast<Arithmetic>(found - kNames.begin());
}

// The same for + - * and /, when both are floats.
std::optional<Arithmetic> float_operation(const Builtin& builtin);

// A builtin that reads or replaces the values of keys that are immediate constants, which is how a
// map is used as a record.
struct MapAccess {
  Instr* map;
  Values keys;
  Values new_values;  // empty for a read
};

std::optional<MapAccess> map_access(const Instr& call);

}  // namespace clause::ir
