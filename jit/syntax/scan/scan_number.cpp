// Integers and floats, in any base.
#include <charconv>
#include <cmath>

#include "jit/syntax/scan/characters.h"
#include "jit/syntax/scan/scanner.h"
#include "rt/term/number.h"

namespace clause::syntax {
namespace {

constexpr int kDecimal = 10;

std::optional<int> parse_int(std::string_view text) {
  if (text.starts_with('+')) text.remove_prefix(1);
  int value = 0;
  if (std::from_chars(text.data(), text.data() + text.size(), value).ec != std::errc()) return std::nullopt;
  return value;
}

// `mantissa` is digits around a point. Rounds as OTP does: all the digits, then one multiplication.
std::optional<double> parse_based_float(Heap& heap, std::string mantissa, int base,
                                        std::optional<int> exponent) {
  const std::size_t point = mantissa.find('.');
  mantissa.resize(std::max(mantissa.find_last_not_of('0') + 1, point + 2));
  mantissa.erase(point, 1);
  const std::optional<double> digits = to_double(parse_integer(heap, mantissa, base));
  if (!digits || !exponent) return std::nullopt;
  const double value = *digits * std::pow(base, *exponent - static_cast<double>(mantissa.size() - point));
  return std::isfinite(value) ? std::optional(value) : std::nullopt;
}

}  // namespace

void Scanner::scan_number() {
  const ast::Location start = here();
  digits_.clear();
  take_digits(kDecimal);
  const bool has_base = *at_ == '#';
  const int base = has_base ? parse_int(digits_).value_or(0) : kDecimal;
  if (base < kMinBase || base > kMaxBase)
    return reject_number(start, "illegal base: it must be from 2 to 36");
  if (has_base) {
    ++at_;
    digits_.clear();
    take_digits(base);
    if (digits_.empty()) return reject_number(start, "illegal integer: no digit of its base follows the #");
  }
  if (at_fraction(base)) {
    finish_float(base, has_base, start);
  } else {
    finish_integer(base, start);
  }
}

// An underscore may stand between two digits.
void Scanner::take_digits(int base) {
  while (digit_value(*at_) < base) {
    digits_.push_back(*at_++);
    if (at_[0] == '_' && digit_value(at_[1]) < base) ++at_;
  }
}

bool Scanner::at_fraction(int base) const { return at_[0] == '.' && digit_value(at_[1]) < base; }

void Scanner::finish_integer(int base, ast::Location start) {
  if (is_name_character(peek_character()))
    return reject_number(start, "illegal integer: a stray character ends it");
  if (*at_ == '.' && is_name_character(decode_utf8({at_ + 1, end_}).code_point))
    return reject_number(start, "illegal float: a digit must follow the point");
  const Term value = parse_integer(unit_.module.heap, digits_, base);
  if (value.is_atom()) return reject_number(start, "illegal integer: it is too large");
  add(TokenKind::kInteger, start, value);
}

void Scanner::finish_float(int base, bool has_base, ast::Location start) {
  digits_.push_back(*at_++);
  take_digits(base);
  const std::size_t mantissa_size = digits_.size();
  if (has_base == (*at_ == '#')) take_exponent();
  const bool has_exponent = digits_.size() > mantissa_size;
  const std::optional<double> value =
      base == kDecimal ? parse_float(digits_)
                       : parse_based_float(unit_.module.heap, digits_.substr(0, mantissa_size), base,
                                           has_exponent ? parse_int(digits_.substr(mantissa_size + 1)) : 0);
  if (!value || is_name_character(peek_character()))
    return reject_number(start, "illegal float: it is malformed or too large");
  add(TokenKind::kFloat, start, make_float(unit_.module.heap, *value));
}

// After a base it starts with a #, since an e could be a digit.
void Scanner::take_exponent() {
  const char* const letter = *at_ == '#' ? at_ + 1 : at_;
  if (*letter != 'e' && *letter != 'E') return;
  at_ = letter + 1;
  digits_.push_back('e');
  if (*at_ == '+' || *at_ == '-') digits_.push_back(*at_++);
  take_digits(kDecimal);
}

void Scanner::reject_number(ast::Location start, std::string_view message) {
  fail(start, message);
  take_name();
}

}  // namespace clause::syntax
