// An object that only rarer blocks need is made in those blocks. Nothing can tell a copy from the original.
#include <algorithm>

#include "jit/ir/control_flow.h"
#include "jit/passes/passes.h"

namespace clause::passes {
namespace {

using namespace ir;

// The blocks that need a value as a real object, by value id.
using Users = std::vector<boost::container::small_vector<Block*, 2>>;

void note_user(Users& users, const Instr& value, Block& block) {
  auto& blocks = users[value.id];
  if (value.can_be_virtual() && std::ranges::find(blocks, &block) == blocks.end()) blocks.push_back(&block);
}

void copy_into(Graph& graph, Instr& object, Block& block) {
  Instr* const copy = graph.new_instr(object.op, as_span(object.operands), object.number);
  const auto first_use = std::find_if(block.body.begin(), block.body.end() - 1, [&](const Instr* instr) {
    return instr->needs_real_operands() &&
           std::ranges::find(instr->operands, &object) != instr->operands.end();
  });
  for (Instr* instr : std::span(first_use, block.body.end()))
    std::ranges::replace(instr->operands, &object, copy);
  for (Edge& edge : block.edges) std::ranges::replace(edge.arguments, &object, copy);
  block.body.insert(first_use, copy);
}

}  // namespace

void sink_objects(Graph& graph) {
  constexpr float kWorthwhileShare = 0.9F;
  Users users(graph.instr_limit());
  for (Block* block : graph.blocks) {
    for (const Edge& edge : block->edges) {
      for (const Instr* argument : edge.arguments) note_user(users, *argument, *block);
    }
  }
  // From the end, so that an object has moved before its fields are considered.
  for (auto at = graph.blocks.rbegin(); at != graph.blocks.rend(); ++at) {
    Block& block = **at;
    for (auto position = block.body.rbegin(); position != block.body.rend(); ++position) {
      Instr& instr = **position;
      if (!instr.needs_real_operands()) continue;
      boost::container::small_vector<Block*, 2> places = {&block};
      if (instr.can_be_virtual()) {
        const auto& needing = users[instr.id];
        float frequency = 0;
        for (const Block* user : needing) frequency += user->frequency;
        if (std::ranges::find(needing, &block) == needing.end() &&
            frequency <= kWorthwhileShare * block.frequency) {
          places = needing;
          for (Block* user : places) copy_into(graph, instr, *user);
        }
      }
      for (Block* place : places) {
        for (const Instr* operand : instr.operands) note_user(users, *operand, *place);
      }
    }
  }
  remove_dead_code(graph);
}

}  // namespace clause::passes
