#include "rt/term/external.h"

#include "rt/term/compare.h"
#include "rt/term/fun.h"
#include "rt/term/map.h"
#include "rt/term/native_record.h"
#include "tests/rt/printed_calls.h"

namespace clause {
namespace {

// A module with one closure, and one export.
class SmallProgram final : public Module, public FunResolver {
 public:
  explicit SmallProgram(Heap& heap) {
    name = "m"_atom;
    md5 = make_binary(heap, "0123456789abcdef");
  }

  Function* function_at(std::uint32_t index) const override {
    return index == closure.index ? &closure : nullptr;
  }
  const Module* module(Term wanted) override { return wanted == name ? this : nullptr; }
  const Function* exported(const Mfa& wanted) override { return wanted == entry.name ? &entry : nullptr; }

  mutable Function closure{.name = {"m"_atom, "-f-"_atom, 1},
                           .kind = FunctionKind::kClosure,
                           .module = this,
                           .index = 3,
                           .captured_count = 1};
  Function entry{.name = {"m"_atom, "f"_atom, 2}, .kind = FunctionKind::kExport};
};

class External : public PrintedCalls {
 protected:
  std::string encode(Term value, const EncodeOptions& options = {}) {
    return std::string(BinaryBytes(encode_external(heap, value, options)).view());
  }
  Term decode(const std::string& bytes, bool is_safe = false) {
    return decode_external(heap, BinaryBytes(term(bytes)).view(), program, is_safe).term;
  }
  std::string printed_bytes(Term value, const EncodeOptions& options = {}) {
    return print_term(encode_external(heap, value, options));
  }

  Term record() {
    const Term definition =
        make_record_definition(heap, "r"_atom, "pt"_atom, true, std::array{"y"_atom, "x"_atom});
    return make_native_record(heap, definition, std::array{term(1), term(2)});
  }

  Term one_of_each() {
    return tuple(-1, kMaxSmall, make_float(heap, 1.5), "é"_atom, string("text"),
                 cons(heap, list(300), term("tail")), slice_bits(heap, term("bits"), 3, 21),
                 map_put(heap, empty_map(heap), tuple(), list()), record(), Term::pid(Word{1} << 40),
                 Term::port(7), make_reference(heap, ~Word{0}), make_fun(heap, program.entry),
                 make_fun(heap, program.closure, std::array{list(1, "a"_atom)}));
  }

  SmallProgram program{heap};
};

TEST_F(External, WritesTheBytesThatOtpWrites) {
  EXPECT_EQ(printed_bytes(list(-1, std::int64_t{1} << 31)),
            "<<131,108,0,0,0,2,98,255,255,255,255,110,4,0,0,0,0,128,106>>");
  EXPECT_EQ(printed_bytes(slice_bits(heap, term("\x3F"), 0, 3)), "<<131,77,0,0,0,1,3,32>>");
  EXPECT_EQ(printed_bytes("é"_atom, {.minor_version = 1}), "<<131,100,0,1,233>>");
  EXPECT_EQ(printed_bytes("a"_atom, {.compression_level = 6}), "<<131,119,1,97>>");
  EXPECT_EQ(printed_bytes(record()),
            "<<131,67,0,0,0,2,1,119,1,114,119,2,112,116,119,1,121,119,1,120,97,1,97,2>>");
}

TEST_F(External, ReadsBackEverySortOfTerm) {
  const Term value = one_of_each();
  for (const EncodeOptions options : {EncodeOptions{}, {.compression_level = 9}, {.minor_version = 0}})
    EXPECT_TRUE(exactly_equal(decode(encode(value, options)), value));
}

TEST_F(External, HandlesAMillionLevels) {
  Term deep = Term::nil();
  for (int i = 0; i < 500'000; ++i) deep = tuple(list(deep));
  EXPECT_TRUE(exactly_equal(decode(encode(deep)), deep));
}

TEST_F(External, RefusesEveryTruncation) {
  for (const int level : {0, 6}) {
    const std::string bytes = encode(one_of_each(), {.compression_level = level});
    for (std::size_t size = 0; size < bytes.size(); ++size)
      ASSERT_TRUE(decode(bytes.substr(0, size)).is_none()) << size;
  }
}

TEST_F(External, ADamagedByteGivesAWholeTermOrNone) {
  const std::string bytes = encode(one_of_each());
  for (std::size_t at = 0; at < bytes.size(); ++at) {
    for (const int flipped : {1, 2, 16, 255}) {
      std::string damaged = bytes;
      damaged[at] = static_cast<char>(damaged[at] ^ flipped);
      const Term value = decode(damaged);
      ASSERT_TRUE(value.is_none() || exactly_equal(decode(encode(value)), value)) << at;
    }
  }
}

TEST_F(External, AllocatesNothingForADeclaredLength) {
  for (const char* tag : {"i", "l", "m", "t", "o", "P", "C"})
    EXPECT_TRUE(decode(std::string("\x83") + tag + "\x7F\xFF\xFF\xFFjjjj").is_none());
  EXPECT_LT(heap.size_words(), 10'000);
}

TEST_F(External, SafeDecodingMakesNoAtom) {
  EXPECT_TRUE(decode("\x83w\x0Bunseen_atom", true).is_none());
  EXPECT_TRUE(find_atom("unseen_atom").is_none());
  EXPECT_EQ(print_term(decode("\x83w\x0Bunseen_atom")), "unseen_atom");
}

}  // namespace
}  // namespace clause
