// From the tokens of one form to its tree. Both functions throw FormError.
#pragma once

#include "jit/syntax/parse/type_parser.h"

namespace clause::syntax {

class Parser {
 public:
  explicit Parser(Unit& unit)
      : unit_(unit), reader_(unit.module), expressions_(unit, reader_), types_(unit, reader_, expressions_) {}

  Form parse_form(Tokens tokens);
  // The full stop after them may be left out.
  ast::Exprs parse_expressions(Tokens tokens);

 private:
  // What follows an attribute's name: expressions, or `Expression :: Type`.
  struct AttributeBody {
    ast::Exprs values;
    const Type* type = nullptr;
  };

  Form attribute(const Token& name);
  AttributeBody attribute_body();
  AttributeBody bare_attribute_body();
  TypeForm type_definition(const Token& attribute, const ast::Expr& head, const Type* definition);
  SpecForm spec(const Token& attribute);
  RecordForm record(ast::Location location);
  ast::FieldDeclaration record_field();
  void finish(bool is_parenthesised);

  Unit& unit_;
  TokenReader reader_;
  ExpressionParser expressions_;
  TypeParser types_;
};

}  // namespace clause::syntax
