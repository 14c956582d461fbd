// Expressions, patterns and clauses, by recursive descent.
//
// A syntax error is thrown at the first token that no form could go on with, which is where OTP's
// table-driven parser finds it too. Mistakes that leave the form readable are only reported.
#pragma once

#include <tuple>

#include "jit/syntax/parse/operators.h"
#include "jit/syntax/parse/token_reader.h"

namespace clause::syntax {

class ExpressionParser {
 public:
  ExpressionParser(Unit& unit, TokenReader& reader) : unit_(unit), reader_(reader) {}

  const ast::Expr* expression() { return operation(Precedence::kMatch, Grammar::kExpression); }
  // One or more, between commas.
  ast::Exprs expressions();
  ast::Function function();
  // An atom, or a variable or a keyword that is read as one.
  Term record_name();

 private:
  // The head of a function, a fun or a handler has a narrower grammar, at its top level only.
  enum class Grammar : std::uint8_t { kExpression, kPattern };

  template <typename Node, typename... Fields>
  const Node* make(ast::Location location, Fields... fields) {
    return make_node<Node>(unit_.module.arena, location, fields...);
  }
  template <typename T>
  Gatherer<T> gather() {
    return Gatherer<T>(std::get<std::vector<T>>(stacks_));
  }
  template <typename T>
  std::span<const T> keep(const Gatherer<T>& items) {
    return items.keep_in(unit_.module.arena);
  }
  template <typename T>
  std::span<const T> keep_one(const T& item) {
    return {copy_to(unit_.module.arena, item), 1};
  }
  // One or more of what `read` gives.
  template <typename Read, typename T = std::invoke_result_t<Read>>
  std::span<const T> separated_by(TokenKind separator, Read read) {
    Gatherer<T> items = gather<T>();
    do {
      items.add(read());
    } while (reader_.accept(separator));
    return keep(items);
  }
  // Any number between commas, then the closing token.
  template <typename Read, typename T = std::invoke_result_t<Read>>
  std::span<const T> closed_by(TokenKind closer, Read read) {
    const std::span<const T> items =
        reader_.at(closer) ? std::span<const T>() : separated_by(TokenKind::kComma, read);
    reader_.expect(closer);
    return items;
  }

  // parse_operators.cpp
  const ast::Expr* pattern() { return operation(Precedence::kMatch, Grammar::kPattern); }
  const ast::Expr* operation(Precedence loosest, Grammar grammar);
  const ast::Expr* operand(Grammar grammar, const TokenReader::Level& level);
  const ast::Expr* calls_on(const ast::Expr* callee, const TokenReader::Level& level);
  const ast::Expr* primary_with_updates(const TokenReader::Level& level);
  const ast::Expr* pattern_primary();
  const ast::Expr* primary();
  const ast::Expr* literal();
  const ast::Expr* variable();
  const ast::Expr* strings();
  const ast::Expr* sigil();

  // parse_collections.cpp
  const ast::Expr* tuple();
  const ast::Expr* list(Grammar grammar);
  const ast::Expr* map(const ast::Expr* base, bool may_be_comprehension);
  ast::Association association();
  const ast::Expr* record(const ast::Expr* base, bool may_be_qualified);
  ast::FieldValue field_value();
  std::span<const ast::Qualifier> qualifiers(TokenKind closer);
  ast::Qualifier qualifier();
  ast::Qualifier filter_or_generator();

  // parse_binaries.cpp
  const ast::Expr* binary(Grammar grammar);
  const ast::Expr* segment_value();
  ast::Segment segment(const ast::Expr* value);

  // parse_clauses.cpp
  ast::Guard guard();
  ast::Exprs body();
  ast::Clause finish_clause(ast::Location location, ast::Exprs patterns);
  ast::Clause clause_with_parameters(ast::Location location);
  ast::Clauses case_clauses();
  ast::Clause handler();
  const ast::Expr* block();
  const ast::Expr* if_expression();
  const ast::Expr* case_expression();
  const ast::Expr* receive_expression();
  const ast::Expr* try_expression();
  const ast::Expr* maybe_expression();
  const ast::Expr* fun_expression();
  const ast::Expr* fun_with_clauses(ast::Location location);
  const ast::Expr* variable_or(TokenKind literal_kind);

  Unit& unit_;
  TokenReader& reader_;
  std::tuple<std::vector<const ast::Expr*>, std::vector<ast::Exprs>, std::vector<ast::Clause>,
             std::vector<ast::Segment>, std::vector<ast::Association>, std::vector<ast::FieldValue>,
             std::vector<ast::Generator>, std::vector<ast::Qualifier>>
      stacks_;
};

}  // namespace clause::syntax
