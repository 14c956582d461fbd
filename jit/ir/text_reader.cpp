#include "jit/ir/text_reader.h"

#include <fmt/core.h>

#include "jit/ir/printer.h"
#include "rt/term/construct.h"
#include "rt/term/number_text.h"
#include "rt/term/text.h"
#include "rt/term/utf8.h"

namespace clause::ir {
namespace {

constexpr std::size_t kMaxShownBytes = 40;

bool is_digit(char c) { return c >= '0' && c <= '9'; }

// A byte past ASCII is taken for a letter.
bool is_word_byte(std::uint8_t c) { return digit_value(c) < kMaxBase || c == '_' || c == '@' || c >= 0x80; }

}  // namespace

TextReader::Position TextReader::position() {
  at_ = std::min(text_.find_first_not_of(" \t\r", at_), text_.size());
  if (text_.substr(at_).starts_with(';')) at_ = std::min(text_.find('\n', at_), text_.size());
  return at_;
}

void TextReader::fail_at(Position where, std::string message) const {
  ParseError error{.line = 1, .column = 1, .message = std::move(message)};
  for (const char byte : text_.substr(0, where)) {
    if (byte == '\n') ++error.line;
    if (!is_utf8_continuation(static_cast<std::uint8_t>(byte)))
      error.column = byte == '\n' ? 1 : error.column + 1;
  }
  throw error;  // NOLINT(*-throw-by-value-catch-by-reference, *-exception-baseclass)
}

void TextReader::fail_expecting(std::string_view wanted) {
  const std::string_view rest = text_.substr(position());
  const std::string_view token = rest.substr(0, std::min(rest.find_first_of(" \t\r\n"), kMaxShownBytes));
  const std::string found = rest.empty()    ? "the end of the text"
                            : token.empty() ? "the end of the line"
                                            : fmt::format("'{}'", token);
  fail_at(at_, fmt::format("expected {}, but found {}", wanted, found));
}

bool TextReader::is_at_number() {
  const Position digit = position() + (is_at("-") ? 1 : 0);
  return digit < text_.size() && is_digit(text_[digit]);
}

bool TextReader::accept(std::string_view symbol) {
  if (!is_at(symbol)) return false;
  at_ += symbol.size();
  return true;
}

bool TextReader::accept_word(std::string_view word) { return next_word() == word && accept(word); }

void TextReader::expect(std::string_view symbol) {
  if (!accept(symbol)) fail_expecting(fmt::format("'{}'", symbol));
}

void TextReader::skip_empty_lines() {
  while (is_at("\n")) ++at_;
}

void TextReader::end_line() {
  if (!is_at("\n") && !is_at_end()) fail_expecting("the end of the line");
  skip_empty_lines();
}

std::string_view TextReader::next_word() {
  const std::string_view rest = text_.substr(position());
  return {rest.begin(), std::ranges::find_if_not(rest, is_word_byte)};
}

std::string_view TextReader::word(std::string_view wanted) {
  const std::string_view found = next_word();
  if (found.empty()) fail_expecting(wanted);
  at_ += found.size();
  return found;
}

char32_t TextReader::character() {
  const DecodedUtf8 next = decode_utf8(text_.substr(at_));
  if (at_ == text_.size() || next.code_point == '\n') fail_at(at_, "a quote is not closed");
  if (next.size == 0) fail_at(at_, "the text is not UTF-8");
  at_ += next.size;
  return next.code_point;
}

// After the backslash.
char32_t TextReader::escape() {
  const Position start = at_;
  const std::string_view digits = text_.substr(at_, 3);
  unsigned code = 0;
  at_ += static_cast<std::size_t>(std::from_chars(digits.data(), digits.data() + digits.size(), code, 8).ptr -
                                  digits.data());
  if (at_ != start) return code;

  constexpr std::u32string_view kLetters = U"btnvfred\\'\"";
  constexpr std::u32string_view kMeanings = U"\b\t\n\v\f\r\x1b\x7f\\'\"";
  const std::size_t index = kLetters.find(character());
  if (index == std::u32string_view::npos) fail_at(start - 1, "unknown escape");
  return kMeanings[index];
}

std::string TextReader::quoted(char quote) {
  expect({&quote, 1});
  std::string utf8;
  for (char32_t next = character(); next != static_cast<char32_t>(quote); next = character()) {
    append_utf8(utf8, next == '\\' ? escape() : next);
  }
  return utf8;
}

Term TextReader::atom() {
  const Position start = position();
  const std::string name = is_at("'") ? quoted('\'') : std::string(word("an atom"));
  const std::optional<std::size_t> length = utf8_length(name);
  if (!length) fail_at(start, "the text is not UTF-8");
  if (*length > kMaxAtomCharacters) fail_at(start, "the atom is too long");
  const Term interned = intern_atom(name);
  if (interned.is_none()) fail_at(start, "the atom table is full");
  return interned;
}

Term TextReader::erlang_number(Heap& heap) {
  const Position start = position();
  at_ = std::min(text_.find_first_not_of("0123456789", start + 1), text_.size());
  if (!text_.substr(at_).starts_with('.')) {
    const Term integer = parse_integer(heap, text_since(start));
    if (!integer.is_integer()) fail_at(start, "the integer is too large");
    return integer;
  }
  at_ = start + float_prefix_length(text_.substr(start));
  const std::optional<double> value = parse_float(text_since(start));
  if (!value) fail_at(start, "the float is malformed or too large");
  return make_float(heap, *value);
}

Mfa TextReader::mfa() {
  const Term module = atom();
  expect(":");
  const Term name = atom();
  expect("/");
  return {module, name, number<std::uint32_t>("an arity", 0, kMaxArity)};
}

Function& TextReader::function(Names& names, FunctionKind usual) {
  const Position start = position();
  FunctionKind kind = usual;
  // A module may have the name of a kind.
  const auto* const named = std::ranges::find(kFunctionKindNames, next_word());
  if (named != kFunctionKindNames.end() && accept(*named) && !is_at(":")) {
    kind = static_cast<FunctionKind>(named - kFunctionKindNames.begin());
  } else {
    go_back(start);
  }
  const Mfa name = mfa();
  Function* const found = names.function(name, kind);
  if (found == nullptr) fail_at(start, fmt::format("there is no function {}", print(name)));
  return *found;
}

}  // namespace clause::ir
