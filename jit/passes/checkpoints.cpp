// Where guards return to. The fewer checkpoints there are, the fewer exits the machine code has, and
// the fewer values it keeps only for them.
#include <algorithm>
#include <ranges>

#include "jit/ir/control_flow.h"
#include "jit/passes/passes.h"
#include "rt/base/check.h"

namespace clause::passes {

using namespace ir;

namespace {

// The runtime takes every float to be finite.
bool shows_terms_to_runtime(const Instr& instr) {
  return instr.role() == Role::kCalls || instr.op == Op::kLess || instr.op == Op::kEqual ||
         instr.op == Op::kLooselyEqual;
}

}  // namespace

void assign_checkpoints(Graph& graph) {
  const Predecessors predecessors = find_predecessors(graph);
  // At each block's end: the checkpoint from which all since can be repeated, if there is one.
  std::vector<Instr*> usable(graph.block_limit());
  for (Block* block : graph.blocks) {
    const auto& from = predecessors[block->id];
    Instr* current = from.empty() ? nullptr : usable[from[0]->id];
    if (std::ranges::any_of(from, [&](const Block* other) { return usable[other->id] != current; }))
      current = nullptr;

    for (Instr* instr : block->body) {
      if (instr->has_side_effect() || instr->op == Op::kExtendList) current = nullptr;
      if (instr->op == Op::kCheckpoint && current == nullptr) current = instr;
      if (instr->role() == Role::kGuards || instr->op == Op::kDeoptimise) {
        check(current != nullptr, "a guard has no checkpoint");
        instr->state = current;
      }
    }
    usable[block->id] = current;
  }
  std::vector<bool> is_used(graph.instr_limit());
  for (const Block* block : graph.blocks) {
    for (const Instr* instr : block->body) {
      if (instr->state != nullptr) is_used[instr->state->id] = true;
    }
  }
  for (Block* block : graph.blocks) {
    std::erase_if(block->body,
                  [&](const Instr* instr) { return instr->op == Op::kCheckpoint && !is_used[instr->id]; });
  }
  remove_dead_code(graph);
}

// An infinity or a NaN goes through every operation on reals, except as a divisor.
void merge_finite_checks(Graph& graph) {
  for (Block* block : graph.blocks) {
    std::vector<const Instr*> covered;  // by a later guard with `checkpoint`
    const Instr* checkpoint = nullptr;
    for (Instr*& place : std::views::reverse(block->body)) {
      const Instr& instr = *place;
      const auto is_covered = [&](const Instr* real) {
        return std::ranges::find(covered, real) != covered.end();
      };
      if (shows_terms_to_runtime(instr) || (instr.op == Op::kGuard && instr.state != checkpoint))
        covered.clear();
      if (instr.op != Op::kGuard || instr.operands[0]->op != Op::kIsFinite) continue;

      checkpoint = instr.state;
      const Instr* const real = instr.operands[0]->operands[0];
      if (is_covered(real)) place = nullptr;
      if (real->op != Op::kReal) continue;
      covered.push_back(real->operands[0]);
      if (real->arithmetic() != Arithmetic::kDivide) covered.push_back(real->operands.back());
    }
    std::erase(block->body, nullptr);
  }
  remove_dead_code(graph);
}

}  // namespace clause::passes
