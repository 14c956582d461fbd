// The variables that are bound at a place in a function, and their values.
#pragma once

#include <algorithm>
#include <boost/unordered/unordered_flat_map.hpp>
#include <utility>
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

  // Spans the parts of one expression, such as a tuple's elements. What an earlier part binds, a
  // later one's patterns must agree with, but its funs and comprehensions do not see.
  class Siblings {
   public:
    explicit Siblings(Scope& scope) : scope_(scope) {
      scope.siblings_.push_back({scope.mark(), scope.mark()});
    }
    Siblings(const Siblings&) = delete;
    Siblings& operator=(const Siblings&) = delete;
    ~Siblings() { scope_.siblings_.pop_back(); }

    void end_part() { scope_.siblings_.back().end = scope_.mark(); }

   private:
    Scope& scope_;
  };

  // Null if it is unbound.
  ir::Instr* find(ast::VariableId variable) const {
    const auto found = entries_.find(variable);
    return found == entries_.end() ? nullptr : found->second.value;
  }

  // Whether it is bound, and not merely by an earlier sibling.
  bool can_capture(ast::VariableId variable) const {
    if (find(variable) == nullptr) return false;
    const Mark bound_at = entries_.at(variable).bound_at;
    const auto span = std::ranges::upper_bound(siblings_, bound_at, {}, &Span::end);
    return span == siblings_.end() || bound_at < span->begin;
  }

  // Hides any earlier binding.
  void bind(ast::VariableId variable, ir::Instr* value) {
    history_.emplace_back(variable, std::exchange(entries_[variable], {value, mark()}));
  }

  Mark mark() const { return history_.size(); }

  // The bindings made since `mark`, each variable once.
  std::vector<Binding> bound_since(Mark mark) const {
    std::vector<Binding> bindings;
    for (; mark < history_.size(); ++mark) {
      const ast::VariableId variable = history_[mark].first;
      if (const Entry& entry = entries_.at(variable); entry.bound_at == mark) {
        bindings.push_back({variable, entry.value});
      }
    }
    return bindings;
  }

  void restore(Mark mark) {
    for (; history_.size() > mark; history_.pop_back())
      entries_[history_.back().first] = history_.back().second;
  }

 private:
  struct Entry {
    ir::Instr* value = nullptr;
    Mark bound_at = 0;
  };
  struct Span {
    Mark begin;
    Mark end;
  };

  boost::unordered_flat_map<ast::VariableId, Entry> entries_;
  std::vector<std::pair<ast::VariableId, Entry>> history_;  // what each bind() replaced
  std::vector<Span> siblings_;                              // what they have bound, outermost first
};

}  // namespace clause::lower
