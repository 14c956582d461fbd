#include "jit/lower/pattern.h"

#include <algorithm>
#include <ranges>

#include "jit/lower/free_variables.h"
#include "jit/syntax/queries.h"
#include "rt/base/check.h"
#include "rt/heap/literals.h"
#include "rt/term/atom.h"
#include "rt/term/bit_syntax.h"
#include "rt/term/bits.h"
#include "rt/term/construct.h"
#include "rt/term/number.h"

namespace clause::lower {
namespace {

using ast::ExprKind;
using Shape = Pattern::Shape;

// Shorter text is matched a character at a time, so that clauses share their common starts.
constexpr std::size_t kMaxSplitText = 24;

// The elements of a wider tuple are read as they are tested, rather than all being live from the start.
constexpr std::size_t kMaxNarrowTuple = 256;

// The bytes of a string segment that has neither a size nor a type other than UTF. Otherwise none.
Term encode_text(Heap& heap, const ast::Segment& segment) {
  const auto* string = segment.value->try_as<ast::String>();
  if (string == nullptr || segment.size != nullptr) return Term::none();
  const bool is_bytes =
      segment.type.type == BitSegment::Type::kInteger && !segment.type.is_signed &&
      std::ranges::all_of(string->characters, [](char32_t character) { return character < 256; });
  if (!is_bytes && segment.type.has_size) return Term::none();
  std::vector<Term> segments;
  for (const char32_t character : string->characters) {
    segments.insert(segments.end(), {segment.type.encode(), Term::small(character), Term::small(8)});
  }
  return build_bits(heap, segments);
}

}  // namespace

const ast::RecordDeclaration* find_tuple_record(const ast::Module& module, ast::RecordName name) {
  const auto found = module.records.find(name.name);
  return !name.module.is_none() || found == module.records.end() || found->second.is_native ? nullptr
                                                                                            : &found->second;
}

NativeRecordName native_record_name(const ast::Module& module, ast::RecordName name) {
  if (name.name.is_none()) return {module.name, Term::nil(), Term::nil()};
  if (!name.module.is_none()) return {Term::nil(), name.module, name.name};
  const auto imported = module.imported_records.find(name.name);
  return {module.name, imported == module.imported_records.end() ? module.name : imported->second, name.name};
}

const Pattern* PatternMaker::make(const ast::Expr& expr) {
  switch (expr.kind) {
    case ExprKind::kVariable: return variable(expr.as<ast::Variable>().id);
    case ExprKind::kLiteral: return constant(expr.as<ast::Literal>().value);
    case ExprKind::kString: {
      const std::span<const char32_t> characters = expr.as<ast::String>().characters;
      if (characters.size() <= kMaxSplitText) return with_prefix(expr, constant(Term::nil()));
      ListBuilder list(heap_);
      for (const char32_t character : characters) list.push(Term::small(character));
      return constant(list.finish());
    }
    case ExprKind::kList: return with_prefix(expr, constant(Term::nil()));
    case ExprKind::kTuple: {
      std::vector<const Pattern*> elements;
      for (const ast::Expr* element : expr.as<ast::Tuple>().elements) elements.push_back(make(*element));
      return tuple(std::move(elements));
    }
    case ExprKind::kMatch:
      return add({.parts = {make(*expr.as<ast::Match>().pattern), make(*expr.as<ast::Match>().value)}});
    case ExprKind::kMap: return map(expr.as<ast::Map>());
    case ExprKind::kRecord: return record(expr.as<ast::Record>());
    case ExprKind::kRecordIndex: {
      const auto& index = expr.as<ast::RecordIndex>();
      const auto fields = module_.records.at(index.record).fields;
      return constant(Term::small(
          2 + (std::ranges::find(fields, index.field, &ast::FieldDeclaration::name) - fields.begin())));
    }
    case ExprKind::kBinary:
      return bits(expr.as<ast::Binary>(), add({.shape = Shape::kBitsEnd}), Values::kMatched);
    default: break;
  }
  if (const auto* append = expr.try_as<ast::Operator>(); append != nullptr && append->name == "++"_atom) {
    return with_prefix(*append->left, make(*append->right));
  }
  // An expression that would raise gives none, which no value matches.
  return constant(ast::constant_value(expr, heap_));
}

const Pattern* PatternMaker::variable(ast::VariableId id) {
  return id == ast::kWildcard ? anything() : add({.shape = Shape::kVariable, .variable = id});
}

const Pattern* PatternMaker::constant(Term value) {
  if (value.is_none()) return add({.parts = {constant(Term::nil()), constant(Term::small(0))}});
  return add(
      {.shape = value.is_immediate() ? Shape::kImmediate : Shape::kLiteral, .constant = make_literal(value)});
}

const Pattern* PatternMaker::tuple(std::vector<const Pattern*> elements) {
  if (elements.size() <= kMaxNarrowTuple) return add({.shape = Shape::kTuple, .parts = std::move(elements)});
  Pattern all{.parts = {add({.shape = Shape::kTuple, .parts = std::vector(elements.size(), anything())})}};
  for (std::int64_t index = 0; const Pattern* element : elements) {
    all.parts.push_back(
        add({.shape = Shape::kElement, .parts = {element}, .constant = Term::small(index++)}));
  }
  return add(std::move(all));
}

const Pattern* PatternMaker::cons(const Pattern* head, const Pattern* tail) {
  return add({.shape = Shape::kCons, .parts = {head, tail}});
}

// `tail` follows a list that is proper. An improper list has its own.
const Pattern* PatternMaker::with_prefix(const ast::Expr& list, const Pattern* tail) {
  if (const auto* string = list.try_as<ast::String>()) {
    for (const char32_t character : std::views::reverse(string->characters)) {
      tail = cons(constant(Term::small(character)), tail);
    }
    return tail;
  }
  const auto& cells = list.as<ast::List>();
  if (cells.tail != nullptr) {
    const bool continues = cells.tail->kind == ExprKind::kList || cells.tail->kind == ExprKind::kString;
    tail = continues ? with_prefix(*cells.tail, tail) : make(*cells.tail);
  }
  for (const ast::Expr* element : std::views::reverse(cells.elements)) {
    tail = cons(make(*element), tail);
  }
  return tail;
}

const Pattern* PatternMaker::map(const ast::Map& map) {
  Pattern pattern{.shape = Shape::kMap};
  for (const ast::Association& association : map.associations) {
    pattern.parts.push_back(
        add({.shape = Shape::kMapKey, .parts = {make(*association.value)}, .expr = association.key}));
  }
  return add(std::move(pattern));
}

const Pattern* PatternMaker::record(const ast::Record& record) {
  const ast::RecordDeclaration* declaration = find_tuple_record(module_, record.record);
  if (declaration == nullptr) {
    Pattern pattern{.shape = Shape::kNativeRecord, .record = native_record_name(module_, record.record)};
    for (const ast::FieldValue& field : record.fields) {
      pattern.parts.push_back(
          add({.shape = Shape::kRecordField, .parts = {make(*field.value)}, .constant = field.name}));
    }
    return add(std::move(pattern));
  }
  const auto others = std::ranges::find(record.fields, Term::none(), &ast::FieldValue::name);
  const Pattern* const otherwise = others == record.fields.end() ? anything() : make(*others->value);
  std::vector<const Pattern*> elements = {constant(declaration->name)};
  for (const ast::FieldDeclaration& field : declaration->fields) {
    const auto given = std::ranges::find(record.fields, field.name, &ast::FieldValue::name);
    elements.push_back(given == record.fields.end() ? otherwise : make(*given->value));
  }
  return tuple(std::move(elements));
}

const Pattern* PatternMaker::prefix(const ast::Binary& binary, const Pattern* rest) {
  return bits(binary, whole_rest(rest), Values::kMatched);
}

const Pattern* PatternMaker::prefix_extent(const ast::Binary& binary, const Pattern* rest) {
  return bits(binary, whole_rest(rest), Values::kSkipped);
}

const Pattern* PatternMaker::whole_rest(const Pattern* rest) {
  return add({.shape = Shape::kSegment,
              .parts = {rest, add({.shape = Shape::kBitsEnd})},
              .segment = BitSegment::whole()});
}

const Pattern* PatternMaker::bits(const ast::Binary& binary, const Pattern* end, Values values) {
  boost::unordered_flat_map<ast::VariableId, std::size_t> first_segments;
  for (std::size_t i = 0; i < binary.segments.size(); ++i) {
    if (const auto* named = binary.segments[i].value->try_as<ast::Variable>())
      first_segments.emplace(named->id, i);
  }
  const Pattern* next = end;
  for (std::size_t i = binary.segments.size(); i-- != 0;) {
    const ast::Segment& source = binary.segments[i];
    const auto is_earlier = [&](ast::VariableId id) {
      const auto first = first_segments.find(id);
      return first != first_segments.end() && first->second < i;
    };
    const auto earlier =
        source.size == nullptr ? std::vector<ast::VariableId>() : used_in(*source.size, is_earlier);
    const bool is_skipped = values == Values::kSkipped;
    if (const Term bytes = is_skipped ? Term::none() : encode_text(heap_, source); !bytes.is_none()) {
      next = text(bytes, next);
    } else if (const auto* string = source.value->try_as<ast::String>()) {
      for (const char32_t character : std::views::reverse(string->characters)) {
        next = segment(source, is_skipped ? anything() : constant(Term::small(character)), next, earlier,
                       values);
      }
    } else {
      // Measuring keeps a variable, which a later size may use, but does not compare it with itself.
      const auto* named = source.value->try_as<ast::Variable>();
      const bool is_kept = !is_skipped || (named != nullptr && source.type.type != BitSegment::Type::kFloat &&
                                           !is_earlier(named->id));
      next = segment(source, is_kept ? segment_value(source) : anything(), next, earlier, values);
    }
  }
  return add({.shape = Shape::kBits, .parts = {next}});
}

const Pattern* PatternMaker::text(Term bits, const Pattern* next) {
  const BinaryBytes bytes(bits);
  if (bytes.size() > kMaxSplitText) {
    const auto size_bits = static_cast<std::int64_t>(bit_size(bits));
    return add({.shape = Shape::kText,
                .parts = {next},
                .constant = make_literal(bits),
                .size_bits = size_bits,
                .min_size_bits = size_bits + next->min_size_bits});
  }
  for (std::size_t i = bytes.size(); i-- != 0;) {
    next = add({.shape = Shape::kSegment,
                .parts = {constant(Term::small(bytes.data()[i])), next},
                .size_bits = 8,
                .min_size_bits = 8 + next->min_size_bits});
  }
  return next;
}

const Pattern* PatternMaker::segment_value(const ast::Segment& source) {
  if (source.type.type == BitSegment::Type::kFloat && source.value->kind != ExprKind::kVariable) {
    const std::optional<double> number = to_double(ast::constant_value(*source.value, heap_));
    return constant(number ? make_float(heap_, *number) : Term::none());
  }
  return make(*source.value);
}

const Pattern* PatternMaker::segment(const ast::Segment& source, const Pattern* value, const Pattern* next,
                                     const std::vector<ast::VariableId>& earlier_variables, Values values) {
  Pattern pattern{.shape = Shape::kSegment, .parts = {value, next}, .segment = source.type};
  if (values == Values::kSkipped && source.type.type == BitSegment::Type::kFloat) {
    pattern.segment.type = BitSegment::Type::kInteger;
  }
  if (source.type.has_size) {
    const Term size = source.size == nullptr ? Term::small(default_size(source.type))
                                             : ast::constant_value(*source.size, heap_);
    if (size.is_small() && size.as_small() >= 0 && std::cmp_less_equal(size.as_small(), kMaxBitSize)) {
      pattern.size_bits = size.as_small() * source.type.unit;
    } else {
      pattern.expr = source.size;
      pattern.earlier_variables = earlier_variables;
    }
  }
  pattern.min_size_bits = std::max<std::int64_t>(pattern.size_bits, 0) + next->min_size_bits;
  return add(std::move(pattern));
}

}  // namespace clause::lower
