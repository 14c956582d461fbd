// The shape of a graph: the order of its blocks, dominators, and what is dead.
#pragma once

#include <vector>

#include "jit/ir/graph.h"

namespace clause::ir {

// Drops unreachable blocks and parameters that can have only one value, joins straight lines of
// blocks, and leaves the rest in reverse postorder. Applies replacements.
void tidy(Graph& graph);

// Drops the instructions and block parameters that nothing needs.
void remove_dead_code(Graph& graph);

// By block id, with handlers counted as successors.
using Predecessors = std::vector<boost::container::small_vector<Block*, 2>>;
Predecessors find_predecessors(const Graph& graph);

// By block id; null for the entry. The blocks must be in reverse postorder.
std::vector<Block*> find_immediate_dominators(const Graph& graph);

// The blocks that `start` reaches, in reverse postorder.
std::vector<Block*> reverse_postorder(Block* start, std::size_t block_limit);

}  // namespace clause::ir
