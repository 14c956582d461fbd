// Making integers, converting numbers, and comparing them.
#include "rt/term/number.h"

#include <cmath>
#include <cstdlib>
#include <limits>

#include "rt/base/check.h"
#include "rt/term/bignum.h"
#include "rt/term/compare.h"

namespace clause {
namespace {

constexpr double kLimbRadix = 0x1p64;
// Every double of a smaller magnitude truncates to a small.
constexpr double kSmallBound = 0x1p60;

void* reallocate_or_fail(void* memory, std::size_t /*old_bytes*/, std::size_t bytes) {
  void* const resized = std::realloc(memory, bytes);
  if (resized == nullptr) runtime_failure("out of memory");
  return resized;
}

class OwnedMpz {
 public:
  OwnedMpz() { mpz_init(&value_); }
  OwnedMpz(const OwnedMpz&) = delete;
  OwnedMpz& operator=(const OwnedMpz&) = delete;
  ~OwnedMpz() { mpz_clear(&value_); }

  mpz_ptr get() { return &value_; }

 private:
  __mpz_struct value_{};
};

Term none_if_too_large(Term result) { return result.is_atom() ? Term::none() : result; }

int compare_integers(Term left, Term right) {
  const IntegerView a(left);
  const IntegerView b(right);
  if (a.is_negative() != b.is_negative()) return a.is_negative() ? -1 : 1;
  return a.is_negative() ? compare_magnitudes(b.limbs(), a.limbs())
                         : compare_magnitudes(a.limbs(), b.limbs());
}

int compare_integer_with_double(Term integer, double value) {
  constexpr std::int64_t kMaxExact = std::int64_t{1} << std::numeric_limits<double>::digits;
  if (integer.is_small() && std::abs(integer.as_small()) <= kMaxExact)
    return order_of(static_cast<double>(integer.as_small()), value);
  return order_of(mpz_cmp_d(MpzView(integer).get(), value), 0);
}

}  // namespace

void install_gmp_allocator() {
  mp_set_memory_functions([](std::size_t bytes) { return reallocate_or_fail(nullptr, 0, bytes); },
                          reallocate_or_fail, nullptr);
}

mpz_ptr scratch_mpz() {
  thread_local OwnedMpz scratch;
  return scratch.get();
}

Term integer_from_mpz(Heap& heap, mpz_srcptr value) {
  const NewInteger result(heap, mpz_size(value));
  std::copy_n(mpz_limbs_read(value), mpz_size(value), result.limbs());
  return result.finish(mpz_sgn(value) < 0);
}

Term integer_from_limbs(Heap& heap, std::span<const Word> limbs, bool is_negative) {
  const NewInteger result(heap, limbs.size());
  std::ranges::copy(limbs, result.limbs());
  return none_if_too_large(result.finish(is_negative));
}

Term integer_from_bytes(Heap& heap, std::span<const std::uint8_t> bytes, std::endian order,
                        bool is_negative) {
  static_assert(std::endian::native == std::endian::little);
  const std::size_t size = bytes.size() / sizeof(Word) + 1;
  const NewInteger result(heap, size);
  result.limbs()[size - 1] = 0;
  auto* const lowest_byte = reinterpret_cast<std::uint8_t*>(result.limbs());
  if (order == std::endian::little) {
    std::ranges::copy(bytes, lowest_byte);
  } else {
    std::ranges::reverse_copy(bytes, lowest_byte);
  }
  return none_if_too_large(result.finish(is_negative));
}

std::optional<std::int64_t> to_int64(Term term) {
  if (term.is_small()) return term.as_small();
  if (!term.is_bignum()) return std::nullopt;
  const IntegerView view(term);
  if (view.limbs().size() > 1) return std::nullopt;
  const auto value = static_cast<std::int64_t>(view.is_negative() ? -view.limbs()[0] : view.limbs()[0]);
  if ((value < 0) != view.is_negative()) return std::nullopt;
  return value;
}

std::optional<std::uint64_t> to_uint64(Term term) {
  if (!term.is_integer()) return std::nullopt;
  const IntegerView view(term);
  if (view.is_negative() || view.limbs().size() > 1) return std::nullopt;
  return view.limbs().empty() ? 0 : view.limbs()[0];
}

std::optional<double> to_double(Term term) {
  if (term.is_float()) return term.as_float();
  if (term.is_small()) return static_cast<double>(term.as_small());
  if (!term.is_bignum()) return std::nullopt;
  const IntegerView view(term);
  // Rounding at each limb does not always give the nearest double, but it gives the one that OTP does.
  double magnitude = 0;
  for (std::size_t i = view.limbs().size(); i-- > 0;) {
    magnitude = magnitude * kLimbRadix + static_cast<double>(view.limbs()[i]);
    if (std::isinf(magnitude)) return std::nullopt;
  }
  return view.is_negative() ? -magnitude : magnitude;
}

Term integer_from_double(Heap& heap, double value) {
  if (std::abs(value) < kSmallBound) return Term::small(static_cast<std::int64_t>(value));
  mpz_set_d(scratch_mpz(), value);
  return integer_from_mpz(heap, scratch_mpz());
}

int compare_numbers(Term left, Term right) {
  if (left.is_float() && right.is_float()) return order_of(left.as_float(), right.as_float());
  if (left.is_float()) return -compare_integer_with_double(right, left.as_float());
  if (right.is_float()) return compare_integer_with_double(left, right.as_float());
  return compare_integers(left, right);
}

}  // namespace clause
