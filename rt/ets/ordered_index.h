// The index of an ordered_set: an EntryTree whose codes are the keys' abbreviations, so that a search seldom
// looks at an object. Its operations are those of HashIndex.
#pragma once

#include <optional>

#include "rt/ets/object.h"

namespace clause::ets {

enum class Direction : std::uint8_t { kForward, kBackward };

class OrderedIndex {
 public:
  explicit OrderedIndex(std::size_t key_index);
  OrderedIndex(OrderedIndex&& other) noexcept;
  OrderedIndex& operator=(OrderedIndex&&) = delete;
  ~OrderedIndex();

  Entry* find(Key key) const;
  Entry* find_or_add(Key key, Entry entry);
  void erase(Key key);

  // If there are `patterns`, it keeps to the shortest stretch that has all the keys with the prefix of any.
  std::size_t collect(const std::optional<Key>& after, std::span<const Term> patterns, std::span<Entry> out,
                      Direction direction) const;
  // Counts from 0. It goes on from the last call, and so needs the lock of a writer.
  Entry at(std::size_t position);

  std::size_t destroy_some();
  std::size_t memory_bytes() const;

 private:
  struct Tree;

  std::unique_ptr<Tree> tree_;  // null while there is no entry
  std::size_t key_index_;
};

}  // namespace clause::ets
