// Visiting every part of a term, depth first and from left to right, in bounded C stack.
#pragma once

#include <boost/container/small_vector.hpp>
#include <span>

#include "rt/term/term.h"

namespace clause {

// Recursion is quicker than a stack of our own, so the busiest walks recurse this far, and put off only what
// lies deeper.
inline constexpr int kRecursionLevels = 32;

// The work that a traversal has put off. Shallow terms never make it allocate.
template <typename Work>
using WorkStack = boost::container::small_vector<Work, 16>;

// The head and the tail.
inline std::span<const Term> cell_slots(Term list) {
  return {reinterpret_cast<const Term*>(list.object()), 2};
}

// Calls `visit` on each slot. It returns the slots of that term's parts, which are visited next. Nothing
// is put off for a last slot, so a long list needs no memory.
template <typename Slot, typename Visit>
[[gnu::always_inline]] inline void walk_slots(std::span<Slot> slots, Visit visit) {
  WorkStack<std::span<Slot>> postponed;
  while (true) {
    while (!slots.empty()) {
      const std::span<Slot> parts = visit(slots.front());
      slots = slots.subspan(1);
      if (parts.empty()) continue;
      if (!slots.empty()) postponed.emplace_back(slots.data(), slots.size());
      slots = parts;
    }
    if (postponed.empty()) return;
    slots = postponed.back();
    postponed.pop_back();
  }
}

}  // namespace clause
