// Characters, quoted atoms, strings and sigils.
#include "jit/syntax/scan/characters.h"
#include "jit/syntax/scan/scanner.h"
#include "jit/syntax/text.h"
#include "rt/term/number_text.h"

namespace clause::syntax {
namespace {

using enum TokenKind;

// 0 if a sigil cannot open with this.
char closer_of(char opener) {
  constexpr std::string_view kOpeners = "([{</|#`'\"";
  constexpr std::string_view kClosers = ")]}>/|#`'\"";
  const std::size_t index = kOpeners.find(opener);
  return index == std::string_view::npos ? '\0' : kClosers[index];
}

char32_t named_escape(char32_t letter) {
  const std::size_t index = kEscapeLetters.find(letter);
  return index == std::u32string_view::npos ? letter : kEscapedCharacters[index];
}

std::optional<char32_t> control_escape(char32_t letter) {
  if (letter == '?') return 0x7F;
  if ((letter >= '@' && letter <= '_') || (letter >= 'a' && letter <= 'z')) return letter & 0x1F;
  return std::nullopt;
}

}  // namespace

void Scanner::scan_character() {
  const ast::Location start = here();
  ++at_;
  if (at_end()) return fail(start, "the file ends inside this character literal");
  add(kCharacter, start, Term::small(take_text_character(false, start)));
}

void Scanner::scan_quoted_atom() {
  const ast::Location start = here();
  characters_.clear();
  take_quoted('\'', false, "atom");
  add(kAtom, start, make_atom(to_utf8(characters_), start));
}

void Scanner::scan_sigil() {
  const ast::Location start = here();
  ++at_;
  const std::string_view name = take_name();
  if (closer_of(*at_) == '\0') return fail(here(), "a sigil needs a string here");
  const bool is_list = name == "s" || name == "S";
  const bool is_verbatim = name.empty() ? at_triple_quote() : name != "s" && name != "b";
  scan_string(is_list ? kListSigil : kBinarySigil, start, is_verbatim);
  if (!is_list && !name.empty() && name != "b" && name != "B")
    fail(start, "unknown sigil: there are ~, ~b, ~B, ~s and ~S");
  const ast::Location suffix = here();
  if (!take_name().empty()) fail(suffix, "a sigil takes no suffix");
}

void Scanner::scan_string(TokenKind kind, ast::Location start, bool is_verbatim) {
  characters_.clear();
  if (at_triple_quote()) {
    take_triple_quoted(is_verbatim);
  } else {
    take_quoted(closer_of(*at_), is_verbatim, "string");
  }
  if (*at_ == '"') fail(here(), "adjacent strings need white space between them");
  const Characters kept =
      in_documentation() ? Characters() : copy_all_to<char32_t>(unit_.module.arena, characters_);
  add(kind, start).characters = copy_to(unit_.scratch, kept);
}

bool Scanner::in_documentation() const {
  const std::vector<Token>& tokens = form_->tokens;
  return tokens.size() >= 2 && tokens[0].is(kMinus) &&
         (tokens[1].is_atom("doc"_atom) || tokens[1].is_atom("moduledoc"_atom));
}

void Scanner::take_quoted(char closer, bool is_verbatim, std::string_view what) {
  ++at_;
  const ast::Location start = here();
  while (*at_ != closer) {
    if (at_end()) return fail(start, fmt::format("unterminated {}: the closing {} is missing", what, closer));
    characters_.push_back(take_text_character(is_verbatim, here()));
  }
  ++at_;
}

// The closing line is found first, since its indentation is taken off all the others.
void Scanner::take_triple_quoted(bool is_verbatim) {
  const char* const opening = at_;
  while (*at_ == '"') ++at_;
  const std::string_view quotes(opening, at_);
  const char* const first_line_end = end_of_line(at_);
  const std::optional<std::string_view> indent = find_closing_indent(first_line_end, quotes);
  if (!indent) {
    fail(here(), fmt::format("unterminated string: no line starts with the closing {}", quotes));
    while (!at_end()) take_character();
    return;
  }
  while (at_ != first_line_end && is_blank(peek_character())) take_character();
  if (at_ != first_line_end) fail(here(), "the text of a triple-quoted string must start on the next line");
  start_line(first_line_end + 1);
  while (at_ != indent->data()) take_indented_line(*indent, is_verbatim);
  while (at_ != indent->data() + indent->size() + quotes.size()) take_character();
}

std::optional<std::string_view> Scanner::find_closing_indent(const char* line_end,
                                                             std::string_view quotes) const {
  while (line_end != end_) {
    const char* const line = line_end + 1;
    line_end = end_of_line(line);
    std::string_view rest(line, line_end);
    while (!rest.empty() && is_blank(decode_utf8(rest).code_point))
      rest.remove_prefix(decode_utf8(rest).size);
    if (rest.starts_with(quotes)) return std::string_view(line, rest.data());
  }
  return std::nullopt;
}

// `indent` lies at the start of the closing line.
void Scanner::take_indented_line(std::string_view indent, bool is_verbatim) {
  const char* const next_line = end_of_line(at_) + 1;
  std::string_view line(at_, next_line - 1);
  if (line.ends_with('\r')) line.remove_suffix(1);
  if (!line.empty()) {
    const auto shared = std::ranges::mismatch(line, indent).in1 - line.begin();
    for (const char* const text = at_ + shared; at_ < text;) take_character();
    if (shared != std::ssize(indent))
      fail(here(), "this line is indented less than its string's closing quotes");
  }
  const std::uint32_t line_number = line_;
  if (!is_verbatim || !in_documentation()) {
    // The last line's end is no part of the string.
    const char* const text_end = next_line == indent.data() ? line.data() + line.size() : next_line;
    while (at_ < text_end) characters_.push_back(take_text_character(is_verbatim, here()));
    if (at_ > text_end) characters_.pop_back();
  }
  if (line_ == line_number) start_line(next_line);
}

char32_t Scanner::take_text_character(bool is_verbatim, ast::Location start) {
  std::optional<char32_t> character = take_character();
  if (*character == '\\' && !is_verbatim) character = take_escape();
  if (character && is_legal_character(*character)) return *character;
  fail(start, "illegal character or escape sequence");
  return '?';
}

std::optional<char32_t> Scanner::take_escape() {
  if (at_end()) return std::nullopt;
  if (digit_value(*at_) < 8) {
    char32_t value = 0;
    for (int count = 0; count < 3 && digit_value(*at_) < 8; ++count) value = value * 8 + digit_value(*at_++);
    return value;
  }
  const char32_t letter = take_character();
  if (letter == 'x') return take_hexadecimal_escape();
  if (letter != '^') return named_escape(letter);
  const std::optional<char32_t> control = control_escape(peek_character());
  if (control) ++at_;
  return control;
}

std::optional<char32_t> Scanner::take_hexadecimal_escape() {
  constexpr char32_t kBeyondUnicode = 0x110000;
  const bool is_braced = *at_ == '{';
  if (is_braced) ++at_;
  char32_t value = 0;
  std::size_t count = 0;
  for (; digit_value(*at_) < 16 && (is_braced || count < 2); ++count)
    value = std::min<char32_t>(value * 16 + digit_value(*at_++), kBeyondUnicode);
  if (!is_braced) return count == 2 ? std::optional(value) : std::nullopt;
  if (count == 0 || *at_ != '}') return std::nullopt;
  ++at_;
  return value;
}

}  // namespace clause::syntax
