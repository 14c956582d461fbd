// The scanner's main loop, names and symbols.
#include "jit/syntax/scan/scanner.h"

#include <cstring>

#include "jit/syntax/scan/characters.h"
#include "jit/syntax/text.h"
#include "rt/term/text.h"

namespace clause::syntax {
namespace {

using enum TokenKind;

// The bytes are kept in place, so that the table is small and needs no relocation.
struct Symbol {
  constexpr Symbol() = default;
  constexpr Symbol(std::string_view text, TokenKind kind) : size(text.size()), kind(kind) {
    std::ranges::copy(text, bytes.begin());
  }

  // The first byte is known to match. Stops at a difference, so it never reads past the final NUL.
  bool is_at(const char* text) const {
    return size == 1 || (text[1] == bytes[1] && (size == 2 || text[2] == bytes[2]));
  }

  std::array<char, 3> bytes{};
  std::uint8_t size = 0;
  TokenKind kind = kStray;
};

// For each first byte the symbols that start with it, longest first. Empty entries follow them.
constexpr auto kSymbolsByFirstByte = [] {
  constexpr std::size_t kMaxSharingFirstByte = 6;
  std::array<std::array<Symbol, kMaxSharingFirstByte>, 0x80> table{};
  const auto add = [&](Symbol symbol) {
    for (Symbol& entry : table[static_cast<unsigned char>(symbol.bytes[0])]) {
      if (symbol.size > entry.size) std::swap(symbol, entry);
    }
  };
#define CLAUSE_SYMBOL(kind, text) add({text, kind});
#define CLAUSE_KEYWORD(kind, text)
#include "jit/syntax/scan/tokens.def"
  return table;
}();

TokenKind kind_of_word(Term atom, Features features) {
  if (!features.maybe_expr && (atom == "maybe"_atom || atom == "else"_atom)) return kAtom;
  switch (atom.word()) {
#define CLAUSE_SYMBOL(kind, text)
#define CLAUSE_KEYWORD(kind, text) \
  case spelling_of(kind).word(): return kind;
#include "jit/syntax/scan/tokens.def"
    default: return kAtom;
  }
}

}  // namespace

Scanner::Scanner(Unit& unit, std::string_view text, std::uint32_t file)
    : unit_(unit), at_(text.data()), end_(text.data() + text.size()), column_origin_(at_), file_(file) {
  if (file == 0 && text.starts_with("#!")) at_ = end_of_line(at_);
}

bool Scanner::read_form(ScannedForm& form) {
  form.tokens.clear();
  form.has_macros = false;
  form.error.reset();
  form_ = &form;
  while (form.tokens.empty() || !form.tokens.back().is(kDot)) {
    skip_blanks_and_comments();
    if (at_end()) break;
    scan_token();
  }
  if (form.tokens.empty() && !form.error) return false;
  add(kNoMore, form.tokens.empty() ? here() : form.tokens.back().location);
  return true;
}

void Scanner::renumber(std::uint32_t file, std::uint32_t line_shift) {
  file_ = file;
  line_ += line_shift;
  line_shift_ += line_shift;
}

char32_t Scanner::peek_character() const {
  const auto byte = static_cast<unsigned char>(*at_);
  return byte < 0x80 ? byte : decode_utf8({at_, end_}).code_point;
}

char32_t Scanner::take_character() {
  const auto byte = static_cast<unsigned char>(*at_);
  if (byte < 0x80) {
    ++at_;
    if (byte == '\n') start_line(at_);
    return byte;
  }
  const auto [value, size_bytes] = decode_utf8({at_, end_});
  at_ += size_bytes;
  column_origin_ += size_bytes - 1;
  return value;
}

void Scanner::start_line(const char* start) {
  at_ = column_origin_ = start;
  ++line_;
}

const char* Scanner::end_of_line(const char* from) const {
  const void* const newline = std::memchr(from, '\n', end_ - from);
  return newline != nullptr ? static_cast<const char*>(newline) : end_;
}

Token& Scanner::add(TokenKind kind, ast::Location location, Term value) {
  return form_->tokens.emplace_back(Token{kind, location, {value}});
}

void Scanner::fail(ast::Location location, std::string_view message) {
  if (!form_->error) form_->error = FormError{location, std::string(message)};
}

void Scanner::skip_blanks_and_comments() {
  const char* at = at_;
  while (true) {
    while (*at == ' ' || *at == '\t') ++at;
    if (*at == '%') at = end_of_line(at);
    if (*at != '\n') break;
    start_line(++at);
  }
  at_ = at;
}

void Scanner::scan_token() {
  const char first = *at_;
  if (first >= 'a' && first <= 'z') return scan_atom();
  if ((first >= 'A' && first <= 'Z') || first == '_') return scan_variable();
  if (first >= '0' && first <= '9') return scan_number();
  switch (first) {
    case '"': return scan_string(kString, here(), at_triple_quote());
    case '\'': return scan_quoted_atom();
    case '$': return scan_character();
    case '~': return scan_sigil();
    default: return scan_symbol();
  }
}

void Scanner::scan_symbol() {
  const auto first = static_cast<unsigned char>(*at_);
  if (first >= kSymbolsByFirstByte.size()) return scan_other();
  for (const Symbol& symbol : kSymbolsByFirstByte[first]) {
    if (symbol.size == 0) break;
    if (!symbol.is_at(at_)) continue;
    Token& token = add(symbol.kind, here());
    at_ += symbol.size;
    if (token.is(kPeriod) && (*at_ == '%' || is_blank(peek_character()))) token.kind = kDot;
    if (token.is(kQuestion)) form_->has_macros = true;
    return;
  }
  scan_other();
}

void Scanner::scan_other() {
  const char32_t character = peek_character();
  if (is_lower_case(character)) return scan_atom();
  if (is_upper_case(character)) return scan_variable();
  const ast::Location start = here();
  take_character();
  if (character > 0xFF) {
    fail(start,
         fmt::format("illegal character {} outside a string or a quoted atom", to_utf8({&character, 1})));
  } else if (!is_blank(character)) {
    add(kStray, start, Term::small(character));
  }
}

std::string_view Scanner::take_name() {
  const char* const start = at_;
  while (true) {
    const char* at = at_;
    while (kIsAsciiNameByte[static_cast<unsigned char>(*at)]) ++at;
    at_ = at;
    if (static_cast<unsigned char>(*at) < 0x80 || !is_name_character(peek_character())) return {start, at};
    take_character();
  }
}

bool Scanner::fits_atom(std::string_view name, ast::Location location) {
  if (name.size() <= kMaxAtomCharacters || utf8_length(name) <= kMaxAtomCharacters) return true;
  fail(location, fmt::format("an atom or a variable's name is limited to {} characters", kMaxAtomCharacters));
  return false;
}

Term Scanner::make_atom(std::string_view name, ast::Location location) {
  if (!fits_atom(name, location)) return "undefined"_atom;
  return unit_.atom(name, location);
}

void Scanner::scan_atom() {
  const ast::Location start = here();
  const Term atom = make_atom(take_name(), start);
  add(kind_of_word(atom, unit_.features), start, atom);
}

void Scanner::scan_variable() {
  const ast::Location start = here();
  const std::string_view name = take_name();
  if (fits_atom(name, start)) add(kVariable, start).variable = unit_.variable_id(name);
}

}  // namespace clause::syntax
