#include "jit/lower/free_variables.h"

#include <algorithm>
#include <boost/unordered/unordered_flat_set.hpp>

namespace clause::lower {
namespace {

using ast::ExprKind;

class Finder {
 public:
  explicit Finder(IsBound is_bound) : is_bound_(std::move(is_bound)) {}
  explicit Finder(const Scope& scope)
      : Finder([&scope](ast::VariableId id) { return scope.can_capture(id); }) {}

  const std::vector<ast::VariableId>& found() const { return found_; }

  void expression(const ast::Expr& expr) { visit(&expr); }

  void fun(const ast::Fun& fun) {
    for (const ast::Clause& clause : fun.clauses) {
      const std::size_t outer = hidden_.size();
      hidden_.push_back(fun.name);
      fresh_patterns(clause.patterns);
      guard_and_body(clause);
      hidden_.resize(outer);
    }
  }

  void loop(const ast::Comprehension& comprehension, std::size_t first, bool with_first_sources) {
    const std::size_t outer = hidden_.size();
    for (std::size_t i = first; i < comprehension.qualifiers.size(); ++i) {
      const ast::Qualifier& qualifier = comprehension.qualifiers[i];
      visit(qualifier.filter);
      std::vector<const ast::Expr*> patterns;
      for (const ast::Generator& generator : qualifier.generators) {
        if (i != first || with_first_sources) visit(generator.source);
        patterns.insert(patterns.end(), {generator.key, generator.pattern});
      }
      fresh_patterns(patterns);
    }
    visit(comprehension.values);
    associations(comprehension.associations);
    hidden_.resize(outer);
  }

 private:
  // Patterns whose variables hide the outer ones. Their sizes and keys still see those.
  void fresh_patterns(ast::Exprs patterns) {
    std::vector<ast::VariableId> fresh;
    fresh_ = &fresh;
    visit(patterns);
    fresh_ = nullptr;
    hidden_.insert(hidden_.end(), fresh.begin(), fresh.end());
  }

  void size_or_key(const ast::Expr* expr) {
    auto* const fresh = std::exchange(fresh_, nullptr);
    visit(expr);
    fresh_ = fresh;
  }

  void variable(ast::VariableId id) {
    if (!is_bound_(id)) return;
    if (fresh_ != nullptr) {
      fresh_->push_back(id);
    } else if (std::ranges::find(hidden_, id) == hidden_.end() && is_found_.insert(id).second) {
      found_.push_back(id);
    }
  }

  void guard_and_body(const ast::Clause& clause) {
    for (const ast::Exprs tests : clause.guard) visit(tests);
    visit(clause.body);
  }

  void associations(std::span<const ast::Association> all) {
    for (const ast::Association& association : all) {
      size_or_key(association.key);
      visit(association.value);
    }
  }

  void visit(ast::Clauses clauses) {
    for (const ast::Clause& clause : clauses) {
      visit(clause.patterns);
      guard_and_body(clause);
    }
  }

  void visit(ast::Exprs exprs) {
    for (const ast::Expr* expr : exprs) visit(expr);
  }

  template <typename Node, typename... Members>
  void visit_members(const ast::Expr& expr, Members Node::*... members) {
    (visit(expr.as<Node>().*members), ...);
  }

  void visit(const ast::Expr* node) {
    if (node == nullptr) return;
    const ast::Expr& expr = *node;
    switch (expr.kind) {
      case ExprKind::kLiteral:
      case ExprKind::kString:
      case ExprKind::kRecordIndex:
      case ExprKind::kLocalFun: break;
      case ExprKind::kVariable: variable(expr.as<ast::Variable>().id); break;
      case ExprKind::kTuple: visit_members(expr, &ast::Tuple::elements); break;
      case ExprKind::kList: visit_members(expr, &ast::List::elements, &ast::List::tail); break;
      case ExprKind::kBinary:
        for (const ast::Segment& segment : expr.as<ast::Binary>().segments) {
          visit(segment.value);
          size_or_key(segment.size);
        }
        break;
      case ExprKind::kMap:
        visit_members(expr, &ast::Map::base);
        associations(expr.as<ast::Map>().associations);
        break;
      case ExprKind::kRecord:
        visit_members(expr, &ast::Record::base);
        for (const ast::FieldValue& field : expr.as<ast::Record>().fields) visit(field.value);
        break;
      case ExprKind::kRecordField: visit_members(expr, &ast::RecordField::base); break;
      case ExprKind::kMatch: visit_members(expr, &ast::Match::value, &ast::Match::pattern); break;
      case ExprKind::kMaybeMatch:
        visit_members(expr, &ast::MaybeMatch::value, &ast::MaybeMatch::pattern);
        break;
      case ExprKind::kUnary: visit_members(expr, &ast::Unary::operand); break;
      case ExprKind::kOperator: visit_members(expr, &ast::Operator::left, &ast::Operator::right); break;
      case ExprKind::kCall: visit_members(expr, &ast::Call::callee, &ast::Call::arguments); break;
      case ExprKind::kRemote: visit_members(expr, &ast::Remote::module, &ast::Remote::function); break;
      case ExprKind::kBlock: visit_members(expr, &ast::Block::body); break;
      case ExprKind::kIf: visit_members(expr, &ast::If::clauses); break;
      case ExprKind::kCase: visit_members(expr, &ast::Case::subject, &ast::Case::clauses); break;
      case ExprKind::kReceive:
        visit_members(expr, &ast::Receive::clauses, &ast::Receive::timeout, &ast::Receive::after);
        break;
      case ExprKind::kTry:
        visit_members(expr, &ast::Try::body, &ast::Try::clauses, &ast::Try::handlers, &ast::Try::after);
        break;
      case ExprKind::kCatch: visit_members(expr, &ast::Catch::body); break;
      case ExprKind::kMaybe: visit_members(expr, &ast::Maybe::body, &ast::Maybe::otherwise); break;
      case ExprKind::kFun: fun(expr.as<ast::Fun>()); break;
      case ExprKind::kExternalFun:
        visit_members(expr, &ast::ExternalFun::module, &ast::ExternalFun::name, &ast::ExternalFun::arity);
        break;
      case ExprKind::kComprehension: loop(expr.as<ast::Comprehension>(), 0, true); break;
    }
  }

  IsBound is_bound_;
  std::vector<ast::VariableId> hidden_;
  std::vector<ast::VariableId>* fresh_ = nullptr;  // set within a pattern that hides
  boost::unordered_flat_set<ast::VariableId> is_found_;
  std::vector<ast::VariableId> found_;
};

std::vector<Binding> with_values(const Scope& scope, std::span<const ast::VariableId> variables) {
  std::vector<Binding> bindings;
  for (const ast::VariableId variable : variables) bindings.push_back({variable, scope.find(variable)});
  return bindings;
}

}  // namespace

std::vector<Binding> free_in_fun(const Scope& scope, const ast::Fun& fun) {
  Finder finder(scope);
  finder.fun(fun);
  return with_values(scope, finder.found());
}

std::vector<Binding> free_in_loop(const Scope& scope, const ast::Comprehension& comprehension,
                                  std::size_t qualifier) {
  Finder finder(scope);
  finder.loop(comprehension, qualifier, false);
  return with_values(scope, finder.found());
}

std::vector<ast::VariableId> used_in(const ast::Expr& expr, IsBound is_bound) {
  Finder finder(std::move(is_bound));
  finder.expression(expr);
  return finder.found();
}

}  // namespace clause::lower
