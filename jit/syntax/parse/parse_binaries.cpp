// The bit syntax. A segment's specifiers are checked here, as they are turned into its type.
#include "jit/syntax/parse/expression_parser.h"
#include "jit/syntax/text.h"
#include "jit/syntax/tree.h"

namespace clause::syntax {
namespace {

using enum TokenKind;

class Specifiers {
 public:
  void add(Term name) {
    switch (name.word()) {
      case "integer"_atom.word():
      case "float"_atom.word():
      case "binary"_atom.word():
      case "utf8"_atom.word():
      case "utf16"_atom.word():
      case "utf32"_atom.word(): return set(type_, name, "type");
      case "bytes"_atom.word():
      case "bits"_atom.word():
      case "bitstring"_atom.word():
        set(type_, "binary"_atom, "type");
        return set(unit_, Term::small(name == "bytes"_atom ? 8 : 1), "unit");
      case "big"_atom.word():
      case "little"_atom.word():
      case "native"_atom.word(): return set(endianness_, name, "endianness");
      case "signed"_atom.word():
      case "unsigned"_atom.word(): return set(signedness_, name, "signedness");
      default: return fail(fmt::format("bit type {} is undefined", show(name)));
    }
  }

  void add(Term name, Term value) {
    constexpr std::uint32_t kMaxUnit = 256;
    if (name != "unit"_atom) return fail(fmt::format("bit type {}:{} is undefined", show(name), show(value)));
    if (to_arity(value) - 1 >= kMaxUnit) return fail("a segment's unit must be from 1 to 256");
    set(unit_, value, "unit");
  }

  BitSegment finish(bool has_written_size) {
    using enum BitSegment::Type;
    const BitSegment::Type type = segment_type();
    const bool is_number = type == kInteger || type == kFloat;
    if (is_number && !has_written_size && !unit_.is_none()) fail("a segment with a unit needs a size too");
    if (!is_number && type != kBits && (has_written_size || !unit_.is_none()))
      fail("a utf8, utf16 or utf32 segment takes neither a size nor a unit");
    if (!problem_.empty()) return {};
    const std::uint32_t default_unit = type == kBits ? 8 : 1;
    const bool is_native_little = endianness_ == "native"_atom && std::endian::native == std::endian::little;
    return {.type = type,
            .is_signed = signedness_ == "signed"_atom,
            .is_little_endian = endianness_ == "little"_atom || is_native_little,
            .has_size = is_number || has_written_size,
            .unit = unit_.is_none() ? default_unit : to_arity(unit_)};
  }

  // The first, or empty.
  const std::string& problem() const { return problem_; }

 private:
  BitSegment::Type segment_type() const {
    switch (type_.word()) {
      case "float"_atom.word(): return BitSegment::Type::kFloat;
      case "binary"_atom.word(): return BitSegment::Type::kBits;
      case "utf8"_atom.word(): return BitSegment::Type::kUtf8;
      case "utf16"_atom.word(): return BitSegment::Type::kUtf16;
      case "utf32"_atom.word(): return BitSegment::Type::kUtf32;
      default: return BitSegment::Type::kInteger;
    }
  }

  void set(Term& property, Term value, std::string_view what) {
    if (!property.is_none() && property != value)
      fail(fmt::format("a segment's {} cannot be both {} and {}", what, show(property), show(value)));
    property = value;
  }

  void fail(std::string problem) {
    if (problem_.empty()) problem_ = std::move(problem);
  }

  Term type_ = Term::none();
  Term unit_ = Term::none();
  Term endianness_ = Term::none();
  Term signedness_ = Term::none();
  std::string problem_;
};

}  // namespace

const ast::Expr* ExpressionParser::binary(Grammar grammar) {
  const TokenReader::Level level(reader_);
  const ast::Location location = reader_.take().location;
  Gatherer<ast::Segment> segments = gather<ast::Segment>();
  if (!reader_.at(kRightBits)) {
    const bool may_be_template = grammar == Grammar::kExpression && !is_prefix_operator(reader_.peek().kind);
    const ast::Expr* const first = segment_value();
    if (may_be_template && reader_.at(kDoubleBar)) {
      return make<ast::Comprehension>(location, ast::Collection::kBinary, keep_one(first),
                                      std::span<const ast::Association>(), qualifiers(kRightBits));
    }
    segments.add(segment(first));
    while (reader_.accept(kComma)) segments.add(segment(segment_value()));
  }
  reader_.expect(kRightBits);
  return make<ast::Binary>(location, keep(segments));
}

const ast::Expr* ExpressionParser::segment_value() {
  if (!is_prefix_operator(reader_.peek().kind)) return primary();
  const TokenReader::Level level(reader_);
  const Token& token = reader_.take();
  return make<ast::Unary>(token.location, spelling_of(token.kind), primary());
}

ast::Segment ExpressionParser::segment(const ast::Expr* value) {
  const ast::Location location = start_of(*value);
  const ast::Expr* const size = reader_.accept(kColon) ? primary() : nullptr;
  if (!reader_.accept(kSlash)) return {location, value, size, BitSegment(), false};
  Specifiers specifiers;
  do {
    const Term name = reader_.expect(kAtom).value;
    if (reader_.accept(kColon)) {
      specifiers.add(name, reader_.expect(kInteger).value);
    } else {
      specifiers.add(name);
    }
  } while (reader_.accept(kMinus));
  const BitSegment type = specifiers.finish(size != nullptr);
  if (!specifiers.problem().empty()) unit_.reporter.error(location, "{}", specifiers.problem());
  return {location, value, size, type, true};
}

}  // namespace clause::syntax
