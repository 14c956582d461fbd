// Characters and names as text, for messages and for printing source.
#pragma once

#include <span>
#include <string>

#include "jit/syntax/module.h"

namespace clause::syntax {

std::string to_utf8(std::span<const char32_t> characters);
// A byte that is not part of valid UTF-8 stands for itself.
std::u32string to_characters(std::string_view utf8);

// As literals, such as $\n and "a\"b".
std::string show_character(char32_t character);
std::string show_string(std::span<const char32_t> characters);

// For a message: a long term is cut short.
std::string show(Term term);
std::string show(ast::NameArity name);

}  // namespace clause::syntax
