// A place in IR text, and the tokens that can be taken there. Blanks and comments between tokens
// are skipped, but not the end of a line.
//
// A fault is thrown as a ParseError, which parse() catches.
#pragma once

#include <charconv>
#include <string>
#include <string_view>

#include "jit/ir/parser.h"

namespace clause::ir {

class TextReader {
 public:
  using Position = std::size_t;

  explicit TextReader(std::string_view text) : text_(text) {}

  // Where the next token starts.
  Position position();
  void go_back(Position earlier) { at_ = earlier; }
  std::string_view text_since(Position earlier) const { return text_.substr(earlier, at_ - earlier); }

  [[noreturn]] void fail_at(Position where, std::string message) const;
  [[noreturn]] void fail_expecting(std::string_view wanted);

  bool is_at_end() { return position() == text_.size(); }
  bool is_at(std::string_view symbol) { return text_.substr(position()).starts_with(symbol); }
  bool is_at_number();
  bool accept(std::string_view symbol);
  bool accept_word(std::string_view word);
  void expect(std::string_view symbol);
  void skip_empty_lines();
  void end_line();

  // Letters, digits, _ and @. `wanted` names it in the error.
  std::string_view word(std::string_view wanted);
  // The text between two `quote`s, with Erlang's escapes undone.
  std::string quoted(char quote);
  Term atom();
  // An integer of any size, or a float.
  Term erlang_number(Heap& heap);

  template <typename Number>
  Number number(std::string_view wanted, Number least, Number most) {
    const char* const start = text_.data() + position();
    Number value{};
    const auto [end, error] = std::from_chars(start, text_.data() + text_.size(), value);
    const bool is_in_range = value >= least && value <= most;
    if (error != std::errc() || !is_in_range) fail_expecting(wanted);
    at_ += static_cast<std::size_t>(end - start);
    return value;
  }

  // module:function/arity
  Mfa mfa();
  // The same, after the name of its kind unless that is `usual`.
  Function& function(Names& names, FunctionKind usual = FunctionKind::kNamed);

 private:
  std::string_view next_word();
  char32_t character();
  char32_t escape();

  std::string_view text_;
  Position at_ = 0;
};

}  // namespace clause::ir
