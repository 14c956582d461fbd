// Escape analysis. simplify() has already turned reads of a new object into its fields, so an object
// that is not passed, returned or stored is needed only if a frame that holds it is saved.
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
  for (auto block = graph.blocks.rbegin(); block != graph.blocks.rend(); ++block) {
    for (auto instr = (*block)->body.rbegin(); instr != (*block)->body.rend(); ++instr) {
      if ((*instr)->is_virtual || !(*instr)->needs_real_operands()) continue;
      for (Instr* operand : (*instr)->operands) operand->is_virtual = false;
    }
  }
}

}  // namespace clause::passes
