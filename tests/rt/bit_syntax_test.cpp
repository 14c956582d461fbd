#include "rt/term/bit_syntax.h"

#include <random>

#include "rt/term/number.h"
#include "tests/rt/printed_calls.h"

namespace clause {
namespace {

using enum BitSegment::Type;

constexpr Term kUnsigned = BitSegment{}.encode();
constexpr Term kLittle = BitSegment{.is_little_endian = true}.encode();
constexpr Term kFloating = BitSegment{.type = kFloat}.encode();
constexpr Term kWholeBits = BitSegment{.type = kBits, .has_size = false}.encode();
constexpr Term kWholeBinary = BitSegment{.type = kBits, .has_size = false, .unit = 8}.encode();
constexpr Term kCharacter8 = BitSegment{.type = kUtf8, .has_size = false}.encode();
constexpr Term kCharacter16 =
    BitSegment{.type = kUtf16, .is_little_endian = true, .has_size = false}.encode();

class BitSyntax : public PrintedCalls {
 protected:
  Term build(auto... parts) { return build_bits(heap, std::array{term(parts)...}); }

  std::string printed(auto... parts) {
    if (const Term bits = build(parts...); !bits.is_none()) return print_term(bits);
    const BuildFailure failure = explain_build_failure(heap, std::array{term(parts)...});
    return print_term(tuple(failure.reason, failure.cause));
  }
};

TEST_F(BitSyntax, BuildsEachType) {
  EXPECT_EQ(printed(kUnsigned, 1, 2, kUnsigned, -1, 4, kUnsigned, 258, 10, kUnsigned, 1, 1), "<<125,2,1:1>>");
  EXPECT_EQ(printed(kLittle, 0x123, 12), "<<35,1:4>>");
  EXPECT_EQ(printed(kUnsigned, -2, 72), "<<\"ÿÿÿÿÿÿÿÿþ\">>");
  EXPECT_EQ(printed(kFloating, make_float(heap, 1.0e300), 32), "<<127,128,0,0>>");
  EXPECT_EQ(printed(kFloating, make_float(heap, 1.00048828125001), 16), "<<60,1>>");
  EXPECT_EQ(printed(kCharacter8, 0x20AC, 0, kCharacter16, 0x1F600, 0), "<<226,130,172,61,216,0,222>>");
}

TEST_F(BitSyntax, NamesTheSegmentThatOtpBlames) {
  EXPECT_EQ(printed(kUnsigned, 1, -1), "{badarg,{1,integer,size,-1}}");
  EXPECT_EQ(printed(kUnsigned, "a"_atom, 8, kWholeBinary, "b"_atom, 0), "{badarg,{2,binary,type,b}}");
  EXPECT_EQ(printed(kWholeBinary, build(kUnsigned, 1, 1), 0), "{badarg,{1,binary,unit,<<1:1>>}}");
  EXPECT_EQ(printed(kFloating, "a"_atom, 8), "{badarg,{1,float,invalid,8}}");
  EXPECT_EQ(printed(kCharacter8, 0xD800, 0), "{badarg,{1,utf8,type,55296}}");
  EXPECT_EQ(printed(kUnsigned, 1, std::int64_t{1} << 59),
            "{system_limit,{1,integer,size,576460752303423488}}");
}

TEST_F(BitSyntax, ReadsBackIntegersOfEveryWidthAndAlignment) {
  std::mt19937_64 random(1);
  for (std::int64_t width = 1; width <= 200; ++width) {
    for (std::int64_t offset = 0; offset < 8; ++offset) {
      const BitSegment spec{.is_signed = true, .is_little_endian = random() % 2 == 0};
      const std::array<Word, 4> limbs{random(), random(), random(), random()};
      const Term value = arithmetic::shift_right(heap, integer_from_limbs(heap, limbs, random() % 2 == 0),
                                                 term(257 - width));
      const Term bits = build(kUnsigned, -1, offset, spec.encode(), value, width, kUnsigned, -1, 5);
      ASSERT_EQ(print_term(read_number(heap, spec, bit_address(bits) + offset, width)), print_term(value));
    }
  }
}

TEST_F(BitSyntax, RefusesToReadInvalidCharactersAndFloats) {
  const auto read = [&](Term code, const std::string& bytes) {
    return apply(kInternalModule, "bits_read_utf"_atom, code, unaligned(term(bytes)), 0);
  };
  EXPECT_EQ(read(kCharacter8, "€x"), term(0x20AC * 64 + 24));
  for (const char* bad : {"", "\xE2\x82", "\xC0\x80", "\xED\xA0\x80", "\xF4\x90\x80\x80"})
    EXPECT_TRUE(read(kCharacter8, bad).is_none());
  EXPECT_TRUE(read(kCharacter16, "\x3D\xD8zz").is_none());
  EXPECT_TRUE(apply(kInternalModule, "bits_read"_atom, kFloating, "\x7F\x80\x01\x01", 0, 32).is_none());
}

TEST_F(BitSyntax, RepeatedAppendingSeldomCopies) {
  Term bits = term(std::string(100, 'a'));
  int copies = 0;
  for (int i = 0; i < 100'000; ++i) {
    const Term longer = build(kWholeBits, bits, 0, kUnsigned, i, 13);
    copies += bit_address(longer) == bit_address(bits) ? 0 : 1;
    bits = longer;
  }
  EXPECT_LT(copies, 16);
  for (Word i = 0; i < 100'000; ++i) ASSERT_EQ(load_bits(bit_address(bits) + 800 + 13 * i, 13), i % 8192);
}

TEST_F(BitSyntax, AppendingTwiceToOneBitstringKeepsAllThree) {
  Term start = term(std::string(100, 'a'));
  for (int i = 0; i < 3; ++i) start = build(kWholeBits, start, 0, kUnsigned, 1, 1);
  EXPECT_TRUE(build(kWholeBits, start, 0, kUnsigned, 0, 2, kUnsigned, "bad"_atom, 1).is_none());
  const Term first = build(kWholeBits, start, 0, kUnsigned, 1, 2);
  const Term second = build(kWholeBits, start, 0, kUnsigned, 2, 2);
  EXPECT_EQ(bit_address(first), bit_address(start));
  EXPECT_EQ(trailing_bits(start), 0b111);
  EXPECT_EQ(trailing_bits(first), 0b11101);
  EXPECT_EQ(trailing_bits(second), 0b11110);
}

TEST_F(BitSyntax, ComparesWhateverTheAlignment) {
  const std::string text(90, 'm');
  EXPECT_TRUE(equal_bits(term(text), unaligned(term(text))));
  EXPECT_LT(compare_bits(term(text + "a"), unaligned(term(text + "b"))), 0);
  EXPECT_GT(compare_bits(term(text + "a"), term(text)), 0);
  EXPECT_TRUE(equal_bits(slice_bits(heap, term("\xF0"), 0, 4), slice_bits(heap, term("\xFF"), 0, 4)));
}

}  // namespace
}  // namespace clause
