// Self-recursion as a loop. For [H | self(T)], the cell is made before the next turn with its tail
// left open, and whatever the function returns in the end fills the last tail.
#include <algorithm>

#include "jit/ir/control_flow.h"
#include "jit/passes/passes.h"

namespace clause::passes {
namespace {

using namespace ir;

bool calls_self(const Graph& graph, const Instr& call) {
  return call.operands[0]->op == Op::kFunction && call.operands[0]->function == graph.function;
}

// Rewrites `r = call self…; return [h… | r]` as `extend_list h…; tail_call self…`.
void open_list(Graph& graph, Block& block) {
  if (block.terminator().op != Op::kReturn) return;
  Values heads;
  Instr* call = block.terminator().operands[0];
  for (; call->op == Op::kMakeCons; call = call->operands[1]) heads.push_back(call->operands[0]);
  if (heads.empty() || call->op != Op::kCall || !calls_self(graph, *call)) return;
  if (call->state->state != nullptr || call->state->point->handler != nullptr) return;

  const auto position = std::ranges::find(block.body, call);
  if (position == block.body.end()) return;
  const std::span<Instr* const> after(position, block.body.end() - 1);
  const bool only_builds = std::ranges::all_of(after.subspan(1), [](const Instr* instr) {
    return instr->op == Op::kMakeCons || instr->yields() == Representation::kState;
  });
  if (!only_builds || std::ranges::find_first_of(heads, after) != heads.end()) return;

  block.body.erase(position, block.body.end());
  for (Instr* head : heads) {
    block.body.emplace_back(graph.new_instr(Op::kExtendList, {&head, 1}))->point = call->state->point;
  }
  block.body.push_back(graph.new_instr(Op::kTailCall, as_span(call->operands)));
}

// The block that starts with `enter`. The entry cannot be jumped to, so it gets a new one before it.
Block* loop_header(Graph& graph) {
  Block* const entry = graph.entry();
  if (entry->body.front()->op != Op::kEnter) return entry->edges[0].target;
  Block* const before = graph.new_block();
  for (std::size_t i = 0; i < entry->parameters.size(); ++i) graph.add_parameter(before);
  before->body.push_back(graph.new_instr(Op::kJump));
  before->edges.push_back({entry, before->parameters});
  std::swap(graph.blocks.front(), graph.blocks.back());
  return entry;
}

}  // namespace

void open_lists(Graph& graph) {
  if (graph.resumes != nullptr) return;
  for (Block* block : graph.blocks) open_list(graph, *block);
}

void form_loops(Graph& graph) {
  if (graph.resumes != nullptr) return;
  for (Block* block : std::vector(graph.blocks)) {
    const Instr& last = block->terminator();
    if (last.op != Op::kTailCall || !calls_self(graph, last)) continue;
    Block* const header = loop_header(graph);
    block->edges.push_back({header, Values(last.operands.begin() + 1,
                                           last.operands.begin() + 1 + std::ssize(header->parameters))});
    block->body.back() = graph.new_instr(Op::kJump);
  }
  tidy(graph);
}

}  // namespace clause::passes
