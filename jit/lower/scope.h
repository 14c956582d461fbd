// The variables that are bound at a place in a function, and their values.
#pragma once

#include <boost/unordered/unordered_flat_map.hpp>
#include <span>
#include <vector>

#include "jit/ir/graph.h"
#include "jit/syntax/ast.h"

namespace clause::lower {

struct Binding {
  ast::VariableId variable;
  ir::Instr* value;
};

class Scope {
 public:
  using Mark = std::size_t;

  // Null if it is unbound.
  ir::Instr* find(ast::VariableId variable) const {
    const auto found = values_.find(variable);
    return found == values_.end() ? nullptr : found->second;
  }

  // Hides any earlier binding.
  void bind(ast::VariableId variable, ir::Instr* value) {
    history_.push_back({variable, std::exchange(values_[variable], value)});
  }

  Mark mark() const { return history_.size(); }

  // The bindings made since `mark`.
  std::vector<Binding> bound_since(Mark mark) const {
    std::vector<Binding> bindings;
    for (const Binding& earlier : std::span(history_).subspan(mark)) {
      bindings.push_back({earlier.variable, find(earlier.variable)});
    }
    return bindings;
  }

  void restore(Mark mark) {
    for (; history_.size() > mark; history_.pop_back())
      values_[history_.back().variable] = history_.back().value;
  }

 private:
  boost::unordered_flat_map<ast::VariableId, ir::Instr*> values_;
  std::vector<Binding> history_;  // what each bind() replaced
};

}  // namespace clause::lower
