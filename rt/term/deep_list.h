// Walking the deep lists of integers and bitstrings that I/O data and character data are made of.
#pragma once

#include <boost/container/small_vector.hpp>

#include "rt/term/construct.h"

namespace clause {

// Visits the leaves in order, in bounded C stack. `on_bits` gets the bitstrings, which may also be a
// tail or the whole; `on_other` gets every other element that is no list. Gives [] at the end, and
// none if either returns false or if a tail is neither a list nor a bitstring.
//
// `must_stop` is asked before each cell and each last tail. If it says so, the result is that of
// `on_stop`, which gets what comes next and the tails of the lists around that, the outermost first.
[[gnu::always_inline]] inline Term visit_leaves(Term data, auto on_other, auto on_bits, auto must_stop,
                                                auto on_stop) {
  boost::container::small_vector<Term, 32> tails;
  while (true) {
    while (data.is_cons()) {
      if (must_stop()) [[unlikely]]
        return on_stop(data, {tails.data(), tails.size()});
      const Term head = data.head();
      data = data.tail();
      if (head.is_small()) {
        if (!on_other(head)) return Term::none();
      } else if (head.is_cons()) {
        if (!data.is_nil()) tails.push_back(data);
        data = head;
      } else if (head.is_bits() ? !on_bits(head) : !head.is_nil() && !on_other(head)) {
        return Term::none();
      }
    }
    if (!data.is_nil()) {
      if (!data.is_bits()) return Term::none();
      if (must_stop()) [[unlikely]]
        return on_stop(data, {tails.data(), tails.size()});
      if (!on_bits(data)) return Term::none();
    }
    if (tails.empty()) return Term::nil();
    data = tails.back();
    tails.pop_back();
  }
}

// A deep list of all that a stopped walk has yet to visit. The outermost tail stays a tail, so
// stopping again and again adds no depth.
inline Term join_unvisited(Heap& heap, Term next, std::span<const Term> tails) {
  if (tails.empty()) return next;
  Term rest = tails.front();
  // A tail that is no list must not pass for an element.
  for (const Term tail : tails.subspan(1))
    rest = cons(heap, tail.is_list() ? tail : cons(heap, Term::nil(), tail), rest);
  return cons(heap, next, rest);
}

// The whole walk. False if it fails.
[[gnu::always_inline]] inline bool for_each_leaf(Term data, auto on_other, auto on_bits) {
  return visit_leaves(
             data, on_other, on_bits, [] { return false; },
             [](Term /*next*/, std::span<const Term> /*tails*/) { return Term::none(); })
      .is_nil();
}

}  // namespace clause
