// What simplify() knows at one place in a graph, and the making of new instructions there.
//
// Knowledge comes from the instructions that made a value, and from the branches and guards that
// dominate the place. It is undone on the way back up the dominator tree.
#pragma once

#include <boost/unordered/unordered_flat_set.hpp>

#include "jit/ir/builder.h"

namespace clause::passes {

class Rewriter {
 public:
  struct Mark {
    std::size_t facts;
    std::size_t values;
  };

  explicit Rewriter(ir::Graph& graph) : graph_(graph) {}

  ir::Graph& graph() const { return graph_; }
  void write_to(std::vector<ir::Instr*>& body) { body_ = &body; }

  // The value that stands for `instr`: a simpler one, an equal earlier one, or itself, appended.
  ir::Instr* place(ir::Instr* instr);
  ir::Instr* emit(ir::Op op, ir::Operands operands, std::int64_t number = 0) {
    return place(graph_.new_instr(op, operands, number));
  }
  ir::Instr* emit(ir::Op op, ir::Arithmetic operation, ir::Operands operands) {
    return emit(op, operands, std::to_underlying(operation));
  }
  void guard(ir::Instr* condition) { emit(ir::Op::kGuard, {condition}); }
  void guard_type(ir::Instr* value, Type type) {
    guard(emit(ir::Op::kIs, {value}, std::to_underlying(type)));
  }
  // Calls a pure builtin, and deoptimises if it fails.
  ir::Instr* attempt(const Builtin& builtin, ir::Operands arguments);

  // The value itself, or the constant that it is known to be here.
  ir::Instr* current(ir::Instr* value) const;
  Type type_of(const ir::Instr* value) const;

  void learn(ir::Instr* condition, bool holds);
  void learn_constant(const ir::Instr* value, Term constant);
  void narrow(const ir::Instr* value, Type type);

  Mark mark() const { return {fact_history_.size(), value_history_.size()}; }
  void restore(Mark mark);

 private:
  struct Fact {
    Type type = Type::kAny | Type::kNone;
    ir::Instr* constant = nullptr;
  };
  struct SameOperation {
    std::size_t operator()(const ir::Instr* instr) const;
    bool operator()(const ir::Instr* left, const ir::Instr* right) const;
  };

  Fact& change(const ir::Instr* value);

  ir::Graph& graph_;
  std::vector<ir::Instr*>* body_ = nullptr;
  std::vector<Fact> facts_;
  std::vector<std::pair<std::uint32_t, Fact>> fact_history_;
  boost::unordered_flat_set<ir::Instr*, SameOperation, SameOperation> available_;
  std::vector<ir::Instr*> value_history_;
};

// fold.cpp: a simpler value for an instruction other than a builtin, or null.
ir::Instr* fold(Rewriter& rewriter, ir::Instr& instr);

// intrinsics.cpp: the same for a builtin, by what is known or was seen of its arguments.
ir::Instr* expand_builtin(Rewriter& rewriter, ir::Instr& call);

// intrinsics_map.cpp and intrinsics_bits.cpp: the parts of that for two families. They add guards.
ir::Instr* expand_map_access(Rewriter& rewriter, const ir::Instr& call);
ir::Instr* expand_bits_build(Rewriter& rewriter, const ir::Instr& call);

}  // namespace clause::passes
