// Numbers to and from text, in Erlang's forms.
#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "rt/heap/heap.h"

namespace clause {

inline constexpr int kMinBase = 2;
inline constexpr int kMaxBase = 36;

// What a digit of any base is worth, in either case. Other characters give kMaxBase.
constexpr int digit_value(std::int64_t character) {
  if (character >= '0' && character <= '9') return static_cast<int>(character - '0');
  if (character >= 'a' && character <= 'z') return static_cast<int>(character - 'a') + 10;
  if (character >= 'A' && character <= 'Z') return static_cast<int>(character - 'A') + 10;
  return kMaxBase;
}

// Reads an optional sign and then digits. Gives the integer, or else the atom badarg or system_limit.
Term parse_integer(Heap& heap, std::string_view text, int base = 10);

// Digits past 9 are capitals.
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
  int precision = 0;  // digits after the point
};

void append_float(std::string& out, double value, FloatFormat format = {});

}  // namespace clause
