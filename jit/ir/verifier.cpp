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
  if (instr.op == Op::kFrame) return count == instr.point->frame_size;
  if (instr.op == Op::kCall || instr.op == Op::kTailCall) return count != 0;
  return info(instr.op).operand_count == OpInfo::kAny || std::cmp_equal(count, info(instr.op).operand_count);
}

class Verifier {
 public:
  explicit Verifier(const Graph& graph) : graph_(graph), is_available_(graph.instr_limit()) {}

  std::optional<std::string> run() {
    for (const Block* block : graph_.blocks) {
      if (block->body.empty() || block->terminator().role() != Role::kTerminates) return "a block has no terminator";
    }
    const std::vector<Block*> dominators = find_immediate_dominators(graph_);
    std::vector<std::vector<const Block*>> children(graph_.block_limit());
    for (const Block* block : std::span(graph_.blocks).subspan(1)) {
      if (dominators[block->id] == nullptr) return "a block is unreachable or out of order";
      children[dominators[block->id]->id].push_back(block);
    }
    std::vector<std::pair<const Block*, bool>> steps = {{graph_.entry(), true}};
    while (!steps.empty()) {
      const auto [block, is_entering] = steps.back();
      steps.pop_back();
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
    expect(!value.is_virtual || user.is_virtual || user.yields() == Representation::kState, user,
           "a virtual object is used as a real one");
  }

  void check_block(const Block& block) {
    for (const Instr* parameter : block.parameters) is_available_[parameter->id] = true;
    for (const Instr* instr : block.body) {
      expect(instr->role() != Role::kFloating, *instr, "belongs in no block");
      expect(instr->role() != Role::kTerminates || instr == block.body.back(), *instr, "is not last in its block");
      expect(has_right_operand_count(*instr), *instr, "has the wrong number of operands");
      for (std::size_t i = 0; i < instr->operands.size(); ++i) {
        check_use(*instr, *instr->operands[i], operand_representation(instr->op, i));
      }
      if (instr->state != nullptr) check_use(*instr, *instr->state, Representation::kState);
      expect(!instr->has_side_effect() || instr->unwinds, *instr, "has a side effect but no line");
      expect(instr->handler == nullptr || instr->handler->body.front()->op == Op::kResume, *instr,
             "its handler does not start with resume");
      is_available_[instr->id] = true;
    }
    const Instr& last = block.terminator();
    expect(has_right_edge_count(block), last, "has the wrong number of edges");
    for (const Edge& edge : block.edges) {
      expect(edge.target != graph_.entry(), last, "goes to the entry");
      expect(edge.arguments.size() == edge.target->parameters.size(), last, "passes the wrong number of arguments");
      expect(edge.arguments.empty() || last.op == Op::kJump, last, "only a jump may pass arguments");
      for (const Instr* argument : edge.arguments) check_use(last, *argument, Representation::kTerm);
    }
  }

  const Graph& graph_;
  std::vector<bool> is_available_;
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
