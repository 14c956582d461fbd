// The part of a table that one lock guards: an index, and the objects in it.
//
// Callers: hold `lock`, as a writer for what is not const.
#pragma once

#include "rt/ets/hash_index.h"
#include "rt/ets/ordered_index.h"
#include "rt/ets/shard_lock.h"

namespace clause::ets {

enum class TableType : std::uint8_t { kSet, kOrderedSet, kBag, kDuplicateBag };

// Only one of the two has entries. Moving leaves both empty.
struct Indexes {
  HashIndex hashed;
  OrderedIndex ordered;
};

class alignas(64) Shard {
 public:
  Shard(TableType type, std::size_t key_index)
      : type_(type), indexes_{HashIndex(key_index), OrderedIndex(key_index)} {}

  const Entry* find(Key key) const {
    return is_ordered() ? indexes_.ordered.find(key) : indexes_.hashed.find(key);
  }
  Entry* find(Key key) { return is_ordered() ? indexes_.ordered.find(key) : indexes_.hashed.find(key); }

  // As ets:insert/2 does for the type of table. `key` is the object's.
  void insert(Key key, Object::Pointer object);
  // In these three, `entry` is the one that find() gave.
  void replace(Entry& entry, std::size_t position, Object::Pointer object);
  void erase(Key key, const Entry& entry);
  // `positions` ascend.
  void erase_objects(Key key, Entry& entry, std::span<const std::size_t> positions);
  Indexes take_all();

  // See OrderedIndex. A hash table has one direction, and no use for prefixes.
  std::size_t collect(const std::optional<Key>& after, Direction direction, std::span<const Term> prefixes,
                      std::span<Entry> out) const {
    return is_ordered() ? indexes_.ordered.collect(after, prefixes, out, direction)
                        : indexes_.hashed.collect(after, out);
  }
  const HashIndex& hashed() const { return indexes_.hashed; }
  OrderedIndex& ordered() { return indexes_.ordered; }

  std::size_t size() const { return size_; }
  std::size_t memory_bytes() const;

  ShardLock lock;

 private:
  bool is_ordered() const { return type_ == TableType::kOrderedSet; }

  const TableType type_;
  Indexes indexes_;
  std::size_t size_ = 0;
  std::size_t object_words_ = 0;
};

}  // namespace clause::ets
