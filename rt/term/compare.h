// Equality and order of terms.
//
//   number < atom < reference < fun < port < pid < tuple < native record < map < [] < cons < bitstring
//
// Each order is negative, zero or positive. Deep terms take little C stack, with one exception: to order two
// hash tries we sort their keys, which recurses if those keys are themselves tries of equal size.
#pragma once

#include "rt/term/term.h"

namespace clause {

// -1, 0 or 1, for plain values.
template <typename Value>
constexpr int order_of(Value left, Value right) {
  return static_cast<int>(left > right) - static_cast<int>(left < right);
}

namespace detail {
bool pointers_exactly_equal(Term left, Term right);
bool equal_by_value(Term left, Term right);
int compare_by_value(Term left, Term right);
int compare_as_keys(Term left, Term right);

inline bool both_small(Term left, Term right) {
  return Term::from_word(left.word() | right.word()).is_small();
}
inline int compare_smalls(Term left, Term right) {
  return order_of(static_cast<std::int64_t>(left.word()), static_cast<std::int64_t>(right.word()));
}
}  // namespace detail

// =:=
inline bool exactly_equal(Term left, Term right) {
  if (left == right) return true;
  if (left.is_immediate() || ((left.word() ^ right.word()) & tag::kMask) != 0) return false;
  return detail::pointers_exactly_equal(left, right);
}

// ==
inline bool loosely_equal(Term left, Term right) {
  if (left == right) return true;
  if (left.is_immediate() && right.is_immediate()) return false;
  return detail::equal_by_value(left, right);
}

// The order of <, in which 1 and 1.0 are equal.
inline int compare_terms(Term left, Term right) {
  if (detail::both_small(left, right)) return detail::compare_smalls(left, right);
  return detail::compare_by_value(left, right);
}

// The order of map keys: every integer is less than every float, and zero means =:=.
inline int compare_keys(Term left, Term right) {
  if (detail::both_small(left, right)) return detail::compare_smalls(left, right);
  return detail::compare_as_keys(left, right);
}

}  // namespace clause
