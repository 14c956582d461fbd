#include "jit/syntax/text.h"

#include <fmt/format.h>

#include "jit/syntax/scan/characters.h"
#include "rt/term/print.h"

namespace clause::syntax {
namespace {

constexpr std::size_t kMaxShownBytes = 300;

void append_escaped(std::string& text, char32_t character) {
  if (const std::size_t index = kEscapedCharacters.find(character); index != std::u32string_view::npos) {
    text.push_back('\\');
    append_utf8(text, kEscapeLetters[index]);
  } else if (is_blank(character) && character != U'\u00A0') {
    text += fmt::format("\\{:03o}", static_cast<unsigned>(character));
  } else {
    if (character == '\\') text.push_back('\\');
    append_utf8(text, character);
  }
}

}  // namespace

std::string to_utf8(std::span<const char32_t> characters) {
  std::string text;
  for (const char32_t character : characters) append_utf8(text, character);
  return text;
}

std::u32string to_characters(std::string_view utf8) {
  std::u32string characters;
  while (!utf8.empty()) {
    const auto [code_point, size] = decode_utf8(utf8);
    characters.push_back(size != 0 ? code_point : static_cast<unsigned char>(utf8.front()));
    utf8.remove_prefix(std::max(size, 1U));
  }
  return characters;
}

std::string show_character(char32_t character) {
  std::string text = "$";
  append_escaped(text, character);
  return text;
}

std::string show_string(std::span<const char32_t> characters) {
  std::string text = "\"";
  for (const char32_t character : characters) {
    if (character == '"') text.push_back('\\');
    if (character == ' ') {
      text.push_back(' ');
    } else {
      append_escaped(text, character);
    }
  }
  return text + '"';
}

std::string show(Term term) { return print_term(term, kMaxShownBytes); }

std::string show(ast::NameArity name) { return fmt::format("{}/{}", show(name.name), name.arity); }

}  // namespace clause::syntax
