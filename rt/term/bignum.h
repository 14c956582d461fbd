// What the files that compute with integers share: results built in place, and the way to GMP.
#pragma once

#include <gmp.h>

#include "rt/term/atom.h"
#include "rt/term/number.h"

namespace clause {

static_assert(std::is_same_v<mp_limb_t, Word>);

inline mp_size_t limb_count(std::span<const Word> limbs) { return static_cast<mp_size_t>(limbs.size()); }

// Room at the top of a heap for the limbs of a result. Nothing else is allocated until finish().
class NewInteger {
 public:
  NewInteger(Heap& heap, std::size_t capacity)
      : heap_(heap), object_(heap.allocate(1 + capacity)), capacity_(capacity) {}

  Word* limbs() const { return object_ + 1; }

  // Every limb has been written. Gives the integer, or the atom system_limit.
  Term finish(bool is_negative) const {
    std::size_t size = capacity_;
    while (size > 0 && limbs()[size - 1] == 0) --size;
    const Word lowest = size == 0 ? 0 : limbs()[0];
    if (size <= 1 && lowest <= Word{kMaxSmall} + (is_negative ? 1 : 0))
      return abandon(Term::small(static_cast<std::int64_t>(is_negative ? -lowest : lowest)));
    if (size > kMaxBignumLimbs) return abandon("system_limit"_atom);
    heap_.shrink_last(capacity_ - size);
    *object_ = Header(Kind::kBignum, size, is_negative ? 1 : 0).word();
    return Term::boxed(object_);
  }

 private:
  Term abandon(Term result) const {
    heap_.shrink_last(1 + capacity_);
    return result;
  }

  Heap& heap_;
  Word* object_;
  std::size_t capacity_;
};

// Hashes and random numbers compute on a word or two, for which a loop over limbs is mostly overhead.
using DoubleLimb = __uint128_t;

// False, unless `term` is an integer that is not negative and fits.
[[gnu::always_inline]] inline bool read_double_limb(Term term, DoubleLimb& value) {
  if (term.is_small()) {
    value = static_cast<Word>(term.as_small());
    return term.as_small() >= 0;
  }
  if (!term.is_boxed()) return false;
  const Word* const object = term.object();
  const bool has_two = *object == Header(Kind::kBignum, 2).word();
  if (!has_two && *object != Header(Kind::kBignum, 1).word()) return false;
  value = DoubleLimb{has_two ? object[2] : 0} << kLimbBits | object[1];
  return true;
}

[[gnu::always_inline]] inline Term make_double_limb(Heap& heap, DoubleLimb value) {
  if (value <= kMaxSmall) return Term::small(static_cast<std::int64_t>(value));
  const auto high = static_cast<Word>(value >> kLimbBits);
  const std::size_t size = high == 0 ? 1 : 2;
  Word* const object = heap.allocate(1 + size);
  object[0] = Header(Kind::kBignum, size).word();
  object[size] = high;
  object[1] = static_cast<Word>(value);
  return Term::boxed(object);
}

// An integer as GMP's mpz functions read it, without a copy.
class MpzView {
 public:
  explicit MpzView(Term integer) : view_(integer) {
    const mp_size_t size = limb_count(view_.limbs());
    mpz_roinit_n(&value_, view_.limbs().data(), view_.is_negative() ? -size : size);
  }

  mpz_srcptr get() const { return &value_; }

 private:
  IntegerView view_;
  __mpz_struct value_{};
};

// This thread's place for the result of an mpz function. It keeps its memory between uses.
mpz_ptr scratch_mpz();

// Gives the integer, or the atom system_limit.
Term integer_from_mpz(Heap& heap, mpz_srcptr value);

inline int compare_magnitudes(std::span<const Word> left, std::span<const Word> right) {
  if (left.size() != right.size()) return left.size() < right.size() ? -1 : 1;
  return mpn_cmp(left.data(), right.data(), limb_count(left));
}

// Makes running out of memory in GMP a runtime failure, where it would abort. It holds for the whole
// program, so it is not for a library to call.
void install_gmp_allocator();

}  // namespace clause
