// Numbers to and from text, in Erlang's forms.
#pragma once

#include <array>
#include <optional>
#include <string>
#include <string_view>

#include "rt/heap/heap.h"

namespace clause {

inline constexpr int kMinBase = 2;
inline constexpr int kMaxBase = 36;

// What a digit of any base is worth, in either case. Other characters give kMaxBase.
constexpr int digit_value(std::int64_t character) {
  static constexpr auto kValues = [] {
    std::array<std::uint8_t, 128> values{};
    values.fill(kMaxBase);
    for (std::uint8_t i = 0; i < 10; ++i) values['0' + i] = i;
    for (std::uint8_t i = 10; i < kMaxBase; ++i) values['a' + i - 10] = values['A' + i - 10] = i;
    return values;
  }();
  return static_cast<std::size_t>(character) < kValues.size() ? kValues[character] : kMaxBase;
}

// Adds a digit at the end of `magnitude`, unless it is no digit or the result might not be a small integer.
constexpr bool add_digit(std::int64_t& magnitude, std::int64_t character, int base) {
  const int digit = digit_value(character);
  if (digit >= base || magnitude >= kMaxSmall / kMaxBase) return false;
  magnitude = magnitude * base + digit;
  return true;
}

// Reads an optional sign and then digits. Gives the integer, or else the atom badarg or system_limit.
Term parse_integer(Heap& heap, std::string_view text, int base = 10);

// Room for a sign and the digits of any small integer.
using SmallIntegerText = std::array<char, 64>;

// In both, digits past 9 are capitals.
std::string_view write_small_integer(SmallIntegerText& room, std::int64_t value, int base);
void append_integer(std::string& out, Term integer, int base = 10);

// The length of the float that `text` starts with, as in "-1.5e3", or 0 if it starts with none. As in
// OTP, a comma may stand for the point.
std::size_t float_prefix_length(std::string_view text);
// Nothing, unless all of `text` is a float that is not too large.
std::optional<double> parse_float(std::string_view text);

// The notations of float_to_list/2.
struct FloatFormat {
  enum class Style : std::uint8_t {
    kShortest,  // the fewest digits that read back the same, as ~p and ~w print
    kScientific,
    kDecimals,
  };
  Style style = Style::kShortest;
  int precision = 0;  // digits after the point, at most kMaxFloatPrecision
};

inline constexpr int kMaxFloatPrecision = 255;
// Room for a sign, 309 whole digits, the point and the most decimals.
using FloatText = std::array<char, 311 + kMaxFloatPrecision>;

std::string_view write_float(FloatText& room, double value, FloatFormat format = {});

inline void append_float(std::string& out, double value, FloatFormat format = {}) {
  FloatText room;
  out += write_float(room, value, format);
}

}  // namespace clause
