// The classes of characters in Erlang source. Names are made of Latin-1 letters.
#pragma once

#include <array>
#include <string_view>

#include "rt/term/utf8.h"

namespace clause::syntax {

constexpr bool is_digit(char32_t character) { return character >= '0' && character <= '9'; }

constexpr bool is_lower_case(char32_t character) {
  return (character >= 'a' && character <= 'z') ||
         (character >= U'ß' && character <= U'ÿ' && character != U'÷');
}

constexpr bool is_upper_case(char32_t character) {
  return (character >= 'A' && character <= 'Z') ||
         (character >= U'À' && character <= U'Þ' && character != U'×');
}

constexpr bool is_name_character(char32_t character) {
  return is_lower_case(character) || is_upper_case(character) || is_digit(character) || character == '_' ||
         character == '@';
}

constexpr bool is_blank(char32_t character) {
  return character <= ' ' || (character >= 0x80 && character <= 0xA0);
}

// What a string or a character literal may hold.
constexpr bool is_legal_character(char32_t character) {
  return is_code_point(character) && character != 0xFFFE && character != 0xFFFF;
}

// A backslash and one of these letters stands for the character at the same index.
inline constexpr std::u32string_view kEscapeLetters = U"bdefnrstv";
inline constexpr std::u32string_view kEscapedCharacters = U"\b\x7F\x1B\f\n\r \t\v";

// By byte. False for every byte of a longer UTF-8 sequence.
inline constexpr std::array<bool, 256> kIsAsciiNameByte = [] {
  std::array<bool, 256> table{};
  for (char32_t byte = 0; byte < 0x80; ++byte) table[byte] = is_name_character(byte);
  return table;
}();

}  // namespace clause::syntax
