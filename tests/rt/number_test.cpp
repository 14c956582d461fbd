// Arithmetic, and numbers as text.
#include "rt/term/number.h"

#include <random>

#include "rt/term/compare.h"
#include "tests/rt/printed_calls.h"

namespace clause {
namespace {

constexpr Term kErlang = "erlang"_atom;

class Numbers : public PrintedCalls {
 protected:
  Term power_of_two(std::int64_t exponent) { return apply(kErlang, "bsl"_atom, 1, exponent); }
  Term negative(Term number) { return arithmetic::negate(heap, number); }
  Term real(double value) { return make_float(heap, value); }

  std::string decimals(double value, int count) {
    return call(kErlang, "float_to_list"_atom, real(value), list(tuple("decimals"_atom, count)));
  }

  // Near the edges of smalls and limbs as often as not.
  Term random_integer(std::mt19937_64& random) {
    constexpr std::array<Word, 5> kEdges = {0, 1, kMaxSmall, kMaxSmall + 1, ~Word{0}};
    std::vector<Word> limbs(random() % 5);
    for (Word& limb : limbs) limb = random() % 2 == 0 ? random() : kEdges[random() % kEdges.size()];
    return integer_from_limbs(heap, limbs, random() % 2 == 0);
  }
};

TEST_F(Numbers, AnIntegerThatFitsIsSmall) {
  const Term above = apply(kErlang, "+"_atom, kMaxSmall, 1);
  EXPECT_TRUE(above.is_bignum());
  EXPECT_EQ(apply(kErlang, "-"_atom, above, 1), Term::small(kMaxSmall));
  EXPECT_EQ(negative(above), Term::small(kMinSmall));
  EXPECT_TRUE(exactly_equal(apply(kErlang, "div"_atom, kMinSmall, -1), above));
  EXPECT_EQ(to_int64(negative(power_of_two(63))), INT64_MIN);
  EXPECT_EQ(to_int64(power_of_two(63)), std::nullopt);
  EXPECT_EQ(to_uint64(make_unsigned(heap, UINT64_MAX)), UINT64_MAX);
}

TEST_F(Numbers, NegativeBignumsDivideTowardZeroAndShiftDownward) {
  EXPECT_EQ(call(kErlang, "div"_atom, power_of_two(128), -7), "-48611766702991209066196372490252601636");
  EXPECT_EQ(
      call(kErlang, "rem"_atom, negative(power_of_two(128)), apply(kErlang, "+"_atom, power_of_two(64), 3)),
      "-9");
  EXPECT_EQ(call(kErlang, "bsr"_atom, apply(kErlang, "bnot"_atom, power_of_two(64)), 1),
            "-9223372036854775809");
  EXPECT_EQ(call(kErlang, "bsr"_atom, -5, power_of_two(100)), "-1");
}

TEST_F(Numbers, OperatorsAgreeWithEachOther) {
  using namespace arithmetic;
  std::mt19937_64 random(1);  // NOLINT(bugprone-random-generator-seed)
  for (int i = 0; i < 5000; ++i) {
    const Term a = random_integer(random);
    const Term b = random_integer(random);
    const Term sum = add(heap, a, b);
    ASSERT_TRUE(exactly_equal(subtract(heap, sum, b), a));
    ASSERT_TRUE(exactly_equal(add(heap, bit_and(heap, a, b), bit_or(heap, a, b)), sum));
    ASSERT_TRUE(exactly_equal(bit_xor(heap, bit_xor(heap, a, b), b), a));
    const Term count = Term::small(i % 200);
    ASSERT_TRUE(exactly_equal(shift_right(heap, shift_left(heap, a, count), count), a));
    if (b == Term::small(0)) continue;
    ASSERT_TRUE(exactly_equal(
        add(heap, multiply(heap, quotient(heap, a, b), b), arithmetic::remainder(heap, a, b)), a));
    const int base = kMinBase + i % (kMaxBase - 1);
    std::string text;
    append_integer(text, a, base);
    ASSERT_TRUE(exactly_equal(parse_integer(heap, text, base), a)) << text;
  }
}

TEST_F(Numbers, ErrorsHaveOtpsReasons) {
  const Term largest_power = power_of_two(4'194'239);
  EXPECT_TRUE(largest_power.is_bignum());
  EXPECT_EQ(call(kErlang, "+"_atom, largest_power, largest_power), "error:system_limit");
  EXPECT_EQ(call(kErlang, "bsl"_atom, 1, power_of_two(100)), "error:system_limit");
  EXPECT_EQ(call(kErlang, "binary_to_integer"_atom, std::string(2'000'000, '9')), "error:system_limit");
  EXPECT_EQ(call(kErlang, "div"_atom, 1, 0), "error:badarith");
  EXPECT_EQ(call(kErlang, "/"_atom, 0, 0), "error:badarith");
  EXPECT_EQ(call(kErlang, "+"_atom, power_of_two(2000), real(1)), "error:badarith");
  EXPECT_EQ(call(kErlang, "float"_atom, power_of_two(2000)), "error:badarg");
  EXPECT_EQ(call("math"_atom, "sqrt"_atom, -1), "error:badarith");
  EXPECT_EQ(call("math"_atom, "sqrt"_atom, "a"_atom), "error:badarg");
}

TEST_F(Numbers, FloatsRoundToIntegers) {
  EXPECT_EQ(call(kErlang, "round"_atom, real(-2.5)), "-3");
  EXPECT_EQ(call(kErlang, "round"_atom, real(0.49999999999999994)), "0");
  EXPECT_EQ(call(kErlang, "trunc"_atom, real(1e25)), "10000000000000000905969664");
}

TEST_F(Numbers, TheShortestFloatIsPlainOnlyWhereThatIsNoLonger) {
  EXPECT_EQ(print_term(list(real(100), real(1000), real(0.0001), real(0.00012), real(-0.0), real(5e-324))),
            "[100.0,1.0e3,0.0001,1.2e-4,-0.0,5.0e-324]");
  EXPECT_EQ(print_term(list(real(0x1p53 - 1), real(0x1p53))), "[9007199254740991.0,9.007199254740992e15]");
}

TEST_F(Numbers, FloatToListTakesOptions) {
  EXPECT_EQ(call(kErlang, "float_to_list"_atom, real(1.5)), R"("1.50000000000000000000e+00")");
  EXPECT_EQ(decimals(0.125, 2), R"("0.13")");
  EXPECT_EQ(decimals(2.5, 0), R"("3")");
  EXPECT_EQ(decimals(0.7, 19), R"("0.6999999999999999556")");
  EXPECT_EQ(decimals(1.5, 254), "error:badarg");
  EXPECT_EQ(decimals(1.5, -1), "error:badarg");
  EXPECT_EQ(call(kErlang, "float_to_list"_atom, real(100), list(tuple("decimals"_atom, 3), "compact"_atom)),
            R"("100.0")");
}

TEST_F(Numbers, TextIsReadWholeOrAsAPrefix) {
  EXPECT_EQ(call(kErlang, "list_to_integer"_atom, string("-fF"), 16), "-255");
  EXPECT_EQ(call(kErlang, "list_to_integer"_atom, string("1_0")), "error:badarg");
  EXPECT_EQ(call("erts_internal"_atom, "list_to_integer"_atom, string("12a"), 10), R"({12,"a"})");
  EXPECT_EQ(call("erts_internal"_atom, "list_to_integer"_atom, string("-"), 10), "no_integer");
  EXPECT_EQ(call(kErlang, "binary_to_float"_atom, "-1.0e-400"), "-0.0");
  EXPECT_EQ(call(kErlang, "binary_to_float"_atom, "1.0e400"), "error:badarg");
  EXPECT_EQ(call(kErlang, "binary_to_float"_atom, "1e5"), "error:badarg");
  EXPECT_EQ(call("string"_atom, "list_to_float"_atom, string("1.5e+x")), R"({1.5,"e+x"})");
}

}  // namespace
}  // namespace clause
