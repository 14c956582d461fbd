// One code point to and from UTF-8.
#pragma once

#include <bit>
#include <cstdint>
#include <string>
#include <string_view>

namespace clause {

inline constexpr char32_t kMaxCodePoint = 0x10FFFF;
inline constexpr std::size_t kMaxUtf8Bytes = 4;

// Whether `value` is in Unicode's range and is no surrogate.
constexpr bool is_code_point(std::int64_t value) {
  return value >= 0 && value <= kMaxCodePoint && (value < 0xD800 || value > 0xDFFF);
}

constexpr std::size_t utf8_size(char32_t code_point) {
  if (code_point < 0x80) return 1;
  if (code_point < 0x800) return 2;
  return code_point < 0x10000 ? 3 : 4;
}

[[gnu::always_inline]] constexpr void for_each_utf8_byte(char32_t code_point, auto put) {
  const auto continuation = [&](int shift) { return 0x80 | (code_point >> shift & 0x3F); };
  if (code_point < 0x80) return put(code_point);
  if (code_point < 0x800) {
    put(0xC0 | code_point >> 6);
  } else if (code_point < 0x10000) {
    put(0xE0 | code_point >> 12);
    put(continuation(6));
  } else {
    put(0xF0 | code_point >> 18);
    put(continuation(12));
    put(continuation(6));
  }
  put(continuation(0));
}

// Writes utf8_size() bytes, and gives the address after them.
template <typename Byte>
[[gnu::always_inline]] constexpr Byte* encode_utf8(char32_t code_point, Byte* out) {
  for_each_utf8_byte(code_point, [&](char32_t byte) { *out++ = static_cast<Byte>(byte); });
  return out;
}

inline void append_utf8(std::string& text, char32_t code_point) {
  if (code_point < 0x80) return text.push_back(static_cast<char>(code_point));
  char bytes[kMaxUtf8Bytes];
  text.append(bytes, encode_utf8(code_point, bytes));
}

// The length of the sequence that `first` announces, or 0 if it cannot start one.
constexpr std::size_t utf8_sequence_size(std::uint8_t first) {
  const auto ones = static_cast<std::size_t>(std::countl_one(first));
  if (ones == 0) return 1;
  return ones == 1 || ones > kMaxUtf8Bytes ? 0 : ones;
}

constexpr bool is_utf8_continuation(std::uint8_t byte) { return (byte & 0xC0) == 0x80; }

struct DecodedUtf8 {
  char32_t code_point = 0;
  std::uint32_t size = 0;  // in bytes; 0 if the text is empty, cut short, overlong or not Unicode
};

// The first code point of `text`.
[[gnu::always_inline]] constexpr DecodedUtf8 decode_utf8(std::string_view text) {
  if (text.empty()) return {};
  const auto first = static_cast<std::uint8_t>(text[0]);
  if (first < 0x80) return {first, 1};
  // Each size has a branch of its own, so that the next character's address need not wait for this one.
  const auto decode = [&] [[gnu::always_inline]] (std::uint32_t size, char32_t lowest) -> DecodedUtf8 {
    if (size > text.size()) return {};
    char32_t code_point = first ^ (0xFF00U >> size & 0xFF);
    for (std::size_t i = 1; i < size; ++i) {
      const auto byte = static_cast<std::uint8_t>(text[i]);
      if (!is_utf8_continuation(byte)) return {};
      code_point = code_point << 6 | (byte & 0x3FU);
    }
    return code_point >= lowest && is_code_point(code_point) ? DecodedUtf8{code_point, size} : DecodedUtf8{};
  };
  if (first < 0xE0) return first < 0xC0 ? DecodedUtf8{} : decode(2, 0x80);
  return first < 0xF0 ? decode(3, 0x800) : decode(4, 0x10000);
}

}  // namespace clause
