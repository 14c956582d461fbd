// Operators, calls, and the choice among the primary expressions.
#include "jit/syntax/parse/expression_parser.h"
#include "jit/syntax/tree.h"

namespace clause::syntax {

using enum TokenKind;

ast::Exprs ExpressionParser::expressions() {
  return separated_by(kComma, [this] { return expression(); });
}

const ast::Expr* ExpressionParser::operation(Precedence loosest, Grammar grammar) {
  const TokenReader::Level level(reader_);
  const ast::Expr* left = operand(grammar, level);
  while (true) {
    const Token& token = reader_.peek();
    const Precedence precedence = infix_precedence(token.kind);
    if (precedence < loosest) return left;
    if (grammar == Grammar::kPattern && precedence < Precedence::kComparison && !token.is(kMatch))
      reader_.reject();
    reader_.take();
    level.push_down();
    const ast::Expr* const right = operation(right_operand_precedence(precedence), grammar);
    if (precedence == Precedence::kComparison && infix_precedence(reader_.peek().kind) == precedence)
      reader_.reject();
    if (token.is(kMatch)) {
      left = make<ast::Match>(start_of(*left), left, right);
    } else {
      left = make<ast::Operator>(token.location, spelling_of(token.kind), left, right);
    }
  }
}

const ast::Expr* ExpressionParser::operand(Grammar grammar, const TokenReader::Level& level) {
  const Token& token = reader_.peek();
  if (is_prefix_operator(token.kind)) {
    reader_.take();
    return make<ast::Unary>(token.location, spelling_of(token.kind), operation(Precedence::kPrefix, grammar));
  }
  if (grammar == Grammar::kPattern) return pattern_primary();
  if (reader_.accept(kCatch)) return make<ast::Catch>(token.location, expression());
  return calls_on(primary_with_updates(level), level);
}

const ast::Expr* ExpressionParser::calls_on(const ast::Expr* callee, const TokenReader::Level& level) {
  while (true) {
    const Token& token = reader_.peek();
    if (reader_.accept(kLeftParen)) {
      level.push_down();
      callee =
          make<ast::Call>(start_of(*callee), callee, closed_by(kRightParen, [this] { return expression(); }));
    } else if (reader_.accept(kColon)) {
      level.push_down();
      const TokenReader::Level right(reader_);
      const bool has_prefix = is_prefix_operator(reader_.peek().kind) || reader_.at(kCatch);
      const ast::Expr* const function =
          has_prefix ? operand(Grammar::kExpression, right) : primary_with_updates(right);
      if (reader_.at(kColon)) reader_.reject();
      callee = make<ast::Remote>(token.location, callee, function);
    } else {
      return callee;
    }
  }
}

// Without parentheses, only a map update may follow a map and only a record's field or update a record.
const ast::Expr* ExpressionParser::primary_with_updates(const TokenReader::Level& level) {
  const auto at_hash = [this] { return reader_.at(kHash) || reader_.at(kAnyRecord); };
  const auto at_map = [this] { return reader_.at(kHash) && reader_.peek(1).is(kLeftBrace); };
  bool is_bare = at_hash();
  const ast::Expr* result = nullptr;
  if (is_bare) {
    result = at_map() ? map(nullptr, true) : record(nullptr, true);
    is_bare = result->kind != ast::ExprKind::kComprehension;
  } else {
    result = primary();
  }
  for (; at_hash(); is_bare = true) {
    level.push_down();
    if (is_bare && reader_.at(kAnyRecord)) reader_.reject();
    const bool is_map = is_bare ? result->kind == ast::ExprKind::kMap : at_map();
    result = is_map ? map(result, false) : record(result, !is_bare);
  }
  return result;
}

const ast::Expr* ExpressionParser::pattern_primary() {
  const Token& token = reader_.peek();
  switch (token.kind) {
    case kLeftParen: {
      reader_.take();
      const ast::Expr* const inner = pattern();
      reader_.expect(kRightParen);
      return inner;
    }
    case kLeftBracket: return list(Grammar::kPattern);
    case kLeftBits: return binary(Grammar::kPattern);
    case kHash: return reader_.peek(1).is(kLeftBrace) ? map(nullptr, false) : record(nullptr, true);
    case kAnyRecord: return record(nullptr, true);
    default:
      if (token.is_keyword()) reader_.reject();
      return primary();
  }
}

const ast::Expr* ExpressionParser::primary() {
  switch (reader_.peek().kind) {
    case kVariable: return variable();
    case kAtom:
    case kInteger:
    case kCharacter:
    case kFloat: return literal();
    case kString: return strings();
    case kListSigil:
    case kBinarySigil: return sigil();
    case kLeftParen: {
      reader_.take();
      const ast::Expr* const inner = expression();
      reader_.expect(kRightParen);
      return inner;
    }
    case kLeftBrace: return tuple();
    case kLeftBracket: return list(Grammar::kExpression);
    case kLeftBits: return binary(Grammar::kExpression);
    case kHash: {
      // Only within a binary, where a map needs parentheses but a map comprehension does not.
      const ast::Expr* const result = map(nullptr, true);
      if (result->kind == ast::ExprKind::kMap)
        reject_form(reader_.last_taken().location, "syntax error: a map needs parentheses here");
      return result;
    }
    case kBegin: return block();
    case kIf: return if_expression();
    case kCase: return case_expression();
    case kReceive: return receive_expression();
    case kTry: return try_expression();
    case kMaybe: return maybe_expression();
    case kFun: return fun_expression();
    default: reader_.reject();
  }
}

const ast::Expr* ExpressionParser::literal() {
  const Token& token = reader_.take();
  return make<ast::Literal>(token.location, token.value);
}

const ast::Expr* ExpressionParser::variable() {
  const Token& token = reader_.take();
  return make<ast::Variable>(token.location, token.variable);
}

const ast::Expr* ExpressionParser::strings() {
  const Token& first = reader_.take();
  if (!reader_.at(kString)) return make<ast::String>(first.location, *first.characters);
  std::u32string joined(first.characters->begin(), first.characters->end());
  while (reader_.at(kString)) {
    const Characters next = *reader_.take().characters;
    joined.append(next.begin(), next.end());
  }
  return make<ast::String>(first.location, copy_all_to<char32_t>(unit_.module.arena, joined));
}

const ast::Expr* ExpressionParser::sigil() {
  const Token& token = reader_.take();
  const ast::Expr* const string = make<ast::String>(token.location, *token.characters);
  if (token.is(kListSigil)) return string;
  constexpr BitSegment kUtf8{.type = BitSegment::Type::kUtf8, .has_size = false};
  return make<ast::Binary>(token.location,
                           keep_one(ast::Segment{token.location, string, nullptr, kUtf8, true}));
}

}  // namespace clause::syntax
