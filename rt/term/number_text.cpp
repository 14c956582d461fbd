#include "rt/term/number_text.h"

#include <fmt/compile.h>

#include <array>
#include <charconv>
#include <cmath>
#include <cstring>

#include "rt/term/bignum.h"

namespace clause {
namespace {

// Below this, every integer is a double.
constexpr double kExactIntegerBound = 0x1p53;
// Enough for the shortest scientific text of any double.
constexpr std::size_t kShortestTextBytes = 32;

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
  std::array<char, kShortestTextBytes> text_{};
  std::size_t size_;
  int exponent_ = 0;
};

// Each of these writes at `out`, where there is room, and gives the address after the text.

char* write_text(char* out, std::string_view text) { return std::ranges::copy(text, out).out; }

char* write_decimal(char* out, std::int64_t value) { return fmt::format_to(out, FMT_COMPILE("{}"), value); }

// The point comes after `whole` digits, and has at least one digit on each side.
char* write_with_point(char* out, std::string_view digits, int whole) {
  if (whole <= 0) return write_text(std::fill_n(write_text(out, "0."), -whole, '0'), digits);
  if (whole >= std::ssize(digits))
    return write_text(std::fill_n(write_text(out, digits), whole - digits.size(), '0'), ".0");
  return write_text(write_text(write_text(out, digits.substr(0, whole)), "."), digits.substr(whole));
}

std::ptrdiff_t length_with_point(std::string_view digits, int whole) {
  return std::max(whole, 1) + 1 + std::max<std::ptrdiff_t>(std::ssize(digits) - whole, 1);
}

// Plain notation, unless it is longer or would show digits that the double does not have.
char* write_shortest(char* out, double magnitude) {
  // Most have both a whole part and a fraction. Their text is d.ddde+XX with the point moved on.
  if (magnitude > 1 && magnitude != std::floor(magnitude)) {
    char* const end =
        std::to_chars(out, out + kShortestTextBytes, magnitude, std::chars_format::scientific).ptr;
    const int exponent = digit_value(end[-2]) * 10 + digit_value(end[-1]);
    for (int i = 1; i <= exponent; ++i) std::swap(out[i], out[i + 1]);
    return end - std::string_view("e+XX").size();
  }
  const ShortestDigits shortest(magnitude);
  const std::string_view digits = shortest.digits();
  const fmt::format_int exponent(shortest.exponent());
  const int whole = shortest.exponent() + 1;
  const std::ptrdiff_t scientific_length = length_with_point(digits, 1) + 1 + std::ssize(exponent);
  if (magnitude < kExactIntegerBound && length_with_point(digits, whole) <= scientific_length)
    return write_with_point(out, digits, whole);
  return write_text(write_text(write_with_point(out, digits, 1), "e"), {exponent.data(), exponent.size()});
}

// Where the scaled fraction fits in a word, OTP rounds that product, and halves go up: so 0.125 is
// "0.13" and 0.15 is "0.2". Otherwise it rounds the exact value, as printf does.
char* write_decimals(char* out, char* limit, double magnitude, int decimals) {
  constexpr int kMaxScaledDecimals = 18;
  if (decimals > kMaxScaledDecimals || magnitude > kExactIntegerBound)
    return std::to_chars(out, limit, magnitude, std::chars_format::fixed, decimals).ptr;
  std::int64_t scale = 1;
  for (int i = 0; i < decimals; ++i) scale *= 10;
  const double whole = std::floor(magnitude);
  const std::int64_t fraction = std::llround((magnitude - whole) * static_cast<double>(scale));
  char* const point = write_decimal(out, static_cast<std::int64_t>(whole) + (fraction == scale ? 1 : 0));
  if (decimals == 0) return point;
  // Adding the scale keeps the leading zeros, behind a digit that the point replaces.
  char* const end = write_decimal(point, scale + fraction);
  *point = '.';
  return end;
}

// `digits` are without a sign.
[[gnu::noinline]] Term parse_long_integer(Heap& heap, std::string_view digits, int base, bool is_negative) {
  Word magnitude = 0;
  const auto [end, error] = std::from_chars(digits.begin(), digits.end(), magnitude, base);
  if (error == std::errc::invalid_argument || end != digits.end()) return "badarg"_atom;
  if (error == std::errc::result_out_of_range) return parse_bignum(heap, digits, base, is_negative);
  return integer_from_limbs(heap, {&magnitude, 1}, is_negative);
}

}  // namespace

Term parse_integer(Heap& heap, std::string_view text, int base) {
  const bool is_negative = take_sign(text);
  std::int64_t magnitude = 0;
  const auto add = [&](char character) { return add_digit(magnitude, character, base); };
  if (text.empty() || !std::ranges::all_of(text, add))
    return parse_long_integer(heap, text, base, is_negative);
  return Term::small(is_negative ? -magnitude : magnitude);
}

std::string_view write_small_integer(SmallIntegerText& room, std::int64_t value, int base) {
  if (base == 10) return {room.data(), write_decimal(room.data(), value)};
  char* const end = std::to_chars(room.begin(), room.end(), value, base).ptr;
  for (char& digit : std::span(room.data(), end))
    digit = static_cast<char>(digit - (digit >= 'a' ? 'a' - 'A' : 0));
  return {room.data(), end};
}

void append_integer(std::string& out, Term integer, int base) {
  if (integer.is_small()) {
    SmallIntegerText room;
    out += write_small_integer(room, integer.as_small(), base);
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

std::string_view write_float(FloatText& room, double value, FloatFormat format) {
  char* out = room.data();
  if (std::signbit(value)) *out++ = '-';
  const double magnitude = std::abs(value);
  switch (format.style) {
    case FloatFormat::Style::kShortest: out = write_shortest(out, magnitude); break;
    case FloatFormat::Style::kScientific:
      out = std::to_chars(out, room.end(), magnitude, std::chars_format::scientific, format.precision).ptr;
      break;
    case FloatFormat::Style::kDecimals:
      out = write_decimals(out, room.end(), magnitude, format.precision);
      break;
  }
  return {room.data(), out};
}

}  // namespace clause
