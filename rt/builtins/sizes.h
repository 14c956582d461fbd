// Sizes and positions as builtins take them, give them and pay for them.
#pragma once

#include <optional>

#include "rt/builtins/caller.h"

namespace clause {

inline constexpr std::size_t kElementsPerReduction = 16;
inline constexpr std::size_t kBytesPerReduction = 256;

inline void charge_elements(Caller& caller, std::size_t count) {
  caller.charge(count / kElementsPerReduction);
}
inline void charge_bytes(Caller& caller, std::size_t count) { caller.charge(count / kBytesPerReduction); }

// So that a loop of reads or writes gives way about as often as any other.
inline void charge_system_call(Caller& caller, std::size_t bytes = 0) {
  constexpr std::size_t kReductionsPerSystemCall = 50;
  caller.charge(kReductionsPerSystemCall + bytes / kBytesPerReduction);
}

constexpr Term size_term(std::size_t size) { return Term::small(static_cast<std::int64_t>(size)); }

// Nothing, unless `term` is an integer from 0 to `max`.
constexpr std::optional<std::size_t> size_up_to(Term term, std::size_t max) {
  const auto size = static_cast<std::size_t>(term.as_small());
  return term.is_small() && term.as_small() >= 0 && size <= max ? std::optional(size) : std::nullopt;
}

struct ByteRange {
  std::size_t start;
  std::size_t size;

  std::size_t end() const { return start + size; }
};

// The part of `total` bytes that {Start, Length} names. A negative length counts back from the start.
constexpr std::optional<ByteRange> part_range(Term start, Term length, std::size_t total) {
  if (!start.is_small() || !length.is_small()) return std::nullopt;
  const std::int64_t first = std::min(start.as_small(), start.as_small() + length.as_small());
  const std::int64_t last = std::max(start.as_small(), start.as_small() + length.as_small());
  if (first < 0 || std::cmp_greater(last, total)) return std::nullopt;
  return ByteRange{static_cast<std::size_t>(first), static_cast<std::size_t>(last - first)};
}

}  // namespace clause
