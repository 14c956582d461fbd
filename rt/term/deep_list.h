// Walking the deep lists of integers and bitstrings that I/O data and character data are made of.
#pragma once

#include <boost/container/small_vector.hpp>

#include "rt/term/term.h"

namespace clause {

// Visits the leaves in order, in bounded C stack. `on_bits` gets the bitstrings, which may also be a
// tail or the whole; `on_other` gets every other element that is no list. False if either returns
// false, or if a tail is neither a list nor a bitstring.
[[gnu::always_inline]] inline bool for_each_leaf(Term data, auto on_other, auto on_bits) {
  boost::container::small_vector<Term, 32> tails;
  while (true) {
    while (data.is_cons()) {
      const Term head = data.head();
      data = data.tail();
      if (head.is_small()) {
        if (!on_other(head)) return false;
      } else if (head.is_cons()) {
        if (!data.is_nil()) tails.push_back(data);
        data = head;
      } else if (head.is_bits() ? !on_bits(head) : !head.is_nil() && !on_other(head)) {
        return false;
      }
    }
    if (!data.is_nil() && !(data.is_bits() && on_bits(data))) return false;
    if (tails.empty()) return true;
    data = tails.back();
    tails.pop_back();
  }
}

}  // namespace clause
