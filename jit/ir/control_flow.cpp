#include "jit/ir/control_flow.h"

#include <algorithm>
#include <ranges>

namespace clause::ir {
namespace {

using IncomingEdges = std::vector<boost::container::small_vector<Edge*, 2>>;

IncomingEdges find_incoming_edges(const Graph& graph) {
  IncomingEdges incoming(graph.block_limit());
  for (Block* block : graph.blocks) {
    for (Edge& edge : block->edges) incoming[edge.target->id].push_back(&edge);
  }
  return incoming;
}

template <typename IsDropped>
void drop_parameters(Block& block, const IncomingEdges& incoming, IsDropped is_dropped) {
  std::size_t kept = 0;
  for (std::size_t i = 0; i < block.parameters.size(); ++i) {
    if (is_dropped(i)) continue;
    block.parameters[kept] = block.parameters[i];
    for (Edge* edge : incoming[block.id]) edge->arguments[kept] = edge->arguments[i];
    ++kept;
  }
  block.parameters.resize(kept);
  for (Edge* edge : incoming[block.id]) edge->arguments.resize(kept);
}

void drop_single_valued_parameters(Graph& graph, const IncomingEdges& incoming) {
  for (Block* block : std::span(graph.blocks).subspan(1)) {
    drop_parameters(*block, incoming, [&](std::size_t index) {
      Instr* const parameter = block->parameters[index];
      Instr* only = nullptr;
      for (const Edge* edge : incoming[block->id]) {
        Instr* const argument = resolve(edge->arguments[index]);
        if (argument == parameter || argument == only) continue;
        if (only != nullptr) return false;
        only = argument;
      }
      parameter->replacement = only;
      return true;
    });
  }
}

bool is_forwarder(const Block& block) {
  return block.body.size() == 1 && block.terminator().op == Op::kJump && block.parameters.empty() &&
         block.edges[0].arguments.empty();
}

void join_straight_lines(Graph& graph, const IncomingEdges& incoming) {
  for (Block* block : graph.blocks) {
    while (!block->body.empty() && block->terminator().op == Op::kJump &&
           incoming[block->edges[0].target->id].size() == 1) {
      Block& next = *block->edges[0].target;
      block->body.pop_back();
      block->body.insert(block->body.end(), next.body.begin(), next.body.end());
      block->edges = std::move(next.edges);
      next.body.clear();
    }
  }
  std::erase_if(graph.blocks, [](const Block* block) { return block->body.empty(); });
}

}  // namespace

std::vector<Block*> reverse_postorder(Block* start, std::size_t block_limit) {
  struct Step {
    Block* block;
    bool is_leaving;
  };
  std::vector<Block*> order;
  std::vector<bool> seen(block_limit);
  std::vector<Step> steps = {{start, false}};
  while (!steps.empty()) {
    const Step step = steps.back();
    steps.pop_back();
    if (step.is_leaving) {
      order.push_back(step.block);
    } else if (!seen[step.block->id]) {
      seen[step.block->id] = true;
      steps.push_back({step.block, true});
      step.block->for_each_successor([&](Block* next) { steps.push_back({next, false}); });
    }
  }
  std::ranges::reverse(order);
  return order;
}

void tidy(Graph& graph) {
  graph.blocks = reverse_postorder(graph.entry(), graph.block_limit());
  // Last first, so that a chain of forwarders is passed in one step.
  for (Block* block : std::views::reverse(graph.blocks)) {
    for (Edge& edge : block->edges) {
      if (is_forwarder(*edge.target)) edge.target = edge.target->edges[0].target;
    }
  }
  graph.blocks = reverse_postorder(graph.entry(), graph.block_limit());
  const IncomingEdges incoming = find_incoming_edges(graph);
  drop_single_valued_parameters(graph, incoming);
  join_straight_lines(graph, incoming);
  graph.apply_replacements();
}

void remove_dead_code(Graph& graph) {
  const IncomingEdges incoming = find_incoming_edges(graph);
  struct Position {
    const Block* block = nullptr;
    std::size_t index = 0;
  };
  std::vector<Position> parameters(graph.instr_limit());
  std::vector<bool> is_needed(graph.instr_limit());
  std::vector<const Instr*> pending;
  const auto need = [&](const Instr* value) {
    if (value == nullptr || is_needed[value->id]) return;
    is_needed[value->id] = true;
    pending.push_back(value);
  };

  for (const Block* block : graph.blocks) {
    for (std::size_t i = 0; i < block->parameters.size(); ++i)
      parameters[block->parameters[i]->id] = {block, i};
    for (const Instr* instr : block->body) {
      if (!instr->is_removable()) need(instr);
    }
  }
  while (!pending.empty()) {
    const Instr* const value = pending.back();
    pending.pop_back();
    std::ranges::for_each(value->operands, need);
    need(value->state);
    if (const Position at = parameters[value->id]; at.block != nullptr) {
      for (const Edge* edge : incoming[at.block->id]) need(edge->arguments[at.index]);
    }
  }

  for (Block* block : graph.blocks) {
    std::erase_if(block->body, [&](const Instr* instr) { return !is_needed[instr->id]; });
    if (block == graph.entry()) continue;
    drop_parameters(*block, incoming,
                    [&](std::size_t index) { return !is_needed[block->parameters[index]->id]; });
  }
}

Predecessors find_predecessors(const Graph& graph) {
  Predecessors predecessors(graph.block_limit());
  for (Block* block : graph.blocks) {
    block->for_each_successor([&](const Block* next) {
      auto& list = predecessors[next->id];
      if (list.empty() || list.back() != block) list.push_back(block);
    });
  }
  return predecessors;
}

// Every loop has one header, which dominates it. So one pass that ignores back edges is enough.
std::vector<Block*> find_immediate_dominators(const Graph& graph) {
  const Predecessors predecessors = find_predecessors(graph);
  std::vector<Block*> dominators(graph.block_limit());
  std::vector<std::size_t> ranks(graph.block_limit());  // from 1, once visited
  std::size_t rank = 0;
  for (const Block* block : graph.blocks) {
    Block* common = nullptr;
    // From the last on, each step climbs only a little further up a long chain of tests.
    for (Block* other : std::views::reverse(predecessors[block->id])) {
      if (ranks[other->id] == 0) continue;
      if (common == nullptr) common = other;
      while (common != other) {
        Block*& later = ranks[common->id] > ranks[other->id] ? common : other;
        later = dominators[later->id];
      }
    }
    dominators[block->id] = common;
    ranks[block->id] = ++rank;
  }
  return dominators;
}

}  // namespace clause::ir
