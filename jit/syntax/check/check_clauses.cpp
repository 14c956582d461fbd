// Functions, funs and the expressions that branch: where variables come into scope and leave it.
#include "jit/syntax/check/code_checker.h"
#include "jit/syntax/text.h"

namespace clause::syntax {

void CodeChecker::check_function(const ast::Function& function) {
  check_arity(function.name.arity, function.location);
  if (unit_.module.imports.contains(function.name))
    reporter_.error(function.location, "function {} is imported, so it cannot be defined too",
                    show(function.name));
  definitions_.enter_function(function.name);
  for (const ast::Clause& each : function.clauses) {
    clause(each);
    variables_.finish_clause();
  }
  definitions_.enter_attribute();
}

void CodeChecker::clause(const ast::Clause& clause, const char* shadower) {
  patterns(clause.patterns, shadower);
  guard(clause.guard);
  sequence(clause.body);
}

void CodeChecker::handler(const ast::Clause& clause) {
  patterns(clause.patterns);
  const auto& stack = clause.patterns.back()->as<ast::Variable>();
  if (stack.id != ast::kWildcard && variables_.is_used(stack.id))
    reporter_.error(stack.location, "the stack trace variable '{}' is already bound",
                    unit_.variable_name(stack.id));
  stack_variable_ = stack.id;
  guard(clause.guard);
  stack_variable_ = ast::kWildcard;
  sequence(clause.body);
}

void CodeChecker::add_branches(Variables::Fork& fork, ast::Clauses clauses) {
  for (const ast::Clause& each : clauses) {
    clause(each);
    variables_.finish_part(fork);
  }
}

void CodeChecker::branches(ast::Clauses clauses, Construct construct) {
  Variables::Fork fork = variables_.fork();
  add_branches(fork, clauses);
  variables_.join_branches(fork, construct);
}

// The branches do not see what the timeout binds.
void CodeChecker::receive(const ast::Receive& receive) {
  Variables::Fork operands = variables_.fork();
  if (receive.timeout != nullptr) expression(*receive.timeout);
  variables_.finish_part(operands);

  Variables::Fork fork = variables_.fork();
  add_branches(fork, receive.clauses);
  if (receive.timeout != nullptr) {
    sequence(receive.after);
    variables_.finish_part(fork);
  }
  variables_.join_branches(fork, {"receive", receive.location.line});
  variables_.finish_part(operands);
  variables_.join_operands(operands);
}

// Only the `of` section can rely on what the body binds, and nothing after the `try` on any of it.
void CodeChecker::try_expression(const ast::Try& attempt) {
  const Construct construct{"try", attempt.location.line};
  const Variables::Mark mark = variables_.mark();
  sequence(attempt.body);
  Variables::Fork fork = variables_.fork();
  add_branches(fork, attempt.clauses);
  variables_.make_unsafe_since(mark, construct);
  for (const ast::Clause& each : attempt.handlers) {
    handler(each);
    variables_.finish_part(fork);
  }
  variables_.join_branches(fork, construct);
  variables_.make_unsafe_since(mark, construct);
  sequence(attempt.after);
  variables_.make_unsafe_since(mark, construct);
}

void CodeChecker::maybe(const ast::Maybe& maybe) {
  const Variables::Mark mark = variables_.mark();
  sequence(maybe.body);
  variables_.make_unsafe_since(mark, {"maybe", maybe.location.line});
  const Construct otherwise{"else", maybe.else_location.line};
  branches(maybe.otherwise, otherwise);
  variables_.make_unsafe_since(mark, otherwise);
}

void CodeChecker::fun(const ast::Fun& fun) {
  check_arity(fun.clauses.front().patterns.size(), fun.location);
  const bool was_at_top = std::exchange(is_at_top_of_default_, false);
  const Variables::Mark outside = variables_.mark();
  variables_.start_pattern("named fun");
  variables_.bind(fun.name, fun.location);
  variables_.finish_pattern();
  const Variables::Mark inside = variables_.mark();
  for (const ast::Clause& each : fun.clauses) {
    clause(each, "fun");
    variables_.forget_since(inside);
  }
  variables_.forget_since(outside);
  is_at_top_of_default_ = was_at_top;
}

}  // namespace clause::syntax
