#include "jit/ir/operators.h"

namespace clause::ir {

std::optional<Arithmetic> float_operation(const Builtin& builtin) {
  if (builtin.name == Mfa{"erlang"_atom, "/"_atom, 2}) return Arithmetic::kDivide;
  const std::optional<Arithmetic> shared = integer_operation(builtin);
  return shared && *shared <= Arithmetic::kMultiply ? shared : std::nullopt;
}

std::optional<MapAccess> map_access(const Instr& call) {
  if (call.op != Op::kBuiltin) return std::nullopt;
  const Mfa& name = call.builtin->name;
  const Values& operands = call.operands;
  const auto is_internal = [&](Term function) {
    return name.module == kInternalModule && name.function == function;
  };
  const auto is_in_maps = [&](Term function) {
    return name.module == "maps"_atom && name.function == function;
  };

  MapAccess access{};
  if (is_internal("map_lookup"_atom)) {
    access = {operands[0], {operands[1]}};
  } else if (is_in_maps("get"_atom) || name == Mfa{"erlang"_atom, "map_get"_atom, 2}) {
    access = {operands[1], {operands[0]}};
  } else if (is_in_maps("put"_atom) || is_in_maps("update"_atom)) {
    access = {operands[2], {operands[0]}, {operands[1]}};
  } else if (is_internal("map_put"_atom) || is_internal("map_update"_atom)) {
    access.map = operands[0];
    for (std::size_t i = 1; i < operands.size(); i += 2) {
      access.keys.push_back(operands[i]);
      access.new_values.push_back(operands[i + 1]);
    }
  }
  const auto is_immediate = [](const Instr* key) {
    return key->is_constant() && key->constant.is_immediate();
  };
  return access.map != nullptr && std::ranges::all_of(access.keys, is_immediate) ? std::optional(access)
                                                                                 : std::nullopt;
}

}  // namespace clause::ir
