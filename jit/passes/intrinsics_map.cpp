// A map that always has the same keys is read and updated like a record: its size and the places of
// the keys in question are guarded, and nothing is searched.
#include "jit/ir/operators.h"
#include "jit/passes/rewriter.h"

namespace clause::passes {

using namespace ir;

Instr* expand_map_access(Rewriter& rewriter, const Instr& call) {
  const std::optional<MapAccess> access = call.seen.map_keys.is_tuple() ? map_access(call) : std::nullopt;
  if (!access) return nullptr;
  const std::span<const Term> keys = call.seen.map_keys.as_tuple();
  boost::container::small_vector<std::int64_t, 4> positions;
  for (const Instr* key : access->keys) {
    positions.push_back(std::ranges::find(keys, key->constant) - keys.begin());
    if (positions.back() == std::ssize(keys)) return nullptr;
  }

  rewriter.guard_type(access->map, Type::kMap);
  rewriter.guard(rewriter.emit(Op::kIsFlatMapOfSize, {access->map}, std::ssize(keys)));
  Instr* const actual_keys = rewriter.emit(Op::kField, {access->map}, field::kFlatMapKeys);
  for (std::size_t i = 0; i < positions.size(); ++i) {
    rewriter.guard(rewriter.emit(
        Op::kSame, {rewriter.emit(Op::kElement, {actual_keys}, positions[i]), access->keys[i]}));
  }
  if (access->new_values.empty())
    return rewriter.emit(Op::kField, {access->map}, field::kFlatMapFirstValue + positions[0]);

  Values changes = {access->map};
  for (std::size_t i = 0; i < positions.size(); ++i) {
    changes.insert(changes.end(),
                   {rewriter.graph().small(field::kFlatMapFirstValue + positions[i]), access->new_values[i]});
  }
  return rewriter.emit(Op::kUpdateFlatMap, changes, field::kFlatMapFirstValue + std::ssize(keys));
}

}  // namespace clause::passes
