// The operators band, bor, bxor, bnot, bsl and bsr. They act as if integers were in two's complement.
// Bignums hold a magnitude, so negative ones go through GMP's mpz layer, which does the conversion.
#include <functional>

#include "rt/term/bignum.h"

namespace clause::arithmetic {
namespace {

using MpzOperation = void (*)(mpz_ptr, mpz_srcptr, mpz_srcptr);

template <typename Operation>
Term combine_magnitudes(Heap& heap, std::span<const Word> longer, std::span<const Word> shorter) {
  if (longer.size() < shorter.size()) std::swap(longer, shorter);
  constexpr bool kKeepsUnmatchedBits = Operation()(1, 0) != 0;
  const NewInteger result(heap, kKeepsUnmatchedBits ? longer.size() : shorter.size());
  Word* const rest =
      std::transform(shorter.begin(), shorter.end(), longer.begin(), result.limbs(), Operation());
  if (kKeepsUnmatchedBits) std::ranges::copy(longer.subspan(shorter.size()), rest);
  return result.finish(false);
}

template <typename Operation>
Term combine_bits(Heap& heap, Term left, Term right, MpzOperation signed_operation) {
  if (left.is_small() && right.is_small()) return Term::from_word(Operation()(left.word(), right.word()));
  if (DoubleLimb a = 0, b = 0; read_double_limb(left, a) && read_double_limb(right, b))
    return make_double_limb(heap, Operation()(a, b));
  if (!left.is_integer() || !right.is_integer()) return "badarith"_atom;
  const IntegerView a(left);
  const IntegerView b(right);
  if (!a.is_negative() && !b.is_negative()) return combine_magnitudes<Operation>(heap, a.limbs(), b.limbs());
  mpz_ptr result = scratch_mpz();
  signed_operation(result, MpzView(left).get(), MpzView(right).get());
  return integer_from_mpz(heap, result);
}

Term shift_up(Heap& heap, Term value, std::size_t count) {
  const IntegerView view(value);
  const std::span<const Word> limbs = view.limbs();
  if (limbs.empty() || count == 0) return value;
  if (value.is_small() && view.size_bits() + count < kLimbBits)
    return make_integer(heap, value.as_small() << count);
  if (view.size_bits() + count > kMaxBignumLimbs * kLimbBits) return "system_limit"_atom;
  const NewInteger result(heap, count / kLimbBits + limbs.size() + 1);
  Word* const shifted = std::fill_n(result.limbs(), count / kLimbBits, 0);
  if (count % kLimbBits == 0) {
    *std::ranges::copy(limbs, shifted).out = 0;
  } else {
    shifted[limbs.size()] = mpn_lshift(shifted, limbs.data(), limb_count(limbs), count % kLimbBits);
  }
  return result.finish(view.is_negative());
}

Term shift_down(Heap& heap, Term value, std::size_t count) {
  if (value.is_small()) return Term::small(value.as_small() >> std::min(count, kLimbBits - 1));
  const IntegerView view(value);
  if (view.is_negative()) {
    mpz_ptr result = scratch_mpz();
    mpz_fdiv_q_2exp(result, MpzView(value).get(), count);
    return integer_from_mpz(heap, result);
  }
  if (count >= view.size_bits()) return Term::small(0);
  const std::span<const Word> kept = view.limbs().subspan(count / kLimbBits);
  if (count % kLimbBits == 0) return integer_from_limbs(heap, kept);
  const NewInteger result(heap, kept.size());
  mpn_rshift(result.limbs(), kept.data(), limb_count(kept), count % kLimbBits);
  return result.finish(false);
}

[[gnu::always_inline]] inline Term shift(Heap& heap, Term value, Term count, bool is_left) {
  const auto steps = static_cast<Word>(count.as_small());
  if (DoubleLimb bits = 0; count.is_small() && steps <= kLimbBits && read_double_limb(value, bits)) {
    if (!is_left) return make_double_limb(heap, bits >> steps);
    if (bits >> kLimbBits == 0) return make_double_limb(heap, bits << steps);
  }
  if (!value.is_integer() || !count.is_integer()) return "badarith"_atom;
  // Any bignum count is as far out of range as the largest small.
  const std::size_t distance = count.is_small() ? std::abs(count.as_small()) : kMaxSmall;
  return IntegerView(count).is_negative() != is_left ? shift_up(heap, value, distance)
                                                     : shift_down(heap, value, distance);
}

}  // namespace

Term bit_and(Heap& heap, Term left, Term right) {
  return combine_bits<std::bit_and<>>(heap, left, right, mpz_and);
}

Term bit_or(Heap& heap, Term left, Term right) {
  return combine_bits<std::bit_or<>>(heap, left, right, mpz_ior);
}

Term bit_xor(Heap& heap, Term left, Term right) {
  return combine_bits<std::bit_xor<>>(heap, left, right, mpz_xor);
}

Term bit_not(Heap& heap, Term value) {
  return value.is_integer() ? subtract(heap, Term::small(-1), value) : "badarith"_atom;
}

Term shift_left(Heap& heap, Term value, Term count) { return shift(heap, value, count, true); }
Term shift_right(Heap& heap, Term value, Term count) { return shift(heap, value, count, false); }

}  // namespace clause::arithmetic
