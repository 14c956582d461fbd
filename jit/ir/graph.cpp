#include "jit/ir/graph.h"

#include "rt/base/check.h"

namespace clause::ir {

bool Instr::is_removable() const {
  switch (role()) {
    case Role::kFloating:
    case Role::kPure:
    case Role::kAllocates:
    case Role::kReads:
    case Role::kDescribes: return true;
    // An overflow is no error, but a division by zero is.
    case Role::kGuards: return op == Op::kChecked && arithmetic() <= Arithmetic::kMultiply;
    case Role::kCalls: return !unwinds;
    default: return false;
  }
}

Header Instr::header() const {
  if (op == Op::kMakeTuple) return {Kind::kTuple, operands.size()};
  if (op == Op::kUpdateTuple) return {Kind::kTuple, static_cast<std::size_t>(number)};
  if (op == Op::kUpdateFlatMap) return {Kind::kFlatMap, static_cast<std::size_t>(number)};
  if (op == Op::kBoxFloat) return {Kind::kFloat, 1};
  const Header shape = Header::from_word(static_cast<Word>(number));
  return {shape.kind(), operands.size(), shape.aux()};
}

Word Instr::object_tag() const {
  if (op == Op::kMakeCons || op == Op::kExtendList) return tag::kCons;
  if (op == Op::kBoxFloat) return tag::kFloat;
  return op == Op::kMakeBoxed || op == Op::kUpdateFlatMap ? tag::kBoxed : tag::kTuple;
}

Block* Graph::new_block() {
  const auto id = static_cast<std::uint32_t>(block_storage_.size());
  return blocks.emplace_back(&block_storage_.emplace_back(Block{.id = id}));
}

Instr* Graph::add_parameter(Block* block) {
  return block->parameters.emplace_back(new_instr(Op::kParameter));
}

Instr* Graph::new_instr(Op op, std::span<Instr* const> operands, std::int64_t number) {
  const auto id = static_cast<std::uint32_t>(instrs_.size());
  Instr& instr = instrs_.emplace_back(op, id);
  instr.operands.assign(operands.begin(), operands.end());
  instr.number = number;
  return &instr;
}

Instr* Graph::constant(Term term) {
  Instr*& instr = constants_[term];
  if (instr == nullptr) {
    instr = new_instr(Op::kConstant);
    instr->constant = term;
  }
  return instr;
}

Instr* Graph::truth(bool holds) {
  Instr*& instr = truths_[holds ? 1 : 0];
  if (instr == nullptr) instr = new_instr(Op::kTruth, {}, holds ? 1 : 0);
  return instr;
}

Instr* Graph::function_address(Function& callee) {
  Instr*& instr = functions_[&callee];
  if (instr == nullptr) {
    instr = new_instr(Op::kFunction);
    instr->function = &callee;
  }
  return instr;
}

void Graph::apply_replacements() {
  for (Block* block : blocks) {
    for (Instr* instr : block->body) {
      for (Instr*& operand : instr->operands) operand = resolve(operand);
      if (instr->state != nullptr) instr->state = resolve(instr->state);
    }
    for (Edge& edge : block->edges) {
      for (Instr*& argument : edge.arguments) argument = resolve(argument);
    }
  }
}

const Builtin& internal_builtin(Term name, std::size_t arity) {
  const Builtin* builtin = find_builtin({kInternalModule, name, static_cast<std::uint32_t>(arity)});
  if (builtin == nullptr) builtin = find_builtin({kInternalModule, name, 0});
  check(builtin != nullptr, "an internal builtin is missing");
  return *builtin;
}

}  // namespace clause::ir
