// The index of a set or a bag: entries in the order of their keys' hashes.
//
// The top bits of a hash choose a segment (extendible hashing), so growing never moves more than a few
// hundred entries. A segment is a sorted array with gaps, in which each entry lies at or soon after the
// place that its hash suggests.
//
// Invariant: the order is that of (hash, compare_keys), whatever the size and history of the table. So a
//            key is a complete cursor, even once it is deleted, and a traversal meets each lasting key
//            exactly once. Fixing a table therefore holds nothing back.
// Rejected:  Boost's and Abseil's hash tables. They reorder as they grow, and grow all at once.
#pragma once

#include <optional>

#include "rt/ets/object.h"
#include "rt/term/compare.h"
#include "rt/term/hash.h"

namespace clause::ets {

class HashIndex {
 public:
  explicit HashIndex(std::size_t key_index) : key_index_(key_index) {}
  HashIndex(HashIndex&& other) noexcept;
  HashIndex& operator=(HashIndex&&) = delete;
  ~HashIndex();

  // Even, so that none is that of a gap.
  static Word code_of(Term key) { return hash_term(key) & ~Word{1}; }

  Entry* find(Key key) const {
    if (directory_.empty()) return nullptr;
    Slot* slot = segment_of(key.code).first_from(key.code);
    for (; slot->code == key.code; ++slot) {
      if (exactly_equal(key_of(*slot), key.term)) return &slot->entry;
    }
    return nullptr;
  }

  // Gives the key's entry if it has one. Otherwise adds `entry`, and gives null.
  Entry* find_or_add(Key key, Entry entry);
  // The key has an entry, which is not destroyed.
  void erase(Key key);

  // Fills `out` with the entries that follow `after`, as far as there are any, and gives their number.
  std::size_t collect(const std::optional<Key>& after, std::span<Entry> out) const;
  // Those whose codes are from `first` to `last`.
  std::vector<Entry> between(Word first, Word last) const;

  // Destroys some entries, and gives their number, which is 0 only if none was left. Nothing but this and
  // the destructor may follow.
  std::size_t destroy_some();

  std::size_t memory_bytes() const;

 private:
  static constexpr Word kGap = ~Word{0};

  struct Slot {
    Word code = kGap;
    Entry entry{};
  };

  struct Segment {
    // The first slot, from the code's own on, that is a gap or has no lesser code.
    Slot* first_from(Word code) {
      Slot* slot = slots.data() + home(code);
      // Lesser codes come first, so counting a few of them passes them without a branch to mispredict.
      slot += int{slot[0].code < code} + int{slot[1].code < code} + int{slot[2].code < code};
      while (slot->code < code) ++slot;
      return slot;
    }
    std::size_t home(Word code) const { return (code << depth >> 32) * homes >> 32; }
    Word last_code(Word code) const { return code | kGap >> depth; }

    std::vector<Slot> slots;  // the homes, then at least four for what overflows them; the last is a gap
    std::uint32_t homes = 0;
    std::uint32_t count = 0;
    std::uint8_t depth = 0;  // how many top bits its codes share
  };

  std::size_t directory_position(Word code) const { return code >> 1 >> (63 - depth_); }
  Segment& segment_of(Word code) const { return *directory_[directory_position(code)]; }
  Term key_of(const Slot& slot) const { return slot.entry.first().field(key_index_); }
  void refill(Segment& segment, std::span<const Slot> slots);
  void make_room(Word code);
  void split(Word code);
  void drop_last_segment();
  void visit_from(const Slot* slot, Word code, auto visit) const;

  std::vector<Segment*> directory_;  // a segment of lesser depth has several adjacent places
  std::size_t key_index_;
  std::size_t count_ = 0;
  std::size_t segment_bytes_ = 0;
  std::uint8_t depth_ = 0;
};

}  // namespace clause::ets
