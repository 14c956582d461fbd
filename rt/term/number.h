// Integers of any size, and the arithmetic operators. number_text.h has the conversions to and from text.
//
// Invariant: an integer that fits in a small is a small, and a bignum's last limb is not zero. So equal
//            integers have equal words or equal limbs. A float is finite.
#pragma once

#include <bit>
#include <optional>
#include <span>

#include "rt/term/construct.h"
#include "rt/term/number_text.h"

namespace clause {

inline constexpr std::size_t kLimbBits = 64;
// A larger result is a system_limit, as in OTP.
inline constexpr std::size_t kMaxBignumLimbs = (std::size_t{1} << 16) - 1;

// The sign and magnitude of any integer. The limbs of a small are in the view itself.
class IntegerView {
 public:
  explicit IntegerView(Term integer) {
    if (integer.is_small()) {
      const std::int64_t value = integer.as_small();
      is_negative_ = value < 0;
      small_limb_ = static_cast<Word>(is_negative_ ? -value : value);
      limbs_ = {&small_limb_, value == 0 ? 0U : 1U};
    } else {
      is_negative_ = integer.header().aux() != 0;
      limbs_ = {integer.object() + 1, integer.header().size_words()};
    }
  }
  IntegerView(const IntegerView&) = delete;
  IntegerView& operator=(const IntegerView&) = delete;

  bool is_negative() const { return is_negative_; }
  // Least significant first. Zero has none.
  std::span<const Word> limbs() const { return limbs_; }
  // Of the magnitude.
  std::size_t size_bits() const {
    return limbs_.empty() ? 0 : limbs_.size() * kLimbBits - std::countl_zero(limbs_.back());
  }

 private:
  std::span<const Word> limbs_;
  Word small_limb_ = 0;
  bool is_negative_;
};

// Both take a magnitude, which may have leading zeros, and give none if it is past kMaxBignumLimbs.
Term integer_from_limbs(Heap& heap, std::span<const Word> limbs, bool is_negative = false);
Term integer_from_bytes(Heap& heap, std::span<const std::uint8_t> bytes, std::endian order,
                        bool is_negative = false);

inline Term make_unsigned(Heap& heap, std::uint64_t value) {
  if (value <= kMaxSmall) return Term::small(static_cast<std::int64_t>(value));
  return integer_from_limbs(heap, {&value, 1});
}

inline Term make_integer(Heap& heap, std::int64_t value) {
  if (fits_small(value)) return Term::small(value);
  const Word magnitude = value < 0 ? -static_cast<Word>(value) : static_cast<Word>(value);
  return integer_from_limbs(heap, {&magnitude, 1}, value < 0);
}

// Nothing, unless `term` is an integer in the type's range.
std::optional<std::int64_t> to_int64(Term term);
std::optional<std::uint64_t> to_uint64(Term term);

// Nothing, unless `term` is a number within the range of doubles.
std::optional<double> to_double(Term term);
// Rounds toward zero. `value` is finite.
Term integer_from_double(Heap& heap, double value);

// Negative, zero or positive, by exact value: 1 equals 1.0. Both are numbers.
int compare_numbers(Term left, Term right);

// The operators take any terms. Each gives a number, or else an atom: the reason of the error, which
// is badarith or system_limit.
namespace arithmetic {

Term add(Heap& heap, Term left, Term right);
Term subtract(Heap& heap, Term left, Term right);
Term multiply(Heap& heap, Term left, Term right);
Term divide(Heap& heap, Term left, Term right);     // '/'
Term quotient(Heap& heap, Term left, Term right);   // div
Term remainder(Heap& heap, Term left, Term right);  // rem
Term bit_and(Heap& heap, Term left, Term right);
Term bit_or(Heap& heap, Term left, Term right);
Term bit_xor(Heap& heap, Term left, Term right);
Term shift_left(Heap& heap, Term value, Term count);
Term shift_right(Heap& heap, Term value, Term count);

Term plus(Heap& heap, Term value);
Term negate(Heap& heap, Term value);
Term bit_not(Heap& heap, Term value);

}  // namespace arithmetic

}  // namespace clause
