// Maps. Up to kMaxFlatMapSize keys a map is flat, and above that it is a hash trie.
//
//   flat   [header kFlatMap][keys][values...]   `keys` is a tuple in compare_keys order, which the
//                                               versions of a map share. The empty map has one too.
//   trie   [header kHashMap][size][slots...]    see hash_trie.h
//
// Invariant: a map's shape depends only on its keys, so equal maps are alike word for word.
// Callers:   every `map` below is known to be a map.
#pragma once

#include <array>
#include <iterator>
#include <span>
#include <vector>

#include "rt/term/construct.h"

namespace clause {

inline constexpr std::size_t kMaxFlatMapSize = 32;

struct MapEntry {
  Term key;
  Term value;
};

// Reads K1, V1, K2, V2... as entries.
inline std::span<const MapEntry> as_entries(std::span<const Term> keys_and_values) {
  return {reinterpret_cast<const MapEntry*>(keys_and_values.data()), keys_and_values.size() / 2};
}

inline bool is_flat_map(Term map) { return map.header().kind() == Kind::kFlatMap; }
inline std::span<const Term> flat_map_keys(Term map) { return map.fields()[0].as_tuple(); }
inline std::span<const Term> flat_map_values(Term map) { return map.fields().subspan(1); }

inline std::size_t map_size(Term map) {
  return is_flat_map(map) ? flat_map_values(map).size()
                          : static_cast<std::size_t>(map.fields()[0].as_small());
}

// The value, or none.
Term map_find(Term map, Term key);

Term empty_map(Heap& heap);
// Of entries with the same key, the last wins.
Term map_from_entries(Heap& heap, std::span<const MapEntry> entries);

Term map_put(Heap& heap, Term map, Term key, Term value);
Term map_put_all(Heap& heap, Term map, std::span<const MapEntry> entries);
// Gives `map` itself if the key is not in it.
Term map_remove(Heap& heap, Term map, Term key);
// These two give none if a key is not in the map.
Term map_update(Heap& heap, Term map, Term key, Term value);
Term map_update_all(Heap& heap, Term map, std::span<const MapEntry> entries);

// Where both have a key, the value is that of `right`.
Term map_merge(Heap& heap, Term left, Term right);

// `for (const auto [key, value] : MapEntries(map))` visits a flat map in the order of its keys, and a
// trie in the order of their hashes.
class MapEntries {
 public:
  explicit MapEntries(Term map);
  // Of a trie: starts at the first key whose hash is at least `hash`.
  MapEntries(Term map, Word hash);

  bool is_done() const { return entry_.key.is_none(); }
  const MapEntry& entry() const { return entry_; }
  void advance();

  struct Iterator {
    MapEntries* entries;
    MapEntry operator*() const { return entries->entry(); }
    void operator++() const { entries->advance(); }
    bool operator==(std::default_sentinel_t /*end*/) const { return entries->is_done(); }
  };
  Iterator begin() { return {this}; }
  static std::default_sentinel_t end() { return {}; }

 private:
  struct Slots {
    const Term* next;
    const Term* end;
  };
  static constexpr std::size_t kMaxDepth = 17;

  void push(std::span<const Term> slots) { path_[depth_++] = {slots.data(), slots.data() + slots.size()}; }

  MapEntry entry_;
  const Term* flat_keys_ = nullptr;
  std::size_t depth_ = 0;
  std::array<Slots, kMaxDepth> path_;  // what is left to visit at each level
};

// Both give the order of compare_keys, whatever the size.
void sort_by_key(std::span<MapEntry> entries);
std::vector<MapEntry> sorted_map_entries(Term map);

}  // namespace clause
