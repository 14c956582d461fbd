// From one text to tokens, a form at a time.
//
// Most of a library module is comments and documentation, so both are passed over a line at a time:
// the strings of a -doc or -moduledoc form are checked but come out empty.
#pragma once

#include <optional>

#include "jit/syntax/scan/token.h"
#include "jit/syntax/unit.h"

namespace clause::syntax {

struct ScannedForm {
  std::vector<Token> tokens;
  bool has_macros = false;
  // The first in the form. The tokens are then of no use.
  std::optional<FormError> error;
};

class Scanner {
 public:
  // `text` is valid UTF-8, and a NUL follows it. A #! line at its start is passed over.
  Scanner(Unit& unit, std::string_view text, std::uint32_t file);

  // False at the end of the text.
  bool read_form(ScannedForm& form);

  // For -file: what follows is in this file, and its lines are shifted by this much.
  void renumber(std::uint32_t file, std::uint32_t line_shift);

  ast::Location here() const { return {file_, line_, static_cast<std::uint32_t>(at_ - column_origin_) + 1}; }
  std::uint32_t lines_read() const { return line_ - line_shift_ - (at_ == column_origin_ ? 1 : 0); }

 private:
  // The position only moves forward, past one line end or one long character at a time.
  bool at_end() const { return at_ == end_; }
  char32_t peek_character() const;
  char32_t take_character();
  void start_line(const char* start);
  const char* end_of_line(const char* from) const;

  Token& add(TokenKind kind, ast::Location location, Term value = Term::nil());
  [[gnu::cold]] void fail(ast::Location location, std::string_view message);

  // scanner.cpp
  void skip_blanks_and_comments();
  void scan_token();
  void scan_symbol();
  void scan_other();
  std::string_view take_name();
  bool fits_atom(std::string_view name, ast::Location location);
  Term make_atom(std::string_view name, ast::Location location);
  void scan_atom();
  void scan_variable();

  // scan_number.cpp
  void scan_number();
  void take_digits(int base);
  bool at_fraction(int base) const;
  void take_exponent();
  void reject_number(ast::Location start, std::string_view message);
  void finish_integer(int base, ast::Location start);
  void finish_float(int base, bool has_base, ast::Location start);

  // scan_text.cpp
  void scan_character();
  void scan_quoted_atom();
  void scan_sigil();
  void scan_string(TokenKind kind, ast::Location start, bool is_verbatim);
  bool at_triple_quote() const { return at_[0] == '"' && at_[1] == '"' && at_[2] == '"'; }
  bool in_documentation() const;
  void take_quoted(char closer, bool is_verbatim, std::string_view what);
  void take_triple_quoted(bool is_verbatim);
  std::optional<std::string_view> find_closing_indent(const char* line_end, std::string_view quotes) const;
  void take_indented_line(std::string_view indent, bool is_verbatim);
  char32_t take_text_character(bool is_verbatim, ast::Location start);
  std::optional<char32_t> take_escape();
  std::optional<char32_t> take_hexadecimal_escape();

  Unit& unit_;
  const char* at_;
  const char* end_;
  const char* column_origin_;  // the line's start, moved on by each continuation byte since
  std::uint32_t file_;
  std::uint32_t line_ = 1;
  std::uint32_t line_shift_ = 0;

  ScannedForm* form_ = nullptr;
  std::string digits_;         // of the current number, without underscores
  std::u32string characters_;  // of the current string
};

}  // namespace clause::syntax
