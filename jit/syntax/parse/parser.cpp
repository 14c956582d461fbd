#include "jit/syntax/parse/parser.h"

#include "jit/syntax/parse/attribute_values.h"
#include "jit/syntax/text.h"
#include "jit/syntax/tree.h"

namespace clause::syntax {
namespace {

using enum TokenKind;

bool defines_type(Term attribute) {
  return attribute == "type"_atom || attribute == "opaque"_atom || attribute == "nominal"_atom;
}

}  // namespace

Form Parser::parse_form(Tokens tokens) {
  reader_.start(tokens.data());
  if (!reader_.accept(kMinus)) {
    if (!reader_.at(kAtom)) reader_.reject();
    return expressions_.function();
  }
  const Token& name = reader_.expect(kAtom);
  if (name.value == "spec"_atom || name.value == "callback"_atom) return spec(name);
  if (name.value == "record"_atom) return record(name.location);
  return attribute(name);
}

ast::Exprs Parser::parse_expressions(Tokens tokens) {
  reader_.start(tokens.data());
  const ast::Exprs exprs = expressions_.expressions();
  if (!reader_.at(kNoMore)) reader_.expect(kDot);
  return exprs;
}

void Parser::finish(bool is_parenthesised) {
  if (is_parenthesised) reader_.expect(kRightParen);
  reader_.expect(kDot);
}

Form Parser::attribute(const Token& name) {
  const auto [values, type] = attribute_body();
  reader_.expect(kDot);
  if (type != nullptr) return type_definition(name, *values.front(), type);
  return AttributeForm{name.location, name.value,
                       attribute_value(unit_.module.heap, name.value, name.location, values)};
}

Parser::AttributeBody Parser::attribute_body() {
  const Token& first = reader_.peek();
  if (reader_.accept(kLeftParen)) {
    const AttributeBody body = bare_attribute_body();
    reader_.expect(kRightParen);
    if (reader_.at(kDot) || body.type != nullptr || body.values.size() > 1) return body;
    // The parentheses were those of an expression that goes on.
    reader_.start(&first);
  }
  return bare_attribute_body();
}

Parser::AttributeBody Parser::bare_attribute_body() {
  const ast::Exprs values = expressions_.expressions();
  return {values, values.size() == 1 && reader_.accept(kDoubleColon) ? types_.type() : nullptr};
}

TypeForm Parser::type_definition(const Token& attribute, const ast::Expr& head, const Type* definition) {
  if (!defines_type(attribute.value))
    reject_form(attribute.location, "bad attribute: -{} takes no type", show(attribute.value));
  const auto* const call = head.try_as<ast::Call>();
  const std::optional<Callee> callee = call != nullptr ? callee_of(*call) : std::nullopt;
  if (!callee || !callee->module.is_none())
    reject_form(attribute.location, "bad -{0}: write -{0} name(Variables) :: Type", show(attribute.value));
  std::vector<const Type*> parts;
  for (const ast::Expr* parameter : call->arguments) {
    const auto* const variable = parameter->try_as<ast::Variable>();
    if (variable == nullptr || variable->id == ast::kWildcard)
      reject_form(start_of(*parameter), "a type's parameter must be a named variable");
    parts.push_back(types_.variable(variable->location, variable->id));
  }
  parts.push_back(definition);
  return {attribute.location, attribute.value, callee->name, copy_all_to<const Type*>(unit_.scratch, parts)};
}

SpecForm Parser::spec(const Token& attribute) {
  const bool is_parenthesised = reader_.accept(kLeftParen);
  Term name = reader_.expect(kAtom).value;
  const Term module =
      reader_.accept(kColon) ? std::exchange(name, reader_.expect(kAtom).value) : Term::none();
  std::vector<Signature> signatures;
  do {
    signatures.push_back(types_.signature());
  } while (reader_.accept(kSemicolon));
  finish(is_parenthesised);
  return {attribute.location,
          attribute.value,
          module,
          {name, signatures.front().arity},
          copy_all_to<Signature>(unit_.scratch, signatures)};
}

RecordForm Parser::record(ast::Location location) {
  const bool is_parenthesised = reader_.accept(kLeftParen);
  const bool is_native = reader_.accept(kHash);
  const Term name = is_native ? expressions_.record_name() : reader_.expect(kAtom).value;
  if (!is_native) reader_.expect(kComma);
  reader_.expect(kLeftBrace);
  std::vector<ast::FieldDeclaration> fields;
  std::vector<const Type*> types;
  for (bool has_more = !reader_.at(kRightBrace); has_more; has_more = reader_.accept(kComma)) {
    fields.push_back(record_field());
    if (reader_.accept(kDoubleColon)) types.push_back(types_.type());
  }
  reader_.expect(kRightBrace);
  finish(is_parenthesised);
  return {{location, name, copy_all_to<ast::FieldDeclaration>(unit_.module.arena, fields), is_native, false},
          copy_all_to<const Type*>(unit_.scratch, types)};
}

ast::FieldDeclaration Parser::record_field() {
  const ast::Expr* const field = expressions_.expression();
  const auto* const match = field->try_as<ast::Match>();
  const ast::Expr& name = match != nullptr ? *match->pattern : *field;
  if (atom_of(name).is_none())
    reject_form(start_of(*field), "bad record field: write name, or name = Default");
  return {name.location, atom_of(name), match != nullptr ? match->value : nullptr, true};
}

}  // namespace clause::syntax
