// Appends instructions to a graph, a block at a time. Objects made only of constants become literals.
//
// After a terminator, instructions go to a new block that nothing reaches, so callers need not ask
// whether the code before them ended.
#pragma once

#include <initializer_list>

#include "jit/ir/graph.h"

namespace clause::ir {

// Operands, from a braced list or from any container of them.
class Operands : public std::span<Instr* const> {
 public:
  Operands() = default;
  // NOLINTBEGIN(*-explicit-*)
  Operands(std::initializer_list<Instr*> list) : span(list.begin(), list.size()) {}
  Operands(const Values& values) : span(as_span(values)) {}
  Operands(std::span<Instr* const> values) : span(values) {}
  // NOLINTEND(*-explicit-*)
};

// The literal that an object's operation would make of these constants, or null if one is not constant.
Instr* fold_object(Graph& graph, const Instr& object);

// The constant result of a pure operator on constants. Null if there is none, or if it would raise.
Instr* fold_operator(Graph& graph, const Builtin& builtin, Operands arguments);

class Builder {
 public:
  explicit Builder(Graph& graph) : graph_(graph), block_(graph.new_block()) {}

  Graph& graph() const { return graph_; }
  Block* block() { return block_ != nullptr ? block_ : block_ = graph_.new_block(); }
  void switch_to(Block* block) { block_ = block; }

  Instr* emit(Op op, Operands operands, std::int64_t number = 0);

  Instr* constant(Term term) { return graph_.constant(term); }
  Instr* small(std::int64_t value) { return graph_.small(value); }
  Instr* is(Type type, Instr* value) { return emit(Op::kIs, {value}, std::to_underlying(type)); }
  Instr* is_word(Instr* value, Term immediate);
  Instr* small_operation(Arithmetic operation, Instr* left, Instr* right);
  Instr* make_boxed(Kind kind, Operands fields, std::uint32_t aux = 0);
  Instr* make_list(Operands elements, Instr* tail);

  void jump(Block* target, Operands arguments = {});
  void branch(Instr* condition, Block* if_true, Block* if_false);
  // Goes on in a new block if the condition holds.
  void require(Instr* condition, Block* otherwise);
  // Goes on in a new block if it does not.
  void leave_if(Instr* condition, Block* target);
  void switch_on(Instr* value, std::span<const Edge> cases, Block* otherwise);

 private:
  Graph& graph_;
  Block* block_;
};

}  // namespace clause::ir
