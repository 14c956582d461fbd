#include "rt/term/number_text.h"

#include <fmt/format.h>

#include <array>
#include <charconv>
#include <cmath>
#include <cstring>
#include <iterator>

#include "rt/term/bignum.h"

namespace clause {
namespace {

// Below this, every integer is a double.
constexpr double kExactIntegerBound = 0x1p53;

// Removes a leading sign, and says whether it was a minus.
bool take_sign(std::string_view& text) {
  const bool is_negative = text.starts_with('-');
  if (is_negative || text.starts_with('+')) text.remove_prefix(1);
  return is_negative;
}

// Says whether there were any.
bool skip_decimal_digits(std::string_view& text) {
  const auto count = std::ranges::find_if(text, [](char c) { return c < '0' || c > '9'; }) - text.begin();
  text.remove_prefix(count);
  return count != 0;
}

bool skip_one_of(std::string_view& text, char first, char second) {
  const bool found = text.starts_with(first) || text.starts_with(second);
  if (found) text.remove_prefix(1);
  return found;
}

// `digits` are valid, and not all zero.
Term parse_bignum(Heap& heap, std::string_view digits, int base, bool is_negative) {
  digits.remove_prefix(digits.find_first_not_of('0'));
  const double limbs_per_digit = std::log2(base) / kLimbBits;
  const auto full_limbs = static_cast<std::size_t>(static_cast<double>(digits.size() - 1) * limbs_per_digit);
  if (full_limbs > kMaxBignumLimbs) return "system_limit"_atom;
  std::vector<unsigned char> values(digits.size());
  std::ranges::transform(digits, values.begin(), digit_value);
  // The leading digit may straddle two more limbs, and GMP wants a spare one.
  const std::size_t capacity = full_limbs + 3;
  const NewInteger result(heap, capacity);
  const mp_size_t size = mpn_set_str(result.limbs(), values.data(), values.size(), base);
  std::fill(result.limbs() + size, result.limbs() + capacity, 0);
  return result.finish(is_negative);
}

// Whether a float that is out of range is too close to zero, and not too far from it.
bool underflows(std::string_view unsigned_float) {
  const std::string_view mantissa = unsigned_float.substr(0, unsigned_float.find_first_of("eE"));
  const auto position_of_point = static_cast<std::int64_t>(mantissa.find('.'));
  const auto position_of_first_digit = static_cast<std::int64_t>(mantissa.find_first_not_of("0."));
  std::string_view exponent_text =
      unsigned_float.substr(std::min(mantissa.size() + 1, unsigned_float.size()));
  const bool is_negative = take_sign(exponent_text);
  std::int64_t exponent = 0;
  if (std::from_chars(exponent_text.begin(), exponent_text.end(), exponent).ec ==
      std::errc::result_out_of_range)
    return is_negative;
  return (is_negative ? -exponent : exponent) < position_of_first_digit - position_of_point;
}

// A positive number or zero, as d.ddd times a power of ten.
class ShortestDigits {
 public:
  explicit ShortestDigits(double magnitude) {
    char* const end = std::to_chars(text_.begin(), text_.end(), magnitude, std::chars_format::scientific).ptr;
    char* const letter = std::find(text_.begin(), end, 'e');
    std::from_chars(letter + (letter[1] == '+' ? 2 : 1), end, exponent_);
    size_ = std::remove(text_.begin(), letter, '.') - text_.begin();
  }

  std::string_view digits() const { return {text_.data(), size_}; }
  int exponent() const { return exponent_; }

