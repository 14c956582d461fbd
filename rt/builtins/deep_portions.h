// Walking I/O data and character data a portion at a time. What is left over is such data again.
#pragma once

#include "rt/builtins/portions.h"
#include "rt/term/deep_list.h"

namespace clause {

enum class LeafBits : std::uint8_t {
  kLookedAt,
  kRead,  // their size counts as work, and a long one comes in several slices
};

// As for_each_leaf(), for one portion. Gives what is left: [] at the end, and none on failure.
template <LeafBits Use>
[[gnu::always_inline]] inline Term visit_leaf_portion(Caller& caller, Term data, auto on_other,
                                                      auto on_bits) {
  constexpr std::size_t kPortionBits = 8 * kPortionBytes;
  std::size_t work = 0;
  Term unread = Term::none();
  const auto take_bits = [&] [[gnu::always_inline]] (Term bits) {
    if constexpr (Use == LeafBits::kRead) {
      if (bit_size(bits) > kPortionBits) [[unlikely]] {
        unread = slice_bits(caller.heap, bits, kPortionBits, bit_size(bits) - kPortionBits);
        bits = slice_bits(caller.heap, bits, 0, kPortionBits);
      }
      work += bit_size(bits) / (kPortionBits / kPortionElements);
    }
    return on_bits(bits);
  };
  const Term rest = visit_leaves(
      data, on_other, take_bits, [&] { return ++work > kPortionElements; },
      [&](Term next, std::span<const Term> tails) { return join_unvisited(caller.heap, next, tails); });
  charge_elements(caller, work);
  return unread.is_none() || rest.is_none() ? rest : cons(caller.heap, unread, rest);
}

// Joins valid data of a known size, at most kMaxBitSize, to one bitstring.
Term flatten_in_portions(Process& process, Term data, std::size_t size_bits);

}  // namespace clause
