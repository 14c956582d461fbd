#include "jit/syntax/parse/token_reader.h"

#include "jit/syntax/text.h"

namespace clause::syntax {
namespace {

using enum TokenKind;

constexpr std::size_t kMaxShownCharacters = 40;

std::string describe(const ast::Module& module, const Token& token) {
  if (token.is(kDot)) return "the full stop";
  if (!spelling_of(token.kind).is_none()) return fmt::format("'{}'", token_text(module, token));
  const std::u32string text = to_characters(token_text(module, token));
  return to_utf8(text.size() <= kMaxShownCharacters ? text : text.substr(0, kMaxShownCharacters) + U"...");
}

}  // namespace

void TokenReader::reject() const { reject_with_hint(""); }

void TokenReader::reject_instead_of(TokenKind expected) const {
  switch (expected) {
    case kAtom: reject_with_hint(", where an atom belongs");
    case kVariable: reject_with_hint(", where a variable belongs");
    case kInteger: reject_with_hint(", where an integer belongs");
    // A separator could stand here just as well, so naming these would mislead.
    case kDot:
    case kEnd:
    case kRightParen:
    case kRightBrace:
    case kRightBracket:
    case kRightBits: reject();
    default: reject_with_hint(fmt::format(", where '{}' belongs", atom_name(spelling_of(expected))));
  }
}

void TokenReader::reject_with_hint(std::string_view hint) const {
  if (at(kNoMore)) reject_form(next_->location, "syntax error: the text ends before this form does");
  reject_form(next_->location, "syntax error before {}{}", describe(module_, *next_), hint);
}

void TokenReader::reject_nesting() const {
  reject_form(next_->location, "this is nested more than {} deep", kMaxNesting);
}

}  // namespace clause::syntax
