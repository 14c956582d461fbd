// Generated code often holds a table as thousands of clauses. As data it needs no compiling.
#include "jit/lower/lowering.h"
#include "rt/heap/literals.h"
#include "rt/term/map.h"

namespace clause::lower {
namespace {

constexpr std::size_t kMinTableSize = 64;

bool returns_constant(const ir::Edge& edge) {
  const Instr& first = *edge.target->body.front();
  return !edge.when.is_none() && first.op == Op::kReturn && first.operands[0]->is_constant();
}

void tabulate(ir::Graph& graph, Block& block) {
  std::vector<MapEntry> entries;
  std::vector<ir::Edge> others;
  for (const ir::Edge& edge : block.edges) {
    if (returns_constant(edge)) {
      entries.push_back({edge.when, edge.target->body.front()->operands[0]->constant});
    } else {
      others.push_back(edge);
    }
  }
  Heap heap;
  Instr* const table = graph.constant(make_literal(map_from_entries(heap, entries)));
  Instr* const key = block.terminator().operands[0];
  block.body.pop_back();
  block.edges.clear();

  ir::Builder builder(graph);
  Block* const missing = builder.block();
  builder.switch_on(key, std::span(others).first(others.size() - 1), others.back().target);
  builder.switch_to(&block);
  Instr* const found = builder.emit(Op::kBuiltin, {table, key});
  found->builtin = &ir::internal_builtin("map_lookup"_atom, 2);
  builder.leave_if(builder.is_word(found, Term::none()), missing);
  builder.emit(Op::kReturn, {found});
}

}  // namespace

void tabulate_switches(ir::Graph& graph) {
  for (Block* block : std::vector(graph.blocks)) {
    if (std::cmp_greater_equal(std::ranges::count_if(block->edges, returns_constant), kMinTableSize)) {
      tabulate(graph, *block);
    }
  }
}

}  // namespace clause::lower
