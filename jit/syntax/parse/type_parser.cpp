#include "jit/syntax/parse/type_parser.h"

#include "jit/syntax/text.h"

namespace clause::syntax {

using enum TokenKind;

const Type* TypeParser::type() {
  Parts members(stack_);
  const Type* first = nullptr;
  do {
    // The name in `Name :: Type` only documents.
    while (reader_.at(kVariable) && reader_.peek(1).is(kDoubleColon)) {
      reader_.take();
      reader_.take();
    }
    const Type* const member = operation(Precedence::kComparison);
    if (first == nullptr) first = member;
    members.add(member);
  } while (reader_.accept(kBar));
  return members.size() == 1 ? first : make(TypeKind::kUnion, first->location, members);
}

const Type* TypeParser::variable(ast::Location location, ast::VariableId id) {
  return make({.kind = TypeKind::kVariable, .location = location, .variable = id});
}

const Type* TypeParser::operation(Precedence loosest) {
  const TokenReader::Level level(reader_);
  const Type* left = primary();
  while (true) {
    const Token& token = reader_.peek();
    const bool is_range = token.is(kRange);
    const Precedence precedence = is_range ? Precedence::kComparison : infix_precedence(token.kind);
    if (precedence < loosest || (precedence < Precedence::kSum && !is_range)) return left;
    reader_.take();
    level.push_down();
    Parts operands(stack_);
    operands.add(left);
    operands.add(operation(right_operand_precedence(precedence)));
    if (is_range) return make(TypeKind::kRange, left->location, operands);
    left = make(TypeKind::kOperator, token.location, operands, spelling_of(token.kind));
  }
}

const Type* TypeParser::primary() {
  const Token& token = reader_.peek();
  Parts parts(stack_);
  if (is_prefix_operator(token.kind)) {
    reader_.take();
    parts.add(operation(Precedence::kPrefix));
    return make(TypeKind::kOperator, token.location, parts, spelling_of(token.kind));
  }
  if (reader_.accept(kAtom)) return named(token);
  if (reader_.accept(kVariable)) return variable(token.location, token.variable);
  if (reader_.accept(kInteger) || reader_.accept(kCharacter))
    return make({TypeKind::kConstant, token.location, token.value});
  if (reader_.accept(kLeftBracket)) return list(token.location);
  if (reader_.accept(kHash)) return reader_.accept(kLeftBrace) ? map(token.location) : record(token.location);
  if (reader_.accept(kLeftBits)) return bits(token.location);
  if (reader_.accept(kFun)) return fun(token.location);
  if (reader_.accept(kLeftBrace)) {
    add_types_until(kRightBrace, parts);
    return make(TypeKind::kProduct, token.location, parts);
  }
  if (!reader_.accept(kLeftParen)) reader_.reject();
  const Type* const inner = type();
  reader_.expect(kRightParen);
  return inner;
}

const Type* TypeParser::named(const Token& first) {
  if (!reader_.at(kColon) && !reader_.at(kLeftParen))
    return make({TypeKind::kConstant, first.location, first.value});
  const bool is_remote = reader_.accept(kColon);
  const Term name = is_remote ? reader_.expect(kAtom).value : first.value;
  reader_.expect(kLeftParen);
  Parts arguments(stack_);
  add_types_until(kRightParen, arguments);
  return make(TypeKind::kNamed, first.location, arguments, name, is_remote ? first.value : Term::none());
}

const Type* TypeParser::list(ast::Location location) {
  Parts element(stack_);
  if (!reader_.at(kRightBracket)) {
    element.add(type());
    if (reader_.accept(kComma)) reader_.expect(kEllipsis);
  }
  reader_.expect(kRightBracket);
  return make(TypeKind::kProduct, location, element);
}

const Type* TypeParser::map(ast::Location location) {
  Parts parts(stack_);
  until(kRightBrace, [&] {
    parts.add(type());
    if (!reader_.accept(kAssociateExactly)) reader_.expect(kAssociate);
    parts.add(type());
  });
  return make(TypeKind::kProduct, location, parts);
}

const Type* TypeParser::record(ast::Location location) {
  Term name = reader_.expect(kAtom).value;
  const Term module = reader_.accept(kColon) ? std::exchange(name, expressions_.record_name()) : Term::none();
  reader_.expect(kLeftBrace);
  Parts fields(stack_);
  until(kRightBrace, [&] {
    const Token& field = reader_.expect(kAtom);
    reader_.expect(kDoubleColon);
    const Type* const value = type();
    fields.add(make({TypeKind::kField, field.location, field.value, {copy_to(unit_.scratch, value), 1}}));
  });
  return make(TypeKind::kRecord, location, fields, name, module);
}

// <<>>, <<_:Size>>, <<_:_*Unit>> or <<_:Size, _:_*Unit>>
const Type* TypeParser::bits(ast::Location location) {
  Parts sizes(stack_);
  for (bool has_more = !reader_.at(kRightBits); has_more;) {
    expect_wildcard();
    reader_.expect(kColon);
    const bool is_unit = sizes.size() == 1 || (reader_.at(kVariable) && reader_.peek(1).is(kStar));
    if (is_unit) {
      expect_wildcard();
      reader_.expect(kStar);
    }
    sizes.add(operation(Precedence::kComparison));
    has_more = !is_unit && reader_.accept(kComma);
  }
  reader_.expect(kRightBits);
  return make(TypeKind::kBits, location, sizes);
}

void TypeParser::expect_wildcard() {
  const Token& token = reader_.expect(kVariable);
  if (token.variable != ast::kWildcard) reject_form(token.location, "bad binary type: only _ can stand here");
}

const Type* TypeParser::fun(ast::Location location) {
  Parts parts(stack_);
  reader_.expect(kLeftParen);
  if (!reader_.at(kRightParen)) {
    location = reader_.expect(kLeftParen).location;
    if (reader_.accept(kEllipsis)) {
      reader_.expect(kRightParen);
    } else {
      add_types_until(kRightParen, parts);
    }
    reader_.expect(kArrow);
    parts.add(type());
  }
  reader_.expect(kRightParen);
  return make(TypeKind::kProduct, location, parts);
}

Signature TypeParser::signature() {
  const ast::Location location = reader_.expect(kLeftParen).location;
  Parts parts(stack_);
  add_types_until(kRightParen, parts);
  const auto arity = static_cast<std::uint32_t>(parts.size());
  reader_.expect(kArrow);
  parts.add(type());
  for (bool has_more = reader_.accept(kWhen); has_more; has_more = reader_.accept(kComma))
    add_constraint(parts);
  return {location, arity, parts.keep_in(unit_.scratch)};
}

// Variable :: Type, or the older is_subtype(Variable, Type).
void TypeParser::add_constraint(Parts& parts) {
  const Token& first = reader_.peek();
  const Type* subject = nullptr;
  const Type* bound = nullptr;
  if (reader_.accept(kAtom)) {
    if (!reader_.at(kLeftParen)) reader_.reject();
    const Types sides = named(first)->parts;
    if (first.value != "is_subtype"_atom || sides.size() != 2)
      reject_form(first.location, "{} is not a constraint: write Variable :: Type", show(first.value));
    subject = sides[0];
    bound = sides[1];
  } else {
    subject = variable(first.location, reader_.expect(kVariable).variable);
    reader_.expect(kDoubleColon);
    bound = type();
  }
  if (subject->variable == ast::kWildcard)
    reject_form(subject->location, "a constraint must be on a named type variable");
  parts.add(subject);
  parts.add(bound);
}

}  // namespace clause::syntax
