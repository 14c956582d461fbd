// One walk down the dominator tree, which rewrites each block with what is known on entering it.
#include <algorithm>

#include "jit/ir/control_flow.h"
#include "jit/passes/passes.h"
#include "jit/passes/rewriter.h"

namespace clause::passes {
namespace {

using namespace ir;

bool only_deoptimises(const Block& block) { return block.body.front()->op == Op::kDeoptimise; }

class Simplifier {
 public:
  explicit Simplifier(Graph& graph)
      : graph_(graph), rewriter_(graph), arrivals_(graph.block_limit()), children_(graph.block_limit()) {}

  void run() {
    const std::vector<Block*> dominators = find_immediate_dominators(graph_);
    std::vector<bool> is_passed(graph_.block_limit());
    for (Block* block : graph_.blocks) {
      if (block != graph_.entry()) children_[dominators[block->id]->id].push_back(block);
      is_passed[block->id] = true;
      for (const Edge& edge : block->edges) arrivals_[edge.target->id].is_loop |= is_passed[edge.target->id];
    }

    // Children are in reverse postorder, so a block comes after all that flow into it from above.
    struct Step {
      Block* block;
      std::size_t next_child;
      Rewriter::Mark mark;
    };
    std::vector<Step> path = {{graph_.entry(), 0, rewriter_.mark()}};
    arrivals_[graph_.entry()->id].is_loop = true;
    visit(*graph_.entry());
    while (!path.empty()) {
      Step& step = path.back();
      if (step.next_child == children_[step.block->id].size()) {
        rewriter_.restore(step.mark);
        path.pop_back();
        continue;
      }
      Block* const child = children_[step.block->id][step.next_child++];
      if (arrivals_[child->id].count == 0) continue;
      const bool comes_from_parent = arrivals_[child->id].from == step.block;
      path.push_back({child, 0, rewriter_.mark()});
      if (arrivals_[child->id].count == 1 && comes_from_parent) learn_from_edge(*child);
      visit(*child);
    }
  }

 private:
  // The edges into a block that can be taken, as far as they have been visited.
  struct Arrivals {
    std::size_t count = 0;
    const Block* from = nullptr;
    std::vector<Type> types;  // of the parameters
    bool is_loop = false;     // more arrive later, so nothing is known of the parameters
  };

  void learn_from_edge(const Block& block) {
    const Block& from = *arrivals_[block.id].from;
    const Instr& last = from.terminator();
    const Edge& edge = *std::ranges::find(from.edges, &block, &Edge::target);
    if (last.op == Op::kBranch) rewriter_.learn(last.operands[0], &edge == from.edges.data());
    if (last.op == Op::kSwitch && !edge.when.is_none()) rewriter_.learn_constant(last.operands[0], edge.when);
  }

  void visit(Block& block) {
    const Arrivals& arrivals = arrivals_[block.id];
    for (std::size_t i = 0; i < block.parameters.size(); ++i) {
      rewriter_.narrow(block.parameters[i], arrivals.is_loop ? Type::kAny : arrivals.types[i]);
    }
    const std::vector<Instr*> old = std::exchange(block.body, {});
    rewriter_.write_to(block.body);
    for (Instr* instr : std::span(old).first(old.size() - 1)) {
      if (Instr* value = rewriter_.place(instr); value != instr) instr->replacement = value;
    }
    if (end_at_failing_guard(block)) return;
    Instr& last = *old.back();
    for (Instr*& operand : last.operands) operand = rewriter_.current(operand);
    if (last.op == Op::kSwitch) simplify_switch(block, last);
    if (last.op == Op::kBranch) simplify_branch(block, last);
    block.body.push_back(&last);
    for (Edge& edge : block.edges) arrive(block, edge);
  }

  // What follows such a guard never runs, and may treat a value as what it is not.
  bool end_at_failing_guard(Block& block) {
    const auto guard = std::ranges::find_if(block.body, [this](const Instr* instr) {
      return instr->op == Op::kGuard && instr->operands[0] == graph_.truth(false);
    });
    if (guard == block.body.end()) return false;
    block.body.erase(guard, block.body.end());
    block.body.push_back(graph_.new_instr(Op::kDeoptimise));
    block.edges.clear();
    return true;
  }

  void arrive(const Block& from, Edge& edge) {
    Arrivals& arrivals = arrivals_[edge.target->id];
    ++arrivals.count;
    arrivals.from = &from;
    arrivals.types.resize(edge.arguments.size(), Type::kNothing);
    for (std::size_t i = 0; i < edge.arguments.size(); ++i) {
      arrivals.types[i] = arrivals.types[i] | rewriter_.type_of(rewriter_.current(edge.arguments[i]));
    }
  }

  static void become_jump(Block& block, Instr& last, std::size_t edge) {
    block.edges = {Edge{block.edges[edge].target}};
    last.op = Op::kJump;
    last.operands.clear();
  }

  void simplify_switch(Block& block, Instr& last) {
    Instr* const value = last.operands[0];
    const auto is_impossible = [&](const Edge& edge) {
      if (edge.when.is_none()) return false;
      return value->is_constant() ? edge.when != value->constant
                                  : !overlaps(rewriter_.type_of(value), type_of(edge.when));
    };
    block.edges.erase(std::remove_if(block.edges.begin(), block.edges.end(), is_impossible),
                      block.edges.end());
    if (block.edges.size() == 3 && rewriter_.type_of(value) == Type::kBoolean) block.edges.pop_back();

    if (block.edges.size() == 1) {
      become_jump(block, last, 0);
    } else if (block.edges.size() == 2) {
      last.op = Op::kBranch;
      last.operands = {rewriter_.emit(Op::kSame, {value, graph_.constant(block.edges[0].when)})};
      for (Edge& edge : block.edges) edge.when = Term::none();
    }
  }

  void simplify_branch(Block& block, Instr& last) {
    if (last.operands[0]->op == Op::kNot) {
      last.operands[0] = last.operands[0]->operands[0];
      std::swap(block.edges[0], block.edges[1]);
    }
    Instr* const condition = rewriter_.current(last.operands[0]);
    if (condition->is_known() || block.edges[0].target == block.edges[1].target) {
      become_jump(block, last, condition == graph_.truth(false) ? 1 : 0);
    } else if (only_deoptimises(*block.edges[1].target)) {
      rewriter_.guard(condition);
      become_jump(block, last, 0);
    } else if (only_deoptimises(*block.edges[0].target)) {
      rewriter_.guard(rewriter_.emit(Op::kNot, {condition}));
      become_jump(block, last, 1);
    }
  }

  Graph& graph_;
  Rewriter rewriter_;
  std::vector<Arrivals> arrivals_;
  std::vector<std::vector<Block*>> children_;
};

}  // namespace

void simplify(Graph& graph) {
  Simplifier(graph).run();
  tidy(graph);
  remove_dead_code(graph);
  tidy(graph);
}

}  // namespace clause::passes
