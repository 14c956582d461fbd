// Flat maps, and the choice between them and hash tries.
#include "rt/term/map.h"

#include "rt/term/atom.h"
#include "rt/term/bits.h"
#include "rt/term/compare.h"
#include "rt/term/hash_trie.h"
#include "rt/term/search.h"

namespace clause {
namespace {

constexpr std::size_t kAbsent = ~std::size_t{0};
// A few keys cost less one by one than as a map of their own.
constexpr std::size_t kMaxSinglePuts = 2;

[[gnu::always_inline]] inline int order_of_keys(Term left, Term right) {
  return left.is_atom() && right.is_atom() ? compare_atoms(left, right) : compare_keys(left, right);
}

struct Place {
  std::size_t index;  // where the key is, or belongs
  bool is_found;
};

Place search(std::span<const Term> keys, Term key) {
  std::size_t low = 0;
  std::size_t high = keys.size();
  while (low < high) {
    const std::size_t middle = (low + high) / 2;
    const int order = order_of_keys(key, keys[middle]);
    if (order == 0) return {middle, true};
    if (order < 0) {
      high = middle;
    } else {
      low = middle + 1;
    }
  }
  return {low, false};
}

// Keys are sorted, so if both ends are atoms then all are. Their words then order them, except among
// names that start alike, and one scan finds either the key or its place.
Place scan_atoms(std::span<const Term> atoms, Term key) {
  const Word lowest_alike = key.word() >> kAtomPrefixShift << kAtomPrefixShift;
  std::size_t index = 0;
  while (index < atoms.size() && atoms[index].word() < lowest_alike) ++index;
  const std::size_t first_alike = index;
  for (; index < atoms.size() && (atoms[index].word() - lowest_alike) >> kAtomPrefixShift == 0; ++index) {
    if (atoms[index] == key) return {index, true};
  }
  if (index == first_alike) return {index, false};
  return {first_alike + search(atoms.subspan(first_alike, index - first_alike), key).index, false};
}

// Where equality is this cheap, a scan beats a search and its mispredicted branches.
bool is_scanned(Term key) { return key.is_immediate() || key.is_bits() || is_like_string(key); }

[[gnu::noinline]] std::size_t index_of_pointer(std::span<const Term> keys, Term key) {
  if (!is_scanned(key)) {
    const Place place = search(keys, key);
    return place.is_found ? place.index : kAbsent;
  }
  return with_equality_to(key, [&](auto is_key) {
    const auto found = std::ranges::find_if(keys, is_key);
    return found == keys.end() ? kAbsent : static_cast<std::size_t>(found - keys.begin());
  });
}

std::size_t index_of(std::span<const Term> keys, Term key) {
  if (key.is_pointer()) return index_of_pointer(keys, key);
  for (std::size_t i = 0; i < keys.size(); ++i) {
    if (keys[i] == key) return i;
  }
  return kAbsent;
}

Place place_of(std::span<const Term> keys, Term key) {
  if (key.is_atom() && !keys.empty() && keys.front().is_atom() && keys.back().is_atom())
    return scan_atoms(keys, key);
  const std::size_t index = is_scanned(key) ? index_of(keys, key) : kAbsent;
  return index == kAbsent ? search(keys, key) : Place{index, true};
}

// Its `fields` are the values alone.
Unfilled allocate_flat_map(Heap& heap, Term keys) {
  const Unfilled map = allocate_object(heap, Kind::kFlatMap, 1 + keys.as_tuple().size());
  map.fields[0] = keys;
  return {map.term, map.fields.subspan(1)};
}

Term make_flat_map(Heap& heap, Term keys, std::span<const Term> values) {
  const Unfilled map = allocate_flat_map(heap, keys);
  std::ranges::copy(values, map.fields.begin());
  return map.term;
}

Term keys_tuple(Term flat_map) { return flat_map.fields()[0]; }

Term with_value(Heap& heap, Term flat_map, std::size_t index, Term value) {
  return flat_map_values(flat_map)[index] == value ? flat_map : with_field(heap, flat_map, 1 + index, value);
}

// Room for the entries of two flat maps, as a row of keys and a row of values.
class Columns {
 public:
  std::size_t size() const { return size_; }
  std::span<const Term> keys() const { return {keys_.data(), size_}; }
  std::span<const Term> values() const { return {values_.data(), size_}; }

