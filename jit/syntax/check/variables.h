// Which variables are bound, unsafe and used, as the checker walks through one function clause.
//
// There is one table, changed in place, and a trail of the changes. Leaving a scope or a branch undoes
// the trail back to a mark, so the cost follows what was bound there and not what is visible.
#pragma once

#include "jit/syntax/check/compile_options.h"

namespace clause::syntax {

// What made a variable unsafe, such as 'case'.
struct Construct {
  const char* keyword = nullptr;
  std::uint32_t line = 0;
};

class Variables {
 public:
  using Mark = std::size_t;

  // Parts that do not see each other's bindings: the operands of one expression, or its branches.
  struct Fork {
    Mark mark;
    std::size_t first_held;
    std::size_t part_count = 0;
  };

  Variables(Unit& unit, const CompileOptions& options)
      : unit_(unit), options_(options), slots_(unit.module.variable_names.size()) {}

  // Reports what was not used, and forgets everything.
  void finish_clause();

  void use(const ast::Variable& variable);
  bool is_used(ast::VariableId id) const { return bindings_[slots_[id].current].is_used; }

  // What a pattern binds becomes visible at its end. Until then only the later sizes of the same
  // binary see it. `shadower` names what the pattern heads if its variables are all new, else is null.
  void start_pattern(const char* shadower) { shadower_ = shadower; }
  // True if this is the variable's first occurrence.
  bool bind(ast::VariableId id, ast::Location location);
  void start_binary() { binary_ = ++binary_count_; }
  void finish_binary() { binary_ = 0; }
  void finish_pattern();

  Mark mark() const { return trail_.size(); }
  void forget_since(Mark mark);
  void make_unsafe_since(Mark mark, Construct construct);

  Fork fork() const { return {mark(), held_.size()}; }
  void finish_part(Fork& fork) {
    ++fork.part_count;
    if (mark() != fork.mark) hold_since(fork.mark);
  }
  // All parts ran, so what any of them bound is bound.
  void join_operands(const Fork& fork) {
    if (held_.size() != fork.first_held) join(fork, {});
  }
  // One part ran, so what only some of them bound is unsafe.
  void join_branches(const Fork& fork, Construct construct) { join(fork, construct); }

 private:
  using BindingIndex = std::uint32_t;  // 0 for none

  struct Binding {
    ast::VariableId id;
    ast::Location location;
    bool is_used = false;
    bool is_merger = false;        // stands for the bindings of several parts, and has no place of its own
    BindingIndex merged_into = 0;  // a later one, whose use counts for this too
    Construct unsafe_in;
  };

  struct Slot {
    BindingIndex current = 0;
    BindingIndex in_pattern = 0;
    std::uint32_t binary = 0;  // the last binary pattern that it occurred in
    // Only during a join: how many parts bound it, and the binding that stands for them.
    std::uint32_t part_count = 0;
    BindingIndex joined = 0;
  };

  struct Change {
    ast::VariableId id;
    BindingIndex before;
    BindingIndex after;
  };

  BindingIndex add_binding(const Binding& binding);
  void assign(ast::VariableId id, BindingIndex binding);
  void use_current(ast::VariableId id, ast::Location location);
  void hold_since(Mark mark);
  void join(const Fork& fork, Construct branching);
  BindingIndex merge(BindingIndex first, BindingIndex second, bool are_compared);

  Unit& unit_;
  const CompileOptions& options_;
  std::vector<Slot> slots_;  // by VariableId
  std::vector<Binding> bindings_{1};
  std::vector<Change> trail_;
  std::vector<BindingIndex> held_;  // what the finished parts of the open forks bound
  std::vector<BindingIndex> pattern_;
  const char* shadower_ = nullptr;
  std::uint32_t binary_ = 0;
  std::uint32_t binary_count_ = 0;
};

}  // namespace clause::syntax
