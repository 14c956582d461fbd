// What pids, ports and references show of themselves, in text and in the external format.
#pragma once

#include <array>
#include <optional>

#include "rt/term/atom.h"

namespace clause {

inline constexpr Term kLocalNode = "nonode@nohost"_atom;
// Of a pid or a port.
inline constexpr Word kMaxIdentity = ~Word{0} >> tag::kImmediateBits;

// A reference's number in three parts, lowest first. As in OTP, the lowest has 18 bits.
using ReferenceParts = std::array<std::uint32_t, 3>;
inline constexpr int kReferenceLowBits = 18;

constexpr ReferenceParts split_reference(Word number) {
  return {static_cast<std::uint32_t>(number % (Word{1} << kReferenceLowBits)),
          static_cast<std::uint32_t>(number >> kReferenceLowBits),
          static_cast<std::uint32_t>(number >> (kReferenceLowBits + 32))};
}

// Nothing, if no reference has these parts.
constexpr std::optional<Word> join_reference(const ReferenceParts& parts) {
  const Word number =
      parts[0] | Word{parts[1]} << kReferenceLowBits | Word{parts[2]} << (kReferenceLowBits + 32);
  return split_reference(number) == parts ? std::optional(number) : std::nullopt;
}

}  // namespace clause