 private:
  std::array<char, 32> text_{};
  std::size_t size_;
  int exponent_ = 0;
};

// The point comes after `whole` digits, and has at least one digit on each side.
void append_with_point(std::string& out, std::string_view digits, int whole) {
  if (whole <= 0) {
    out.append("0.").append(-whole, '0').append(digits);
  } else if (whole >= std::ssize(digits)) {
    out.append(digits).append(whole - digits.size(), '0').append(".0");
  } else {
    out.append(digits.substr(0, whole)).append(".").append(digits.substr(whole));
  }
}

std::ptrdiff_t length_with_point(std::string_view digits, int whole) {
  return std::max(whole, 1) + 1 + std::max<std::ptrdiff_t>(std::ssize(digits) - whole, 1);
}

// Plain notation, unless it is longer or would show digits that the double does not have.
void append_shortest(std::string& out, double magnitude) {
  const ShortestDigits shortest(magnitude);
  const std::string_view digits = shortest.digits();
  const fmt::format_int exponent(shortest.exponent());
  const int whole = shortest.exponent() + 1;
  const std::ptrdiff_t scientific_length = length_with_point(digits, 1) + 1 + std::ssize(exponent);
  if (magnitude < kExactIntegerBound && length_with_point(digits, whole) <= scientific_length) {
    append_with_point(out, digits, whole);
    return;
  }
  append_with_point(out, digits, 1);
  out.append("e").append(exponent.data(), exponent.size());
}

// Where the scaled fraction fits in a word, OTP rounds that product, and halves go up: so 0.125 is
// "0.13" and 0.15 is "0.2". Otherwise it rounds the exact value, as printf does.
void append_decimals(std::string& out, double magnitude, int decimals) {
  constexpr int kMaxScaledDecimals = 18;
  if (decimals > kMaxScaledDecimals || magnitude > kExactIntegerBound) {
    fmt::format_to(std::back_inserter(out), "{:.{}f}", magnitude, decimals);
    return;
  }
  std::int64_t scale = 1;
  for (int i = 0; i < decimals; ++i) scale *= 10;
  const double whole = std::floor(magnitude);
  const std::int64_t fraction = std::llround((magnitude - whole) * static_cast<double>(scale));
  out += fmt::format_int(static_cast<std::int64_t>(whole) + fraction / scale).c_str();
  if (decimals > 0) fmt::format_to(std::back_inserter(out), ".{:0{}}", fraction % scale, decimals);
}

}  // namespace

Term parse_integer(Heap& heap, std::string_view text, int base) {
  const bool is_negative = take_sign(text);
  Word magnitude = 0;
  const auto [end, error] = std::from_chars(text.begin(), text.end(), magnitude, base);
  if (error == std::errc::invalid_argument || end != text.end()) return "badarg"_atom;
  if (error == std::errc::result_out_of_range) return parse_bignum(heap, text, base, is_negative);
  if (magnitude > kMaxSmall) return integer_from_limbs(heap, {&magnitude, 1}, is_negative);
  return Term::small(static_cast<std::int64_t>(is_negative ? -magnitude : magnitude));
}

void append_integer(std::string& out, Term integer, int base) {
  if (integer.is_small() && base == 10) {
    const fmt::format_int text(integer.as_small());
    out.append(text.data(), text.size());
    return;
  }
  const MpzView value(integer);
  const std::size_t start = out.size();
  // With room for a sign and GMP's terminator. A negative base asks for capitals.
  out.resize(start + mpz_sizeinbase(value.get(), base) + 2);
  out.resize(start + std::strlen(mpz_get_str(&out[start], -base, value.get())));
}

std::size_t float_prefix_length(std::string_view text) {
  std::string_view rest = text;
  take_sign(rest);
  if (!skip_decimal_digits(rest) || !skip_one_of(rest, '.', ',') || !skip_decimal_digits(rest)) return 0;
  const std::size_t mantissa_length = text.size() - rest.size();
  if (!skip_one_of(rest, 'e', 'E')) return mantissa_length;
  take_sign(rest);
  return skip_decimal_digits(rest) ? text.size() - rest.size() : mantissa_length;
}

std::optional<double> parse_float(std::string_view text) {
  if (text.empty() || float_prefix_length(text) != text.size()) return std::nullopt;
  const bool is_negative = take_sign(text);
  std::string with_point;
  if (const std::size_t comma = text.find(','); comma != std::string_view::npos)
    text = with_point.assign(text).replace(comma, 1, ".");
  double magnitude = 0;
  if (std::from_chars(text.begin(), text.end(), magnitude).ec != std::errc() && !underflows(text))
    return std::nullopt;
  return is_negative ? -magnitude : magnitude;
}

void append_float(std::string& out, double value, FloatFormat format) {
  if (std::signbit(value)) out += '-';
  const double magnitude = std::abs(value);
  switch (format.style) {
    case FloatFormat::Style::kShortest: append_shortest(out, magnitude); break;
    case FloatFormat::Style::kScientific:
      fmt::format_to(std::back_inserter(out), "{:.{}e}", magnitude, format.precision);
      break;
    case FloatFormat::Style::kDecimals: append_decimals(out, magnitude, format.precision); break;
  }
}

}  // namespace clause
