// Escape analysis. simplify() has already turned reads of a new object into its fields, so an object
// that is not passed, returned or stored is needed only if a frame that holds it is saved.
#include <ranges>

#include "jit/passes/passes.h"

namespace clause::passes {

using namespace ir;

void virtualise_objects(Graph& graph) {
  for (const Block* block : graph.blocks) {
    for (Instr* instr : block->body) instr->is_virtual = instr->can_be_virtual();
  }
  // From the end, so that an object is settled before its fields are. Only edges go backward.
  for (const Block* block : graph.blocks) {
    for (const Edge& edge : block->edges) {
      for (Instr* argument : edge.arguments) argument->is_virtual = false;
    }
  }
  for (const Block* block : std::views::reverse(graph.blocks)) {
    for (const Instr* instr : std::views::reverse(block->body)) {
      if (instr->is_virtual || !instr->needs_real_operands()) continue;
      for (Instr* operand : instr->operands) operand->is_virtual = false;
    }
  }
}

}  // namespace clause::passes
