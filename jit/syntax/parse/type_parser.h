// Types, and the signatures of -spec and -callback.
#pragma once

#include "jit/syntax/forms.h"
#include "jit/syntax/parse/expression_parser.h"

namespace clause::syntax {

class TypeParser {
 public:
  TypeParser(Unit& unit, TokenReader& reader, ExpressionParser& expressions)
      : unit_(unit), reader_(reader), expressions_(expressions) {}

  const Type* type();
  const Type* variable(ast::Location location, ast::VariableId id);
  Signature signature();

 private:
  using Parts = Gatherer<const Type*>;

  const Type* make(const Type& type) { return copy_to(unit_.scratch, type); }
  const Type* make(TypeKind kind, ast::Location location, const Parts& parts, Term name = Term::none(),
                   Term module = Term::none()) {
    return make({kind, location, name, parts.keep_in(unit_.scratch), module});
  }
  // Any number of what `read` reads between commas, then the closing token.
  template <typename Read>
  void until(TokenKind closer, Read read) {
    if (reader_.accept(closer)) return;
    do {
      read();
    } while (reader_.accept(TokenKind::kComma));
    reader_.expect(closer);
  }
  void add_types_until(TokenKind closer, Parts& parts) {
    until(closer, [&] { parts.add(type()); });
  }

  const Type* operation(Precedence loosest);
  const Type* primary();
  const Type* named(const Token& first);
  const Type* list(ast::Location location);
  const Type* map(ast::Location location);
  const Type* record(ast::Location location);
  const Type* bits(ast::Location location);
  const Type* fun(ast::Location location);
  void add_constraint(Parts& parts);
  void expect_wildcard();

  Unit& unit_;
  TokenReader& reader_;
  ExpressionParser& expressions_;
  std::vector<const Type*> stack_;
};

}  // namespace clause::syntax
