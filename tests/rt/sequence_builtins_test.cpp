// The builtins on lists, binaries and text.
#include <random>

#include "rt/base/pattern_set.h"
#include "tests/rt/printed_calls.h"

namespace clause {
namespace {

constexpr Term kErlang = "erlang"_atom;
constexpr Term kBinary = "binary"_atom;
constexpr Term kLists = "lists"_atom;

using ListBuiltins = PrintedCalls;
using BinaryBuiltins = PrintedCalls;
using TextBuiltins = PrintedCalls;

TEST_F(ListBuiltins, AppendAndReverseNeedAProperFirstList) {
  EXPECT_EQ(call(kErlang, "++"_atom, string("abcdefghijklmnopq"), string("r")), R"("abcdefghijklmnopqr")");
  EXPECT_EQ(call(kErlang, "++"_atom, list(), "a"_atom), "a");
  EXPECT_EQ(call(kErlang, "++"_atom, cons(heap, term(1), "a"_atom), list()), "error:badarg");
  EXPECT_EQ(call(kLists, "reverse"_atom, list(1, 2), 3), "[2,1|3]");
  EXPECT_EQ(call(kLists, "reverse"_atom, "a"_atom, list()), "error:badarg");
}

TEST_F(ListBuiltins, SubtractRemovesFirstExactOccurrences) {
  EXPECT_EQ(call(kErlang, "--"_atom, list(1, 2, 1, 2, 3), list(2, 1, 1, make_float(heap, 3))), "[2,3]");
  const std::string many(300'000, 'a');
  EXPECT_EQ(call(kErlang, "--"_atom, string(many + "bab"), string(std::string(300'000, 'c') + "b" + many)),
            R"("ab")");
}

TEST_F(ListBuiltins, ALateErrorBlamesTheOriginalCall) {
  const Term improper = make_string(heap, std::string(200'000, 'a'), term(1));
  EXPECT_EQ(call(kLists, "keymember"_atom, 7, 1, improper), "error:badarg");
  EXPECT_EQ(caller.exception.builtin->function, "keymember"_atom);
  EXPECT_EQ(caller.exception.builtin_arguments[2], improper);
}

TEST_F(ListBuiltins, KeysCompareByValueAndMembersExactly) {
  const Term one = make_float(heap, 1);
  EXPECT_EQ(call(kLists, "keysearch"_atom, 1, 2, list(1, tuple(1), tuple(0, one))), "{value,{0,1.0}}");
  EXPECT_EQ(call(kLists, "keyfind"_atom, 1, 0, list()), "error:badarg");
  EXPECT_EQ(call(kLists, "member"_atom, 1, list(one)), "false");
}

TEST_F(BinaryBuiltins, FlattensDeepLists) {
  Term deep = list(1);
  for (int i = 0; i < 1'000'000; ++i) deep = list(deep, 2);
  EXPECT_EQ(byte_size(apply(kErlang, "iolist_to_binary"_atom, deep)), 1'000'001);
  EXPECT_EQ(call(kErlang, "list_to_binary"_atom, cons(heap, list('a', list()), unaligned(term("bc")))),
            R"(<<"abc">>)");
  EXPECT_EQ(call(kErlang, "iolist_size"_atom, list(256)), "error:badarg");
  EXPECT_EQ(call(kErlang, "iolist_to_iovec"_atom, list(1, "\2", list(3))), "[<<1,2,3>>]");
}

TEST_F(BinaryBuiltins, TakesPartsAndCopies) {
  EXPECT_EQ(call(kBinary, "part"_atom, "abcd", 3, -2), R"(<<"bc">>)");
  EXPECT_EQ(call(kBinary, "part"_atom, "abcd", 3, 2), "error:badarg");
  EXPECT_EQ(call(kBinary, "copy"_atom, "ab", 3), R"(<<"ababab">>)");
  EXPECT_EQ(call(kBinary, "copy"_atom, "ab", kMaxSmall), "error:system_limit");
}

TEST_F(BinaryBuiltins, Splits) {
  const Term global = "global"_atom;
  EXPECT_EQ(call(kBinary, "split"_atom, " a  ", " ", list("trim"_atom, global)), R"([<<>>,<<"a">>])");
  EXPECT_EQ(call(kBinary, "split"_atom, "  a", " ", list("trim_all"_atom)), R"([<<" a">>])");
  EXPECT_EQ(call(kBinary, "split"_atom, "a b c d", " ", list(global, tuple("scope"_atom, tuple(5, -3)))),
            R"([<<"a b">>,<<"c d">>])");
  EXPECT_EQ(call(kBinary, "split"_atom, "a", list("")), "error:badarg");
}

TEST_F(BinaryBuiltins, MatchesLeftmostThenLongest) {
  const Term pattern = apply(kBinary, "compile_pattern"_atom, list("bcde", "bc", "de", "c"));
  EXPECT_EQ(call(kBinary, "matches"_atom, "abcdebcd", pattern), "[{1,4},{5,2}]");
}

TEST(PatternSet, AgreesWithTryingEveryPosition) {
  std::mt19937 random(1);
  const auto word = [&](std::size_t max_size) {
    std::string text(1 + random() % max_size, ' ');
    for (char& letter : text) letter = static_cast<char>('a' + random() % 3);
    return text;
  };
  for (int round = 0; round < 2000; ++round) {
    const std::array patterns{word(6), word(6), word(4), word(4)};
    const std::string text = word(20);
    std::string_view expected;
    for (std::string_view rest = text; !rest.empty() && expected.empty(); rest.remove_prefix(1)) {
      for (const std::string& pattern : patterns)
        if (rest.starts_with(pattern) && pattern.size() > expected.size())
          expected = rest.substr(0, pattern.size());
    }
    const std::string_view found = find_in_pattern_set(compile_pattern_set(patterns).value(), text);
    ASSERT_EQ(found, expected);
    ASSERT_TRUE(found.empty() || found.data() == expected.data());
  }
}

TEST_F(BinaryBuiltins, Checksums) {
  EXPECT_EQ(call(kErlang, "crc32"_atom, list("1234", "56789")), "3421780262");
  EXPECT_EQ(call(kErlang, "crc32_combine"_atom, 4160589096, 935719809, 0), "3224927913");
  EXPECT_EQ(call(kErlang, "adler32"_atom, "Wikipedia"), "300286872");
  const std::string digest = "<<144,1,80,152,60,210,79,176,214,150,63,125,40,225,127,114>>";
  EXPECT_EQ(call(kErlang, "md5"_atom, "abc"), digest);
  const Term context = apply(kErlang, "md5_update"_atom, apply(kErlang, "md5_init"_atom), "ab");
  EXPECT_EQ(call(kErlang, "md5_final"_atom, apply(kErlang, "md5_update"_atom, context, list('c'))), digest);
}

TEST_F(TextBuiltins, UnicodeGivesBackWhatItCannotConvert) {
  const auto convert = [&](Term data) {
    return call("unicode"_atom, "characters_to_binary"_atom, data, "utf8"_atom);
  };
  EXPECT_EQ(convert(list(1, "\xE2", list("\x82", list(), ""), "\xAC\1")), "<<1,226,130,172,1>>");
  EXPECT_EQ(convert(list(1, "\xE2", "\x82")), "{incomplete,<<1>>,<<226,130>>}");
  EXPECT_EQ(convert(list(1, "\xE2", "\x82", 2, 3)), "{error,<<1>>,[<<226,130>>,[2,3]]}");
  EXPECT_EQ(convert(list(1, list(list(5, 0xD800, 2), 7))), "{error,<<1,5>>,[[[55296,2],7]]}");
  EXPECT_EQ(convert(list(1, 0xD800, "a"_atom)), "error:badarg");
  EXPECT_EQ(call("unicode"_atom, "characters_to_list"_atom, list("\xD8\x3D\xDE", "\x01"), "utf16"_atom),
            "[128513]");
}

TEST_F(TextBuiltins, AtomsHaveAtMost255Characters) {
  EXPECT_EQ(call(kErlang, "list_to_atom"_atom, string(std::string(256, 'a'))), "error:system_limit");
  EXPECT_EQ(call(kErlang, "binary_to_existing_atom"_atom, "never made an atom"), "error:badarg");
  EXPECT_EQ(call(kErlang, "binary_to_atom"_atom, "\xE9", "latin1"_atom), "é");
  EXPECT_EQ(call(kErlang, "atom_to_binary"_atom, "ā"_atom, "latin1"_atom), "error:badarg");
}

TEST_F(TextBuiltins, IdentifiersReadBackFromTheirText) {
  EXPECT_EQ(call(kErlang, "list_to_pid"_atom, string("<0.71.0>")), "<0.71.0>");
  EXPECT_EQ(call(kErlang, "list_to_port"_atom, string("#Port<0.5>")), "#Port<0.5>");
  EXPECT_EQ(call(kErlang, "list_to_ref"_atom, string("#Ref<0.1.2.3>")), "#Ref<0.1.2.3>");
  EXPECT_EQ(call(kErlang, "list_to_ref"_atom, string("#Ref<0.1.2.262144>")), "error:badarg");
  EXPECT_EQ(call(kErlang, "list_to_port"_atom, string("#Port<0.-1>")), "error:badarg");
}

TEST_F(TextBuiltins, PrintsOnOneLineUpToALimit) {
  EXPECT_EQ(print_term(tuple("if"_atom, "\n\1'"_atom, "a@"_atom, "é", string("\"\x1b"), string("ā"))),
            R"({'if','\n\001\'',a@,<<"é"/utf8>>,"\"\e",[257]})");
  Term shared = term(1);
  for (int i = 0; i < 100; ++i) shared = tuple(0, shared, shared);
  EXPECT_EQ(print_term(shared, 7), "{0,{0,{...");
}

}  // namespace
}  // namespace clause
