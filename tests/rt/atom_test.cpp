#include "rt/term/atom.h"

#include <gtest/gtest.h>

#include <array>
#include <thread>
#include <unordered_map>

namespace clause {
namespace {

using namespace std::string_literals;

TEST(Atoms, AreFoundOnlyOnceInterned) {
  EXPECT_EQ(find_atom("a constant of the atom test"), "a constant of the atom test"_atom);
  const std::string name = "made while the test runs " + std::to_string(atom_count());
  const std::size_t count = atom_count();
  EXPECT_TRUE(find_atom(name).is_none());
  const Term atom = intern_atom(name);
  EXPECT_TRUE(atom.is_atom());
  EXPECT_EQ(intern_atom(name), atom);
  EXPECT_EQ(find_atom(name), atom);
  EXPECT_EQ(atom_name(atom), name);
  EXPECT_EQ(atom_count(), count + 1);
}

// The prefix holds four characters of seven bits. These differ at and around each of its limits.
TEST(Atoms, CompareAsTheirNamesDo) {
  const std::array ascending = {""s,     "\0"s,    "\0\0"s,  "A"s,     "a"s,   "a\0"s,   "a\1"s,    "abc"s,
                                "abcd"s, "abcda"s, "abcdb"s, "abce"s,  "a~z"s, "a\x7F"s, "a\x7Fz"s, "aéa"s,
                                "aéz"s,  "aλa"s,   "b"s,     "\x7Fz"s, "é"s,   "ÿ"s,     "λ"s,      "😀"s};
  for (std::size_t i = 0; i < ascending.size(); ++i) {
    for (std::size_t j = 0; j < ascending.size(); ++j) {
      EXPECT_EQ(compare_atoms(intern_atom(ascending[i]), intern_atom(ascending[j])) <=> 0, i <=> j)
          << i << " and " << j;
    }
  }
}

// The hash has 31 bits, so a pair turns up among some 60,000 names.
std::pair<std::string, std::string> colliding_names() {
  std::unordered_map<Word, std::string> names;
  for (Word number = 1;; number = number * 6364136223846793005U + 1) {
    const std::string name = "same" + std::to_string(number);
    const auto [earlier, is_new] = names.emplace(preferred_atom(name).word(), name);
    if (!is_new) return std::minmax(earlier->second, name);
  }
}

TEST(Atoms, NamesThatPreferOneWordStayApartAndInOrder) {
  const auto [lesser, greater] = colliding_names();
  ASSERT_NE(lesser, greater);
  // The greater name gets the lesser word.
  const Term first = intern_atom(greater);
  EXPECT_NE(find_atom(lesser), first);
  const Term second = intern_atom(lesser);
  EXPECT_TRUE(second.is_atom());
  EXPECT_NE(first, second);
  EXPECT_EQ(atom_name(first), greater);
  EXPECT_EQ(atom_name(second), lesser);
  EXPECT_EQ(find_atom(lesser), second);
  EXPECT_LT(compare_atoms(second, first), 0);
}

TEST(Atoms, ThreadsAgreeWhileTheTableGrows) {
  constexpr std::size_t kNames = 40'000;
  const std::size_t count = atom_count();
  const auto name_of = [=](std::size_t i) { return "threads " + std::to_string(count + i); };
  std::array<std::vector<Term>, 4> results;
  {
    std::vector<std::jthread> threads;
    threads.reserve(results.size());
    for (std::vector<Term>& atoms : results) {
      threads.emplace_back([&] {
        for (std::size_t i = 0; i < kNames; ++i) {
          ASSERT_EQ(atom_name(atoms.emplace_back(intern_atom(name_of(i)))), name_of(i));
        }
      });
    }
  }
  for (const std::vector<Term>& atoms : results) EXPECT_TRUE(atoms == results[0]);
  EXPECT_EQ(atom_count(), count + kNames);
}

}  // namespace
}  // namespace clause
