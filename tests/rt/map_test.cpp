// Maps, checked against std::map, and their builtins.
#include "rt/term/map.h"

#include <map>
#include <random>

#include "rt/term/compare.h"
#include "rt/term/hash.h"
#include "tests/rt/printed_calls.h"

namespace clause {
namespace {

using Model =
    std::map<Term, Term, decltype([](Term left, Term right) { return compare_keys(left, right) < 0; })>;

// The inverse of the hash of immediates.
Term unscramble(Word word) {
  constexpr Word kInverseMultiplier = 0xF1DE83E19937733D;
  word = (word ^ word >> 32) * kInverseMultiplier;
  word = (word ^ word >> 29 ^ word >> 58) * kInverseMultiplier;
  return Term::from_word(word ^ word >> 32);
}

class Maps : public PrintedCalls {
 protected:
  // Of every sort that is searched in its own way, with pairs whose whole hashes collide.
  std::vector<Term> mixed_keys(std::size_t count) {
    std::vector<Term> keys;
    for (std::int64_t i = 0; keys.size() < count; ++i) {
      const Term twin = unscramble(hash_term(tuple(i)));
      if (!twin.is_small()) continue;
      EXPECT_EQ(hash_term(twin), hash_term(tuple(i)));
      keys.insert(keys.end(), {tuple(i), twin, term(i), make_float(heap, static_cast<double>(i)),
                               term(std::to_string(i))});
    }
    return keys;
  }

  Term map_of(const Model& model) {
    std::vector<MapEntry> entries;
    entries.reserve(model.size());
    for (const auto& [key, value] : model) entries.emplace_back(key, value);
    return map_from_entries(heap, entries);
  }

  // One step of a random walk, taken by both.
  Term change(Term map, Model& model, std::span<const Term> keys) {
    const auto any_entry = [&] { return MapEntry{keys[random() % keys.size()], Term::small(++changes)}; };
    const auto [key, value] = any_entry();
    if (random() % 40 == 0) {
      std::vector<MapEntry> entries(random() % 50);
      for (MapEntry& entry : entries) {
        entry = any_entry();
        model[entry.key] = entry.value;
      }
      return map_put_all(heap, map, entries);
    }
    if (random() % 3 == 0) {
      model[key] = value;
      return map_put(heap, map, key, value);
    }
    EXPECT_EQ(map_update(heap, map, key, value).is_none(), model.erase(key) == 0);
    return map_remove(heap, map, key);
  }

  Term internal(Term name, auto... arguments) {
    const std::array<Term, sizeof...(arguments)> terms{term(arguments)...};
    return find_builtin({kInternalModule, name, 0})->apply(caller, terms);
  }

  std::mt19937_64 random{1};  // NOLINT(bugprone-random-generator-seed)
  std::int64_t changes = 0;
};

TEST_F(Maps, TheShapeDependsOnlyOnTheKeys) {
  for (const std::size_t key_count : {10, 70, 300}) {
    const std::vector<Term> keys = mixed_keys(key_count);
    Model model;
    Term map = empty_map(heap);
    for (int i = 0; i < 1500; ++i) {
      map = change(map, model, keys);
      const Term rebuilt = map_of(model);
      ASSERT_EQ(map_size(map), model.size());
      ASSERT_TRUE(exactly_equal(map, rebuilt));
      ASSERT_EQ(hash_term(map), hash_term(rebuilt));
      const Term key = keys[i % keys.size()];
      ASSERT_EQ(map_find(map, key), model.contains(key) ? model[key] : Term::none());
    }
  }
}

TEST_F(Maps, EveryWayToIterateAgrees) {
  for (const std::size_t key_count : {0, 30, 2000}) {
    const Term map = apply("maps"_atom, "from_keys"_atom, list_from(heap, mixed_keys(key_count)), 0);
    const Term pairs = apply("erts_internal"_atom, "map_next"_atom, 0, map, list());
    EXPECT_EQ(list_length(pairs), key_count);
    EXPECT_TRUE(exactly_equal(apply("maps"_atom, "from_list"_atom, pairs), map));
    for (const Term position : {term(0), apply("maps"_atom, "keys"_atom, map)})
      EXPECT_TRUE(exactly_equal(apply(kInternalModule, "map_pairs"_atom, cons(heap, position, map)), pairs));
  }
}

TEST_F(Maps, BadIteratorsAreRefused) {
  const Term map = internal("map_build"_atom, 1, 2);
  EXPECT_EQ(call("erts_internal"_atom, "map_next"_atom, list(1), map, "iterator"_atom), "{1,2,none}");
  EXPECT_EQ(call("erts_internal"_atom, "map_next"_atom, list(3), map, "iterator"_atom), "error:badarg");
  EXPECT_EQ(call("erts_internal"_atom, "map_next"_atom, 5, map, "iterator"_atom), "error:badarg");
  EXPECT_EQ(call(kInternalModule, "map_pairs"_atom, tuple(1, 2, 3)), "error:{bad_generator,{1,2,3}}");
}

TEST_F(Maps, UpdatesShareTheKeysAndNameAMissingOne) {
  const Term map = internal("map_build"_atom, "b"_atom, 1, "a"_atom, 2, "b"_atom, 3);
  const Term updated = internal("map_update"_atom, map, "b"_atom, 4, "a"_atom, 5);
  EXPECT_EQ(call("maps"_atom, "values"_atom, map), "[2,3]");
  EXPECT_EQ(call("maps"_atom, "values"_atom, updated), "[5,4]");
  EXPECT_EQ(flat_map_keys(updated).data(), flat_map_keys(map).data());
  EXPECT_TRUE(internal("map_update"_atom, map, "a"_atom, 0, "c"_atom, 0).is_none());
  EXPECT_EQ(print_term(caller.exception.reason), "{badkey,c}");
  EXPECT_EQ(call("maps"_atom, "merge"_atom, map, 1), "error:{badmap,1}");
  EXPECT_EQ(call("maps"_atom, "from_list"_atom, list(1)), "error:badarg");
}

}  // namespace
}  // namespace clause
