// Tokens. They travel a form at a time, and the last of a form is always kNoMore.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "jit/syntax/module.h"
#include "rt/term/atom.h"

namespace clause::syntax {

enum class TokenKind : std::uint8_t {
  kAtom,
  kInteger,
  kCharacter,
  kFloat,
  kVariable,
  kString,
  kListSigil,
  kBinarySigil,
  kStray,          // a character that no rule of the grammar uses
  kFunctionName,   // ?FUNCTION_NAME, until the whole form is expanded
  kFunctionArity,  // likewise
  kDot,            // the full stop that ends a form
  kNoMore,
#define CLAUSE_SYMBOL(kind, text) kind,
#define CLAUSE_KEYWORD(kind, text) kind,
#include "jit/syntax/scan/tokens.def"
};

using Characters = std::span<const char32_t>;

struct Token {
  TokenKind kind;
  ast::Location location;
  union {
    Term value;  // of an atom, a number or a character; a keyword's name
    ast::VariableId variable;
    const Characters* characters;  // of a string or a sigil
  };

  bool is(TokenKind other) const { return kind == other; }
  bool is_atom(Term name) const { return kind == TokenKind::kAtom && value == name; }
  bool is_keyword() const { return kind >= TokenKind::kAfter; }
};

using Tokens = std::span<const Token>;

// The spelling of a symbol or a keyword, as an atom.
constexpr Term spelling_of(TokenKind kind) {
  switch (kind) {
#define CLAUSE_SYMBOL(kind, text) \
  case TokenKind::kind: return operator""_atom < text>();
#define CLAUSE_KEYWORD(kind, text) CLAUSE_SYMBOL(kind, text)
#include "jit/syntax/scan/tokens.def"
    default: return Term::none();
  }
}

// As ??Argument spells it.
std::string token_text(const ast::Module& module, const Token& token);

}  // namespace clause::syntax
