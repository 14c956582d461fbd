// The operators + - * / div and rem. Bignum results are computed in place, at the top of the heap.
#include <cmath>
#include <functional>

#include "rt/term/bignum.h"

namespace clause::arithmetic {
namespace {

constexpr Term kZero = Term::small(0);

template <typename Operation>
Term on_floats(Heap& heap, Term left, Term right, Operation operation) {
  const std::optional<double> a = left.is_float() ? left.as_float() : to_double(left);
  const std::optional<double> b = right.is_float() ? right.as_float() : to_double(right);
  if (!a || !b) return "badarith"_atom;
  const double result = operation(*a, *b);
  return std::isfinite(result) ? make_float(heap, result) : "badarith"_atom;
}

Term add_magnitudes(Heap& heap, std::span<const Word> a, std::span<const Word> b, bool is_negative) {
  if (a.size() < b.size()) std::swap(a, b);
  const NewInteger sum(heap, a.size() + 1);
  sum.limbs()[a.size()] = mpn_add(sum.limbs(), a.data(), limb_count(a), b.data(), limb_count(b));
  return sum.finish(is_negative);
}

// `is_negative` is the sign of the result if `a` is the larger.
Term subtract_magnitudes(Heap& heap, std::span<const Word> a, std::span<const Word> b, bool is_negative) {
  if (compare_magnitudes(a, b) < 0) {
    std::swap(a, b);
    is_negative = !is_negative;
  }
  const NewInteger difference(heap, a.size());
  mpn_sub(difference.limbs(), a.data(), limb_count(a), b.data(), limb_count(b));
  return difference.finish(is_negative);
}

Term add_integers(Heap& heap, Term left, Term right, bool negates_right) {
  if (right == kZero) return left;
  const IntegerView a(left);
  const IntegerView b(right);
  if (a.is_negative() == (b.is_negative() != negates_right))
    return add_magnitudes(heap, a.limbs(), b.limbs(), a.is_negative());
  return subtract_magnitudes(heap, a.limbs(), b.limbs(), a.is_negative());
}

// Neither is zero.
Term multiply_magnitudes(Heap& heap, std::span<const Word> a, std::span<const Word> b, bool is_negative) {
  if (a.size() < b.size()) std::swap(a, b);
  if (a.size() + b.size() - 1 > kMaxBignumLimbs) return "system_limit"_atom;
  const NewInteger product(heap, a.size() + b.size());
  if (a.size() == 1) {
    const __uint128_t wide = static_cast<__uint128_t>(a[0]) * b[0];
    product.limbs()[0] = static_cast<Word>(wide);
    product.limbs()[1] = static_cast<Word>(wide >> kLimbBits);
  } else if (b.size() == 1) {
    product.limbs()[a.size()] = mpn_mul_1(product.limbs(), a.data(), limb_count(a), b[0]);
  } else if (a.data() == b.data()) {
    mpn_sqr(product.limbs(), a.data(), limb_count(a));
  } else {
    mpn_mul(product.limbs(), a.data(), limb_count(a), b.data(), limb_count(b));
  }
  return product.finish(is_negative);
}

bool can_divide(Term left, Term right) { return left.is_integer() && right.is_integer() && right != kZero; }

// GMP first inverts the divisor, which pays only for a longer dividend.
Word remainder_by_limb(std::span<const Word> dividend, Word divisor) {
  if (dividend.size() == 1) return dividend[0] % divisor;
  if (dividend.size() == 2)
    return static_cast<Word>((static_cast<__uint128_t>(dividend[1]) << kLimbBits | dividend[0]) % divisor);
  return mpn_mod_1(dividend.data(), limb_count(dividend), divisor);
}

}  // namespace

Term add(Heap& heap, Term left, Term right) {
  if (left.is_small() && right.is_small()) return make_integer(heap, left.as_small() + right.as_small());
  if (DoubleLimb a = 0, b = 0; read_double_limb(left, a) && read_double_limb(right, b) && a + b >= a)
    return make_double_limb(heap, a + b);
  if (left.is_integer() && right.is_integer()) return add_integers(heap, left, right, false);
  return on_floats(heap, left, right, std::plus());
}

Term subtract(Heap& heap, Term left, Term right) {
  if (left.is_small() && right.is_small()) return make_integer(heap, left.as_small() - right.as_small());
  if (DoubleLimb a = 0, b = 0; read_double_limb(left, a) && read_double_limb(right, b) && a >= b)
    return make_double_limb(heap, a - b);
  if (left.is_integer() && right.is_integer()) return add_integers(heap, left, right, true);
  return on_floats(heap, left, right, std::minus());
}

Term multiply(Heap& heap, Term left, Term right) {
  std::int64_t product = 0;
  if (left.is_small() && right.is_small() &&
      !__builtin_mul_overflow(left.as_small(), right.as_small(), &product))
    return make_integer(heap, product);
  if (DoubleLimb a = 0, b = 0;
      read_double_limb(left, a) && read_double_limb(right, b) && (a | b) >> kLimbBits == 0)
    return make_double_limb(heap, a * b);
  if (!left.is_integer() || !right.is_integer()) return on_floats(heap, left, right, std::multiplies());
  if (left == kZero || right == kZero) return kZero;
  const IntegerView a(left);
  const IntegerView b(right);
  return multiply_magnitudes(heap, a.limbs(), b.limbs(), a.is_negative() != b.is_negative());
}

Term divide(Heap& heap, Term left, Term right) { return on_floats(heap, left, right, std::divides()); }

Term quotient(Heap& heap, Term left, Term right) {
  if (!can_divide(left, right)) return "badarith"_atom;
  if (left.is_small() && right.is_small()) return make_integer(heap, left.as_small() / right.as_small());
  if (DoubleLimb a = 0, b = 0; read_double_limb(left, a) && read_double_limb(right, b))
    return make_double_limb(heap, a / b);
  const IntegerView a(left);
  const IntegerView b(right);
  if (a.limbs().size() < b.limbs().size()) return kZero;
  if (b.limbs().size() == 1) {
    const NewInteger result(heap, a.limbs().size());
    mpn_divrem_1(result.limbs(), 0, a.limbs().data(), limb_count(a.limbs()), b.limbs()[0]);
    return result.finish(a.is_negative() != b.is_negative());
  }
  // Unlike mpn_tdiv_qr this computes no remainder, so a short quotient needs only the leading limbs.
  mpz_ptr result = scratch_mpz();
  mpz_tdiv_q(result, MpzView(left).get(), MpzView(right).get());
  return integer_from_mpz(heap, result);
}

Term remainder(Heap& heap, Term left, Term right) {
  if (!can_divide(left, right)) return "badarith"_atom;
  if (left.is_small() && right.is_small()) return Term::small(left.as_small() % right.as_small());
  if (DoubleLimb a = 0, b = 0; read_double_limb(left, a) && read_double_limb(right, b))
    return make_double_limb(heap, a % b);
  const IntegerView a(left);
  const IntegerView b(right);
  if (a.limbs().size() < b.limbs().size()) return left;
  const NewInteger result(heap, b.limbs().size());
  if (b.limbs().size() == 1) {
    result.limbs()[0] = remainder_by_limb(a.limbs(), b.limbs()[0]);
  } else {
    Word* const unused_quotient = mpz_limbs_write(scratch_mpz(), limb_count(a.limbs()));
    mpn_tdiv_qr(unused_quotient, result.limbs(), 0, a.limbs().data(), limb_count(a.limbs()), b.limbs().data(),
                limb_count(b.limbs()));
  }
  return result.finish(a.is_negative());
}

Term plus(Heap& /*heap*/, Term value) { return value.is_number() ? value : "badarith"_atom; }

Term negate(Heap& heap, Term value) {
  // 0 - 0.0 would lose the sign.
  return value.is_float() ? make_float(heap, -value.as_float()) : subtract(heap, kZero, value);
}

}  // namespace clause::arithmetic
