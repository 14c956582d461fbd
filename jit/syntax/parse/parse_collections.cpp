// Tuples, lists, maps, records and comprehensions.
#include "jit/syntax/parse/expression_parser.h"

namespace clause::syntax {

using enum TokenKind;

const ast::Expr* ExpressionParser::tuple() {
  const ast::Location location = reader_.take().location;
  const ast::Exprs elements = closed_by(kRightBrace, [this] { return expression(); });
  if (elements.size() > kMaxTupleSize)
    reject_form(location, "a tuple is limited to {} elements", kMaxTupleSize);
  return make<ast::Tuple>(location, elements);
}

const ast::Expr* ExpressionParser::list(Grammar grammar) {
  const ast::Location location = reader_.take().location;
  if (reader_.accept(kRightBracket)) return make<ast::List>(location, ast::Exprs(), nullptr);
  const ast::Exprs elements = expressions();
  if (grammar == Grammar::kExpression && reader_.at(kDoubleBar)) {
    return make<ast::Comprehension>(location, ast::Collection::kList, elements,
                                    std::span<const ast::Association>(), qualifiers(kRightBracket));
  }
  const ast::Expr* const tail = reader_.accept(kBar) ? expression() : nullptr;
  reader_.expect(kRightBracket);
  return make<ast::List>(location, elements, tail);
}

const ast::Expr* ExpressionParser::map(const ast::Expr* base, bool may_be_comprehension) {
  const ast::Location location = reader_.take().location;
  reader_.expect(kLeftBrace);
  std::span<const ast::Association> associations;
  if (!reader_.at(kRightBrace)) associations = separated_by(kComma, [this] { return association(); });
  if (may_be_comprehension && reader_.at(kDoubleBar))
    return make<ast::Comprehension>(location, ast::Collection::kMap, ast::Exprs(), associations,
                                    qualifiers(kRightBrace));
  reader_.expect(kRightBrace);
  return make<ast::Map>(location, base, associations);
}

ast::Association ExpressionParser::association() {
  const ast::Expr* const key = expression();
  const Token& arrow = reader_.at(kAssociateExactly) ? reader_.take() : reader_.expect(kAssociate);
  return {arrow.location, key, expression(), arrow.is(kAssociateExactly)};
}

Term ExpressionParser::record_name() {
  const Token& token = reader_.peek();
  if (reader_.accept(kVariable)) return unit_.atom(unit_.variable_name(token.variable), token.location);
  return (token.is_keyword() ? reader_.take() : reader_.expect(kAtom)).value;
}

const ast::Expr* ExpressionParser::record(const ast::Expr* base, bool may_be_qualified) {
  const Token& hash = reader_.take();
  ast::RecordName name{Term::none(), Term::none()};
  const bool starts_with_atom = hash.is(kHash) && reader_.at(kAtom);
  if (hash.is(kHash)) name.name = record_name();
  if (may_be_qualified && starts_with_atom && reader_.accept(kColon)) name = {name.name, record_name()};

  const bool may_be_index = starts_with_atom && name.module.is_none();
  if ((base != nullptr || may_be_index) && reader_.accept(kPeriod)) {
    const Token& field = reader_.expect(kAtom);
    if (base == nullptr) return make<ast::RecordIndex>(hash.location, name.name, field.value, field.location);
    return make<ast::RecordField>(hash.location, base, name, field.value, field.location);
  }
  reader_.expect(kLeftBrace);
  return make<ast::Record>(hash.location, base, name,
                           closed_by(kRightBrace, [this] { return field_value(); }));
}

ast::FieldValue ExpressionParser::field_value() {
  const Token& name = reader_.at(kVariable) ? reader_.take() : reader_.expect(kAtom);
  reader_.expect(kMatch);
  if (name.is(kVariable) && name.variable != ast::kWildcard)
    unit_.reporter.error(name.location, "a record field is named by an atom or _, not by the variable '{}'",
                         unit_.variable_name(name.variable));
  return {name.location, name.is(kAtom) ? name.value : Term::none(), expression()};
}

std::span<const ast::Qualifier> ExpressionParser::qualifiers(TokenKind closer) {
  reader_.take();
  // Each qualifier runs inside the one before it.
  const TokenReader::Level level(reader_);
  const auto result = separated_by(kComma, [&] {
    level.push_down();
    return qualifier();
  });
  reader_.expect(closer);
  return result;
}

ast::Qualifier ExpressionParser::qualifier() {
  const ast::Qualifier first = filter_or_generator();
  if (reader_.at(kZip)) {
    Gatherer<ast::Generator> zipped = gather<ast::Generator>();
    for (ast::Qualifier next = first;; next = filter_or_generator()) {
      if (next.filter != nullptr)
        unit_.reporter.error(next.filter->location, "only generators can be zipped with &&");
      if (next.filter == nullptr) zipped.add(next.generators.front());
      if (!reader_.accept(kZip)) return {nullptr, keep(zipped)};
    }
  }
  const auto* const match = first.filter != nullptr ? first.filter->try_as<ast::Match>() : nullptr;
  if (match == nullptr || !unit_.features.compr_assign) return first;
  const ast::Expr* const source = make<ast::List>(match->value->location, keep_one(match->value), nullptr);
  return {nullptr, keep_one(ast::Generator{match->location, ast::Collection::kList, true, nullptr,
                                           match->pattern, source})};
}

ast::Qualifier ExpressionParser::filter_or_generator() {
  const bool starts_as_binary = reader_.at(kLeftBits);
  ast::Generator generator{.collection = ast::Collection::kList, .pattern = expression()};
  if (reader_.accept(kAssociateExactly)) {
    generator.collection = ast::Collection::kMap;
    generator.key = std::exchange(generator.pattern, expression());
    if (!reader_.at(kFrom) && !reader_.at(kStrictFrom)) reader_.reject();
  } else if (reader_.at(kBitsFrom) || reader_.at(kStrictBitsFrom)) {
    generator.collection = ast::Collection::kBinary;
    if (!starts_as_binary || generator.pattern->kind != ast::ExprKind::kBinary) reader_.reject();
  } else if (!reader_.at(kFrom) && !reader_.at(kStrictFrom)) {
    return {generator.pattern, {}};
  }
  const Token& arrow = reader_.take();
  generator.location = arrow.location;
  generator.is_strict = arrow.is(kStrictFrom) || arrow.is(kStrictBitsFrom);
  generator.source = expression();
  return {nullptr, keep_one(generator)};
}

}  // namespace clause::syntax
