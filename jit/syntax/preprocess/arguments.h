// Splits the arguments of a macro's use.
#pragma once

#include <optional>

#include "jit/syntax/scan/token.h"

namespace clause::syntax {

struct MacroArguments {
  std::vector<Tokens> values;
  std::size_t token_count;  // with the parentheses and the commas
};

// Nothing, unless `tokens` start with a parenthesis. Throws FormError at `location`.
std::optional<MacroArguments> split_arguments(Tokens tokens, std::string_view macro, ast::Location location);

}  // namespace clause::syntax
