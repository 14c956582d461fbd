// try, catch, and raising the language's own errors.
#include "jit/lower/lowering.h"
#include "rt/process/exception.h"

namespace clause::lower {

// Lowers `body` under a new handler, and gives that. Its one instruction yields the caught tuple.
template <typename Body>
Block* Lowering::protect(Body body) {
  Block* const start = new_block();
  Block* const handler = new_block();
  builder_.jump(start);
  builder_.switch_to(handler);
  builder_.emit(Op::kResume, {});
  builder_.switch_to(start);

  Block* const outer = std::exchange(handler_, handler);
  body();
  handler_ = outer;
  return handler;
}

void Lowering::try_expression(const ast::Try& expr, Destination& destination) {
  if (expr.after.empty()) {
    try_and_catch(expr, destination);
    return;
  }
  const Scope::Mark mark = scope_.mark();
  Block* const after = new_block();
  Instr* const outcome = graph_->add_parameter(after);
  Instr* const has_raised = graph_->add_parameter(after);
  Block* const handler = protect([&] {
    Destination inner = new_destination();
    try_and_catch(expr, inner);
    builder_.jump(after, {join(inner), constant(boolean(false))});
  });
  scope_.restore(mark);
  builder_.switch_to(handler);
  builder_.jump(after, {handler->body.front(), constant(boolean(true))});

  builder_.switch_to(after);
  sequence(expr.after);
  scope_.restore(mark);
  Block* const raised = new_block();
  builder_.leave_if(builder_.is_word(has_raised, boolean(true)), raised);
  arrive(outcome, destination);
  builder_.switch_to(raised);
  raise(ir::internal_builtin("raise_again"_atom, 1), {outcome});
}

void Lowering::try_and_catch(const ast::Try& expr, Destination& destination) {
  const Scope::Mark mark = scope_.mark();
  Instr* result = nullptr;
  const auto body = [&] { result = sequence(expr.body); };
  Block* handler = nullptr;
  if (expr.handlers.empty()) {
    body();
  } else {
    handler = protect(body);
  }

  if (expr.clauses.empty()) {
    arrive(result, destination);
  } else {
    select_clause({result}, expr.clauses, Variables::kCompared, destination);
    at(expr.location);
    raise_tagged("try_clause"_atom, result);
  }
  scope_.restore(mark);
  if (handler == nullptr) return;
  builder_.switch_to(handler);
  handle(expr, handler->body.front(), destination);
}

void Lowering::handle(const ast::Try& expr, Instr* caught, Destination& destination) {
  // The trace is bound after the match, so that it is only built for a clause that uses it.
  std::vector<Alternative> handlers = alternatives(expr.handlers);
  for (Alternative& handler : handlers) handler.patterns.pop_back();
  const auto run = [&](std::size_t index) {
    const ast::Clause& clause = expr.handlers[index];
    if (const ast::VariableId trace = clause.patterns.back()->as<ast::Variable>().id;
        trace != ast::kWildcard) {
      scope_.bind(trace, query("stack_trace"_atom, {caught}));
    }
    deliver(clause.body, destination);
  };
  Block* const no_match = new_block();
  Instr* const kind = builder_.emit(Op::kElement, {caught}, caught::kClass);
  Instr* const reason = builder_.emit(Op::kElement, {caught}, caught::kReason);
  match(*this, {kind, reason}, handlers, Variables::kCompared, run, no_match);
  builder_.switch_to(no_match);
  raise(ir::internal_builtin("raise_again"_atom, 1), {caught});
}

Instr* Lowering::catch_expression(const ast::Catch& expr) {
  Destination destination = new_destination();
  const Scope::Mark mark = scope_.mark();
  Block* const handler = protect([&] { arrive(value(*expr.body), destination); });
  scope_.restore(mark);
  builder_.switch_to(handler);
  arrive(query("catch_value"_atom, {handler->body.front()}), destination);
  return join(destination);
}

void Lowering::raise(const Builtin& row, Operands arguments) {
  if (guard_failure_ != nullptr) {
    builder_.jump(guard_failure_);
  } else {
    builtin(row, arguments);
  }
}

void Lowering::raise_error(Term reason) {
  raise(*find_builtin({"erlang"_atom, "error"_atom, 1}), {constant(reason)});
}

void Lowering::raise_tagged(Term tag, Instr* detail) {
  raise(ir::internal_builtin("raise_tagged"_atom, 2), {constant(tag), detail});
}

Block* Lowering::error_block(Term tag, Instr* detail) {
  if (guard_failure_ != nullptr) return guard_failure_;
  Block* const current = builder_.block();
  Block* const failure = new_block();
  builder_.switch_to(failure);
  raise_tagged(tag, detail);
  builder_.switch_to(current);
  return failure;
}

}  // namespace clause::lower
