// Computes expressions that need no process: constants, attribute values and the conditions of -if.
// Everything here gives none for what it cannot compute, and for what would raise.
#pragma once

#include <optional>

#include "jit/syntax/module.h"

namespace clause::syntax {

Term apply_operator(Heap& heap, Term name, Term operand);
Term apply_operator(Heap& heap, Term name, Term left, Term right);

class Evaluator {
 public:
  explicit Evaluator(Heap& heap) : heap_(heap) {}
  Evaluator(const Evaluator&) = delete;
  Evaluator& operator=(const Evaluator&) = delete;
  virtual ~Evaluator() = default;

  // A subclass adds or refuses kinds of expression, at every depth, by overriding this.
  virtual Term evaluate(const ast::Expr& expr);

 protected:
  std::optional<std::vector<Term>> evaluate_all(ast::Exprs exprs);
  Heap& heap() const { return heap_; }

 private:
  Term evaluate_list(const ast::List& list);
  Term evaluate_map(const ast::Map& map);
  Term evaluate_binary(const ast::Binary& binary);
  Term evaluate_operator(const ast::Operator& operation);

  Heap& heap_;
};

}  // namespace clause::syntax