  void append(Term key, Term value) {
    const std::size_t index = size_++;
    keys_[index] = key;
    values_[index] = value;
  }

  // Keeps the keys in order. They often come in order.
  void put(Term key, Term value) {
    if (size_ == 0 || order_of_keys(keys_[size_ - 1], key) < 0) {
      append(key, value);
      return;
    }
    const Place place = search(keys(), key);
    if (!place.is_found) {
      for (std::size_t i = size_++; i > place.index; --i) {
        keys_[i] = keys_[i - 1];
        values_[i] = values_[i - 1];
      }
      keys_[place.index] = key;
    }
    values_[place.index] = value;
  }

  // Fills empty columns, if the keys' words alone order them: they are distinct small integers, or atoms that
  // start differently. A key's place is the number of lesser keys, which takes no branch to find.
  bool sort_by_words(std::span<const MapEntry> entries) {
    const auto are_all = [&](auto test) { return std::ranges::all_of(entries, test, &MapEntry::key); };
    const bool are_atoms = are_all(&Term::is_atom);
    if (!are_atoms && !are_all(&Term::is_small)) return false;
    std::array<std::int64_t, kMaxFlatMapSize> codes;
    for (std::size_t i = 0; i < entries.size(); ++i)
      codes[i] = static_cast<std::int64_t>(entries[i].key.word() >> (are_atoms ? kAtomPrefixShift : 0));
    Word taken = 0;
    for (std::size_t i = 0; i < entries.size(); ++i) {
      std::size_t place = 0;
      for (std::size_t j = 0; j < entries.size(); ++j) place += codes[j] < codes[i] ? 1 : 0;
      taken |= Word{1} << place;
      keys_[place] = entries[i].key;
      values_[place] = entries[i].value;
    }
    if (std::cmp_not_equal(std::popcount(taken), entries.size())) return false;
    size_ = entries.size();
    return true;
  }

  Term to_flat_map(Heap& heap) const { return make_flat_map(heap, tuple_from(heap, keys()), values()); }

