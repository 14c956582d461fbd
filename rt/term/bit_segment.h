// The type of one segment of the bit syntax, with every default filled in.
#pragma once

#include <bit>
#include <cstdint>

#include "rt/term/term.h"

namespace clause {

struct BitSegment {
  enum class Type : std::uint8_t { kInteger, kFloat, kBits, kUtf8, kUtf16, kUtf32 };

  Type type = Type::kInteger;
  bool is_signed = false;
  bool is_little_endian = false;
  // False for the UTF types, and for a bitstring that is taken whole.
  bool has_size = true;
  std::uint32_t unit = 1;  // 1 to 256 bits

  // A bitstring of any length, taken whole.
  static constexpr BitSegment whole() { return {.type = Type::kBits, .has_size = false}; }

  // Generated code passes a segment's type to the runtime as a small integer.
  constexpr Term encode() const { return Term::small(std::bit_cast<std::int64_t>(*this)); }
  static constexpr BitSegment decode(Term code) { return std::bit_cast<BitSegment>(code.as_small()); }

  friend bool operator==(const BitSegment&, const BitSegment&) = default;
};

}  // namespace clause
