#include "jit/ir/verifier.h"

#include <fmt/format.h>

#include "jit/ir/control_flow.h"
#include "jit/ir/printer.h"
#include "rt/base/check.h"

namespace clause::ir {
namespace {

Representation operand_representation(Op op, std::size_t index) {
  switch (op) {
    case Op::kNot:
    case Op::kToBoolean:
    case Op::kGuard:
    case Op::kBranch: return Representation::kCondition;
    case Op::kSelect: return index == 0 ? Representation::kCondition : Representation::kTerm;
    case Op::kRealLess:
    case Op::kIsFinite:
    case Op::kBoxFloat:
    case Op::kRealToWord:
    case Op::kReal: return Representation::kReal;
    default: return Representation::kTerm;
  }
}

bool has_right_edge_count(const Block& block) {
  switch (block.terminator().op) {
    case Op::kJump: return block.edges.size() == 1;
    case Op::kBranch: return block.edges.size() == 2;
    case Op::kSwitch: return !block.edges.empty() && block.edges.back().when.is_none();
    default: return block.edges.empty();
  }
}

bool has_right_operand_count(const Instr& instr) {
  const std::size_t count = instr.operands.size();
  if (instr.op == Op::kBuiltin) return instr.builtin->is_variadic || count == instr.builtin->name.arity;
  if (instr.op == Op::kCheckpoint) return count <= 1;
  if (instr.op == Op::kReal) return count == (instr.arithmetic() >= Arithmetic::kNegate ? 1 : 2);
  if (instr.is_update()) return count % 2 == 1;
  if (instr.op == Op::kFrame) return count == instr.point->frame_size;
  if (instr.op == Op::kCall || instr.op == Op::kTailCall) return count != 0;
  return info(instr.op).operand_count == OpInfo::kAny || std::cmp_equal(count, info(instr.op).operand_count);
}

// Whether each block but the entry has a predecessor before it.
bool is_in_order(const Graph& graph) {
  std::vector<bool> is_reached(graph.block_limit());
  is_reached[graph.entry()->id] = true;
  for (const Block* block : graph.blocks) {
    if (!is_reached[block->id]) return false;
    block->for_each_successor([&](const Block* next) { is_reached[next->id] = true; });
  }
  return true;
}

class Verifier {
 public:
  explicit Verifier(const Graph& graph)
      : graph_(graph),
        is_available_(graph.instr_limit()),
        dominates_(graph.block_limit()),
        ranks_(graph.block_limit()) {}

  std::optional<std::string> run() {
    for (const Block* block : graph_.blocks) {
      if (block->body.empty() || block->terminator().role() != Role::kTerminates)
        return "a block has no terminator";
    }
    if (!is_in_order(graph_)) return "a block is unreachable or out of order";
    const std::vector<Block*> dominators = find_immediate_dominators(graph_);
    std::vector<std::vector<const Block*>> children(graph_.block_limit());
    for (const Block* block : std::span(graph_.blocks).subspan(1))
      children[dominators[block->id]->id].push_back(block);
    for (std::size_t rank = 0; const Block* block : graph_.blocks) ranks_[block->id] = rank++;

    std::vector<std::pair<const Block*, bool>> steps = {{graph_.entry(), true}};
    while (!steps.empty()) {
      const auto [block, is_entering] = steps.back();
      steps.pop_back();
      dominates_[block->id] = is_entering;
      if (!is_entering) {
        for (const Instr* parameter : block->parameters) is_available_[parameter->id] = false;
        for (const Instr* instr : block->body) is_available_[instr->id] = false;
        continue;
      }
      check_block(*block);
      steps.emplace_back(block, false);
      for (const Block* child : children[block->id]) steps.emplace_back(child, true);
    }
    return fault_;
  }

 private:
  void expect(bool holds, const Instr& instr, std::string_view otherwise) {
    if (!holds && !fault_) fault_ = fmt::format("{}: {}", info(instr.op).text, otherwise);
  }

  void check_use(const Instr& user, const Instr& value, Representation wanted) {
    expect(value.is_known() || is_available_[value.id], user, "an operand does not dominate its use");
    expect(value.yields() == wanted, user, "an operand has the wrong representation");
    expect(!value.is_virtual || user.is_virtual || !user.needs_real_operands(), user,
           "a virtual object is used as a real one");
  }

  void check_block(const Block& block) {
    for (const Instr* parameter : block.parameters) is_available_[parameter->id] = true;
    for (const Instr* instr : block.body) {
      expect(instr->role() != Role::kFloating, *instr, "belongs in no block");
      expect(instr->role() != Role::kTerminates || instr == block.body.back(), *instr,
             "is not last in its block");
      expect(has_right_operand_count(*instr), *instr, "has the wrong number of operands");
      for (std::size_t i = 0; i < instr->operands.size(); ++i) {
        check_use(*instr, *instr->operands[i], operand_representation(instr->op, i));
      }
      if (instr->state != nullptr) check_use(*instr, *instr->state, Representation::kState);
      expect(instr->op != Op::kCheckpoint || instr->state != nullptr, *instr, "has no frame");
      expect(!instr->has_side_effect() || instr->unwinds, *instr, "has a side effect but no line");
      expect(instr->handler == nullptr || instr->handler->body.front()->op == Op::kResume, *instr,
             "its handler does not start with resume");
      is_available_[instr->id] = true;
    }
    const Instr& last = block.terminator();
    expect(has_right_edge_count(block), last, "has the wrong number of edges");
    block.for_each_successor([&](const Block* next) {
      expect(next != graph_.entry(), last, "goes to the entry");
      expect(ranks_[next->id] > ranks_[block.id] || dominates_[next->id], last,
             "goes back to a block that does not dominate it");
    });
    for (const Edge& edge : block.edges) {
      expect(edge.arguments.size() == edge.target->parameters.size(), last,
             "passes the wrong number of arguments");
      expect(edge.arguments.empty() || last.op == Op::kJump, last, "only a jump may pass arguments");
      for (const Instr* argument : edge.arguments) check_use(last, *argument, Representation::kTerm);
    }
  }

  const Graph& graph_;
  // Of the block that is being checked, by instruction id and by block id.
  std::vector<bool> is_available_;
  std::vector<bool> dominates_;
  std::vector<std::size_t> ranks_;  // by block id: its place in the graph's order
  std::optional<std::string> fault_;
};

}  // namespace

std::optional<std::string> verify(const Graph& graph) { return Verifier(graph).run(); }

void require_valid(const Graph& graph, std::string_view stage) {
  if (const std::optional<std::string> fault = verify(graph)) {
    internal_error(fmt::format("after {}: {}\n{}", stage, *fault, print(graph)));
  }
}

}  // namespace clause::ir
