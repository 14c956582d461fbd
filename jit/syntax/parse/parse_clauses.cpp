// Functions, and the expressions that start with a keyword.
#include "jit/syntax/parse/expression_parser.h"
#include "jit/syntax/text.h"
#include "jit/syntax/tree.h"

namespace clause::syntax {
namespace {

using enum TokenKind;

std::uint32_t arity_of(const ast::Clause& clause) {
  return static_cast<std::uint32_t>(clause.patterns.size());
}

}  // namespace

ast::Function ExpressionParser::function() {
  ast::Function function{.location = reader_.peek().location};
  // A syntax error further on comes first.
  std::optional<std::pair<ast::Location, ast::NameArity>> stranger;
  bool is_first = true;
  function.clauses = separated_by(kSemicolon, [&] {
    const Token& token = reader_.expect(kAtom);
    const ast::Clause clause = clause_with_parameters(token.location);
    const ast::NameArity name{token.value, arity_of(clause)};
    if (std::exchange(is_first, false)) function.name = name;
    if (name != function.name && !stranger) stranger = {token.location, name};
    return clause;
  });
  reader_.expect(kDot);
  if (stranger) {
    reject_form(
        stranger->first,
        "head mismatch: a clause of {} continues the function {}; should the ; before it be a full stop?",
        show(stranger->second), show(function.name));
  }
  return function;
}

ast::Guard ExpressionParser::guard() {
  return separated_by(kSemicolon, [this] { return expressions(); });
}

ast::Exprs ExpressionParser::body() {
  reader_.expect(kArrow);
  return expressions();
}

ast::Clause ExpressionParser::finish_clause(ast::Location location, ast::Exprs patterns) {
  return {location, patterns, reader_.accept(kWhen) ? guard() : ast::Guard(), body()};
}

ast::Clause ExpressionParser::clause_with_parameters(ast::Location location) {
  reader_.expect(kLeftParen);
  return finish_clause(location, closed_by(kRightParen, [this] { return pattern(); }));
}

ast::Clauses ExpressionParser::case_clauses() {
  return separated_by(kSemicolon, [this] {
    const ast::Expr* const head = expression();
    return finish_clause(start_of(*head), keep_one(head));
  });
}

ast::Clause ExpressionParser::handler() {
  const bool has_class = (reader_.at(kAtom) || reader_.at(kVariable)) && reader_.peek(1).is(kColon);
  const ast::Expr* exception_class = has_class ? primary() : nullptr;
  if (has_class) reader_.take();
  const ast::Expr* const reason = pattern();
  if (!has_class) exception_class = make<ast::Literal>(start_of(*reason), "throw"_atom);
  const Token* const stack = has_class && reader_.accept(kColon) ? &reader_.expect(kVariable) : nullptr;
  const std::array<const ast::Expr*, 3> patterns{exception_class, reason,
                                                 stack != nullptr
                                                     ? make<ast::Variable>(stack->location, stack->variable)
                                                     : make<ast::Variable>(reason->location, ast::kWildcard)};
  return finish_clause(exception_class->location,
                       copy_all_to<const ast::Expr*>(unit_.module.arena, patterns));
}

const ast::Expr* ExpressionParser::block() {
  const ast::Location location = reader_.take().location;
  const ast::Exprs body = expressions();
  reader_.expect(kEnd);
  return make<ast::Block>(location, body);
}

const ast::Expr* ExpressionParser::if_expression() {
  const ast::Location location = reader_.take().location;
  const ast::Clauses clauses = separated_by(kSemicolon, [this] {
    const ast::Guard tests = guard();
    return ast::Clause{start_of(*tests.front().front()), {}, tests, body()};
  });
  reader_.expect(kEnd);
  return make<ast::If>(location, clauses);
}

const ast::Expr* ExpressionParser::case_expression() {
  const ast::Location location = reader_.take().location;
  const ast::Expr* const subject = expression();
  reader_.expect(kOf);
  const ast::Clauses clauses = case_clauses();
  reader_.expect(kEnd);
  return make<ast::Case>(location, subject, clauses);
}

const ast::Expr* ExpressionParser::receive_expression() {
  const ast::Location location = reader_.take().location;
  const ast::Clauses clauses = reader_.at(kAfter) ? ast::Clauses() : case_clauses();
  const ast::Expr* const timeout = reader_.accept(kAfter) ? expression() : nullptr;
  const ast::Exprs after = timeout != nullptr ? body() : ast::Exprs();
  reader_.expect(kEnd);
  return make<ast::Receive>(location, clauses, timeout, after);
}

const ast::Expr* ExpressionParser::try_expression() {
  const ast::Location location = reader_.take().location;
  const ast::Exprs body = expressions();
  const ast::Clauses clauses = reader_.accept(kOf) ? case_clauses() : ast::Clauses();
  if (!reader_.at(kCatch) && !reader_.at(kAfter)) reader_.reject();
  const ast::Clauses handlers =
      reader_.accept(kCatch) ? separated_by(kSemicolon, [this] { return handler(); }) : ast::Clauses();
  const ast::Exprs after = reader_.accept(kAfter) ? expressions() : ast::Exprs();
  reader_.expect(kEnd);
  return make<ast::Try>(location, body, clauses, handlers, after);
}

const ast::Expr* ExpressionParser::maybe_expression() {
  const ast::Location location = reader_.take().location;
  const ast::Exprs body = separated_by(kComma, [this]() -> const ast::Expr* {
    const TokenReader::Level level(reader_);
    const ast::Expr* const left = expression();
    const ast::Location operator_location = reader_.peek().location;
    return reader_.accept(kMaybeMatch) ? make<ast::MaybeMatch>(operator_location, left, expression()) : left;
  });
  const ast::Location else_location = reader_.peek().location;
  const ast::Clauses otherwise = reader_.accept(kElse) ? case_clauses() : ast::Clauses();
  reader_.expect(kEnd);
  return make<ast::Maybe>(location, body, otherwise, else_location);
}

const ast::Expr* ExpressionParser::fun_expression() {
  const ast::Location location = reader_.take().location;
  const bool has_name = reader_.at(kAtom) || reader_.at(kVariable);
  if (has_name && reader_.peek(1).is(kColon)) {
    const ast::Expr* const module = variable_or(kAtom);
    reader_.take();
    const ast::Expr* const name = variable_or(kAtom);
    reader_.expect(kSlash);
    return make<ast::ExternalFun>(location, module, name, variable_or(kInteger));
  }
  if (!reader_.at(kAtom)) return fun_with_clauses(location);
  const Term name = reader_.take().value;
  reader_.expect(kSlash);
  return make<ast::LocalFun>(location, name, to_arity(reader_.expect(kInteger).value));
}

const ast::Expr* ExpressionParser::fun_with_clauses(ast::Location location) {
  const auto next_name = [this] {
    return reader_.at(kVariable) ? std::optional(reader_.peek().variable) : std::nullopt;
  };
  const std::optional<ast::VariableId> name = next_name();
  std::optional<std::uint32_t> arity;
  std::optional<ast::Location> stranger;
  const ast::Clauses clauses = separated_by(kSemicolon, [&] {
    const bool has_same_name = next_name() == name;
    const ast::Location start = reader_.peek().location;
    reader_.accept(kVariable);
    const ast::Clause clause = clause_with_parameters(start);
    if (!arity) arity = arity_of(clause);
    if (!stranger && (!has_same_name || arity != arity_of(clause))) stranger = start;
    return clause;
  });
  reader_.expect(kEnd);
  if (stranger)
    reject_form(*stranger, "head mismatch: the clauses of a fun must have the same name and arity");
  return make<ast::Fun>(location, name.value_or(ast::kWildcard), clauses);
}

const ast::Expr* ExpressionParser::variable_or(TokenKind literal_kind) {
  if (reader_.at(kVariable)) return variable();
  if (!reader_.at(literal_kind)) reader_.reject();
  return literal();
}

}  // namespace clause::syntax