 private:
  std::size_t size_ = 0;
  std::array<Term, 2 * kMaxFlatMapSize> keys_;
  std::array<Term, 2 * kMaxFlatMapSize> values_;
};

// Of the rows of one or two flat maps.
Term build_trie(Heap& heap, std::span<const Term> keys, std::span<const Term> values) {
  std::array<MapEntry, 2 * kMaxFlatMapSize> entries;
  for (std::size_t i = 0; i < keys.size(); ++i) entries[i] = {keys[i], values[i]};
  return hash_trie::build(heap, std::span(entries).first(keys.size()));
}

[[gnu::noinline]] Term as_trie(Heap& heap, Term map) {
  return is_flat_map(map) ? build_trie(heap, flat_map_keys(map), flat_map_values(map)) : map;
}

Term flat_if_small(Heap& heap, Term trie) {
  if (map_size(trie) > kMaxFlatMapSize) return trie;
  Columns columns;
  for (const auto [key, value] : MapEntries(trie)) columns.put(key, value);
  return columns.to_flat_map(heap);
}

Term insert_flat(Heap& heap, Term map, std::size_t index, Term key, Term value) {
  const std::span<const Term> keys = flat_map_keys(map);
  if (keys.size() == kMaxFlatMapSize) return hash_trie::put(heap, as_trie(heap, map), key, value);
  const Term new_keys = with_field_inserted(allocate_tuple(heap, keys.size() + 1), keys, index, key);
  return with_field_inserted(allocate_flat_map(heap, new_keys), flat_map_values(map), index, value);
}

Term remove_flat(Heap& heap, Term map, std::size_t index) {
  const std::span<const Term> keys = flat_map_keys(map);
  const Term new_keys = with_field_removed(allocate_tuple(heap, keys.size() - 1), keys, index);
  return with_field_removed(allocate_flat_map(heap, new_keys), flat_map_values(map), index);
}

Term merge_flat(Heap& heap, Term left, Term right) {
  if (keys_tuple(left) == keys_tuple(right)) return right;
  const std::span<const Term> left_keys = flat_map_keys(left);
  const std::span<const Term> right_keys = flat_map_keys(right);
  Columns merged;
  std::size_t i = 0;
  std::size_t j = 0;
  while (i < left_keys.size() && j < right_keys.size()) {
    const int order = left_keys[i] == right_keys[j] ? 0 : order_of_keys(left_keys[i], right_keys[j]);
    if (order < 0) {
      merged.append(left_keys[i], flat_map_values(left)[i]);
      ++i;
      continue;
    }
    merged.append(right_keys[j], flat_map_values(right)[j]);
    ++j;
    if (order == 0) ++i;
  }
  for (; i < left_keys.size(); ++i) merged.append(left_keys[i], flat_map_values(left)[i]);
  for (; j < right_keys.size(); ++j) merged.append(right_keys[j], flat_map_values(right)[j]);

  if (merged.size() == right_keys.size()) return right;
  if (merged.size() == left_keys.size()) return make_flat_map(heap, keys_tuple(left), merged.values());
  if (merged.size() > kMaxFlatMapSize) return build_trie(heap, merged.keys(), merged.values());
  return merged.to_flat_map(heap);
}

Term update_flat(Heap& heap, Term map, std::span<const MapEntry> entries) {
  const Unfilled result = allocate_flat_map(heap, keys_tuple(map));
  std::ranges::copy(flat_map_values(map), result.fields.begin());
  for (const auto& [key, value] : entries) {
    const std::size_t index = index_of(flat_map_keys(map), key);
    if (index == kAbsent) {
      heap.shrink_last(1 + map.fields().size());
      return Term::none();
    }
    result.fields[index] = value;
  }
  return result.term;
}

}  // namespace

Term map_find(Term map, Term key) {
  if (!is_flat_map(map)) return hash_trie::find(map, key);
  const std::size_t index = index_of(flat_map_keys(map), key);
  return index == kAbsent ? Term::none() : flat_map_values(map)[index];
}

Term empty_map(Heap& heap) { return allocate_flat_map(heap, allocate_tuple(heap, 0).term).term; }

Term map_from_entries(Heap& heap, std::span<const MapEntry> entries) {
  if (entries.size() > kMaxFlatMapSize) return flat_if_small(heap, hash_trie::build(heap, entries));
  Columns columns;
  if (!columns.sort_by_words(entries)) {
    for (const auto& [key, value] : entries) columns.put(key, value);
  }
  return columns.to_flat_map(heap);
}

Term map_put(Heap& heap, Term map, Term key, Term value) {
  if (!is_flat_map(map)) return hash_trie::put(heap, map, key, value);
  const Place place = place_of(flat_map_keys(map), key);
  return place.is_found ? with_value(heap, map, place.index, value)
                        : insert_flat(heap, map, place.index, key, value);
}

Term map_put_all(Heap& heap, Term map, std::span<const MapEntry> entries) {
  if (is_flat_map(map)) {
    const Term updated = update_flat(heap, map, entries);
    if (!updated.is_none()) return updated;
  }
  if (entries.size() > kMaxSinglePuts) return map_merge(heap, map, map_from_entries(heap, entries));
  for (const auto& [key, value] : entries) map = map_put(heap, map, key, value);
  return map;
}

Term map_remove(Heap& heap, Term map, Term key) {
  if (!is_flat_map(map)) return flat_if_small(heap, hash_trie::remove(heap, map, key));
  const std::size_t index = index_of(flat_map_keys(map), key);
  return index == kAbsent ? map : remove_flat(heap, map, index);
}

Term map_update(Heap& heap, Term map, Term key, Term value) {
  if (!is_flat_map(map)) return hash_trie::update(heap, map, key, value);
  const std::size_t index = index_of(flat_map_keys(map), key);
  return index == kAbsent ? Term::none() : with_value(heap, map, index, value);
}

Term map_update_all(Heap& heap, Term map, std::span<const MapEntry> entries) {
  if (is_flat_map(map)) return update_flat(heap, map, entries);
  for (const auto& [key, value] : entries) {
    map = hash_trie::update(heap, map, key, value);
    if (map.is_none()) break;
  }
  return map;
}

Term map_merge(Heap& heap, Term left, Term right) {
  if (map_size(right) == 0) return left;
  if (map_size(left) == 0 || left == right) return right;
  if (is_flat_map(left) && is_flat_map(right)) return merge_flat(heap, left, right);
  if (map_size(right) <= kMaxSinglePuts) {
    for (const auto [key, value] : MapEntries(right)) left = hash_trie::put(heap, left, key, value);
    return left;
  }
  return hash_trie::merge(heap, as_trie(heap, left), as_trie(heap, right));
}

}  // namespace clause
