// case, if, andalso, orelse, maybe and receive.
#include "jit/lower/lowering.h"

namespace clause::lower {
namespace {

void add_bound_values(const Scope& scope, const Pattern& pattern, Values& values) {
  Instr* const value = pattern.shape == Pattern::Shape::kVariable ? scope.find(pattern.variable) : nullptr;
  if (value != nullptr && !value->is_constant() && std::ranges::find(values, value) == values.end())
    values.push_back(value);
  for (const Pattern* part : pattern.parts) add_bound_values(scope, *part, values);
}

// The values that a message must hold to match any clause. If one is a new reference, the older
// messages need no look.
Values values_in_every_match(const Scope& scope, std::span<const Alternative> clauses) {
  Values common;
  for (const Alternative& clause : clauses) {
    Values own;
    add_bound_values(scope, *clause.patterns[0], own);
    const auto is_missing = [&](Instr* value) { return std::ranges::find(own, value) == own.end(); };
    if (&clause == clauses.data()) common = own;
    common.erase(std::remove_if(common.begin(), common.end(), is_missing), common.end());
  }
  return common;
}

}  // namespace

std::vector<Alternative> Lowering::alternatives(ast::Clauses clauses) {
  std::vector<Alternative> all;
  for (const ast::Clause& clause : clauses) {
    Alternative& alternative = all.emplace_back(Alternative{.guard = clause.guard});
    for (const ast::Expr* pattern : clause.patterns)
      alternative.patterns.push_back(family_.patterns.make(*pattern));
  }
  return all;
}

// Goes on where no clause matched.
void Lowering::select_clause(Operands subjects, ast::Clauses clauses, Variables variables,
                             Destination& destination) {
  Block* const no_match = new_block();
  match(
      *this, subjects, alternatives(clauses), variables,
      [&](std::size_t index) { deliver(clauses[index].body, destination); }, no_match);
  builder_.switch_to(no_match);
}

void Lowering::match_or(const Pattern* pattern, Instr* subject, Block* otherwise) {
  match_all(*this, {subject}, {pattern}, Variables::kCompared, otherwise);
}

void Lowering::case_expression(const ast::Case& expr, Destination& destination) {
  Instr* const subject = value(*expr.subject);
  select_clause({subject}, expr.clauses, Variables::kCompared, destination);
  at(expr.location);
  raise_tagged("case_clause"_atom, subject);
}

void Lowering::if_expression(const ast::If& expr, Destination& destination) {
  select_clause({}, expr.clauses, Variables::kCompared, destination);
  at(expr.location);
  raise_error("if_clause"_atom);
}

void Lowering::short_circuit(const ast::Operator& expr, Destination& destination) {
  Instr* const left = value(*expr.left);
  const bool decides = expr.name == "orelse"_atom;
  const std::array<ir::Edge, 2> cases = {
      {{new_block(), {}, boolean(decides)}, {new_block(), {}, boolean(!decides)}}};
  at(expr.location);
  builder_.switch_on(left, cases, error_block("badarg"_atom, left));

  builder_.switch_to(cases[0].target);
  arrive(constant(boolean(decides)), destination);
  builder_.switch_to(cases[1].target);
  const Scope::Mark mark = scope_.mark();
  deliver(*expr.right, destination);
  scope_.restore(mark);
}

void Lowering::maybe_expression(const ast::Maybe& expr, Destination& destination) {
  const Scope::Mark mark = scope_.mark();
  Block* const stopped = new_block();
  Instr* const unmatched = graph_->add_parameter(stopped);
  for (const ast::Expr* const& step : expr.body) {
    const bool is_last = &step == &expr.body.back();
    const auto* attempt = step->try_as<ast::MaybeMatch>();
    if (attempt == nullptr) {
      is_last ? deliver(*step, destination) : static_cast<void>(value(*step));
      continue;
    }
    Instr* const subject = value(*attempt->value);
    Block* const mismatch = new_block();
    match_or(family_.patterns.make(*attempt->pattern), subject, mismatch);
    Block* const matched = builder_.block();
    builder_.switch_to(mismatch);
    builder_.jump(stopped, {subject});
    builder_.switch_to(matched);
    if (is_last) arrive(subject, destination);
  }
  scope_.restore(mark);

  builder_.switch_to(stopped);
  if (expr.otherwise.empty()) {
    arrive(unmatched, destination);
    return;
  }
  select_clause({unmatched}, expr.otherwise, Variables::kCompared, destination);
  at(expr.location);
  raise_tagged("else_clause"_atom, unmatched);
}

// The loop carries no values: the mailbox knows how far it has got.
void Lowering::receive_expression(const ast::Receive& expr, Destination& destination) {
  Instr* const timeout = expr.timeout == nullptr ? constant("infinity"_atom) : value(*expr.timeout);
  const auto step = [&](Term name, Instr* argument) {
    at(expr.location);
    internal("receive"_atom, {constant(name), argument});
  };
  const std::vector<Alternative> clauses = alternatives(expr.clauses);
  for (Instr* required : values_in_every_match(scope_, clauses)) {
    Block* const next = new_block();
    builder_.require(builder_.is(Type::kReference, required), next);
    step("skip_older"_atom, required);
    builder_.jump(next);
    builder_.switch_to(next);
  }

  Block* const look = new_block();
  Block* const no_message = new_block();
  builder_.jump(look);
  builder_.switch_to(look);

  if (expr.clauses.empty()) {
    step("ignore"_atom, constant(Term::nil()));
    builder_.jump(no_message);
  } else {
    Block* const no_match = new_block();
    Instr* const message =
        query("peek_message"_atom, {constant("peek"_atom), constant(Term::nil())}, no_message);
    const auto take = [&](std::size_t index) {
      step("take"_atom, constant(Term::nil()));
      deliver(expr.clauses[index].body, destination);
    };
    match(*this, {message}, clauses, Variables::kCompared, take, no_match);
    builder_.switch_to(no_match);
    step("skip"_atom, constant(Term::nil()));
    builder_.jump(look);
  }

  builder_.switch_to(no_message);
  at(expr.location);
  Instr* const looks_again = internal("wait_for_message"_atom, {timeout});
  if (expr.timeout == nullptr) {
    builder_.jump(look);
    return;
  }
  builder_.leave_if(builder_.is_word(looks_again, boolean(true)), look);
  const Scope::Mark mark = scope_.mark();
  deliver(expr.after, destination);
  scope_.restore(mark);
}

}  // namespace clause::lower
