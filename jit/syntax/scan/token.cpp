#include "jit/syntax/scan/token.h"

#include "jit/syntax/text.h"
#include "rt/term/print.h"

namespace clause::syntax {

std::string token_text(const ast::Module& module, const Token& token) {
  using enum TokenKind;
  switch (token.kind) {
    case kAtom:
    case kInteger:
    case kFloat: return print_term(token.value);
    case kCharacter: return show_character(static_cast<char32_t>(token.value.as_small()));
    case kVariable: return std::string(module.variable_names[token.variable]);
    case kString: return show_string(*token.characters);
    case kListSigil: return "~s" + show_string(*token.characters);
    case kBinarySigil: return "~" + show_string(*token.characters);
    case kStray: return to_utf8(std::array{static_cast<char32_t>(token.value.as_small())});
    case kFunctionName: return "?FUNCTION_NAME";
    case kFunctionArity: return "?FUNCTION_ARITY";
    case kDot: return ".";
    case kNoMore: return "";
    default: return std::string(atom_name(spelling_of(token.kind)));
  }
}

}  // namespace clause::syntax
