// Reads the fixed shape of a directive, and throws FormError at the first token that does not fit.
#pragma once

#include "jit/syntax/preprocess/macros.h"
#include "jit/syntax/text.h"

namespace clause::syntax {

class DirectiveReader {
 public:
  // `directive` starts with its name. `usage` is what should follow that.
  DirectiveReader(const Unit& unit, Tokens directive, std::string_view usage)
      : unit_(unit), name_(directive.front().value), usage_(usage), rest_(directive.subspan(1)) {}

  Tokens rest() const { return rest_; }

  bool accept(TokenKind kind) {
    if (!rest_.front().is(kind)) return false;
    rest_ = rest_.subspan(1);
    return true;
  }

  const Token& expect(TokenKind kind) {
    const Token& token = rest_.front();
    if (!accept(kind)) reject(token);
    return token;
  }

  std::string_view expect_macro_name() {
    const std::optional<std::string_view> name = macro_name(unit_, rest_.front());
    if (!name) reject(rest_.front());
    rest_ = rest_.subspan(1);
    return *name;
  }

  // Joins adjacent strings.
  std::string expect_string() {
    std::string text = to_utf8(*expect(TokenKind::kString).characters);
    while (rest_.front().is(TokenKind::kString)) text += to_utf8(*expect(TokenKind::kString).characters);
    return text;
  }

  void expect_end() {
    expect(TokenKind::kRightParen);
    expect(TokenKind::kDot);
  }

  // All of (NAME).
  std::string_view expect_only_macro_name() {
    expect(TokenKind::kLeftParen);
    const std::string_view name = expect_macro_name();
    expect_end();
    return name;
  }

  [[noreturn]] void reject(const Token& culprit) const {
    reject_form(culprit.location, "badly formed -{0}: write -{0}{1}.", atom_name(name_), usage_);
  }

 private:
  const Unit& unit_;
  Term name_;
  std::string_view usage_;
  Tokens rest_;
};

}  // namespace clause::syntax
