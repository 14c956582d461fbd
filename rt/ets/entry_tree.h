// A B+ tree of entries in the order of their keys, each with its key's code: a word that never contradicts
// that order. A search compares codes without a branch, and looks at objects only among equal codes.
//
// Invariant: no node is empty, and a child's code is that of the first entry beneath it.
// Rejected:  Abseil's B-tree. It must call one comparison for codes and keys alike, so it either mispredicts
//            at each step of a binary search, or reads every object of a node whose codes are equal.
#pragma once

#include <algorithm>
#include <array>
#include <atomic>
#include <optional>

#include "rt/ets/object.h"

namespace clause::ets {

class EntryTree {
  struct Node;

 public:
  // A place between two entries, or at an end. Any change to the tree spoils it.
  class Cursor {
   public:
    // These pass one entry, or else say that there is none.
    bool forward() {
      if (step(0).index == step(0).node->count && !enter_next_leaf()) return false;
      ++step(0).index;
      return true;
    }
    bool backward() {
      if (step(0).index == 0 && !enter_previous_leaf()) return false;
      --step(0).index;
      return true;
    }

    // Of the entry after it, just after backward(); of the one before it, just after forward().
    Entry& entry(bool is_before) const { return path_[0].node->slots[position(is_before)].entry; }
    Word code(bool is_before) const { return path_[0].node->codes[position(is_before)]; }

   private:
    friend EntryTree;

    struct Step {
      Node* node;
      std::size_t index;  // of a child; in a leaf, of the entry after the place
    };

    Step& step(std::size_t level) { return path_[level]; }
    std::size_t position(bool is_before) const { return path_[0].index - (is_before ? 1 : 0); }
    bool enter_next_leaf();
    bool enter_previous_leaf();

    std::array<Step, 16> path_;  // from the leaf up; each level takes sixteen times the insertions
    std::size_t height_ = 0;
  };

  // It has one entry.
  EntryTree(Word code, Entry entry);
  EntryTree(const EntryTree&) = delete;
  EntryTree& operator=(const EntryTree&) = delete;
  // It is empty by then.
  ~EntryTree() = default;

  bool is_empty() const { return root_ == nullptr; }
  std::size_t memory_bytes() const { return node_count_ * sizeof(Node); }

  // The place after the entries with a lesser code, and after those with this code that `precedes`. With no
  // code, `precedes` is asked about any entry. If the entry before the place has the code, it was asked
  // about.
  [[gnu::always_inline]] void seek(Cursor& cursor, std::optional<Word> code, auto precedes) const {
    cursor.height_ = root_->level + 1;
    Node* node = root_;
    for (; node->level != 0; node = node->slots[cursor.step(node->level).index].child)
      cursor.step(node->level) = {node, std::max<std::size_t>(node->count_preceding(code, precedes), 1) - 1};
    cursor.step(0) = {node, node->count_preceding(code, precedes)};
  }

  // The same, for a cursor that will pass only one entry. A walk by such steps mostly stays in one leaf.
  [[gnu::always_inline]] void seek_for_step(Cursor& cursor, Word code, auto precedes) const {
    Node* const leaf = walked_leaf_.load(std::memory_order_relaxed);
    if (leaf != nullptr && leaf->codes[0] < code && code < leaf->codes[leaf->count - 1]) {
      cursor.height_ = 1;
      cursor.step(0) = {leaf, leaf->count_preceding(code, precedes)};
      return;
    }
    seek(cursor, code, precedes);
    walked_leaf_.store(cursor.step(0).node, std::memory_order_relaxed);
  }

  void insert(Cursor& cursor, Word code, Entry entry);
  // Takes out the entry before a place that seek() gave.
  void remove_before(Cursor& cursor);
  // Destroys the entries of the last leaf, and gives their number.
  std::size_t destroy_last_leaf();

 private:
  static constexpr std::size_t kWidth = 32;
  static constexpr Word kUnused = ~Word{0};  // above every code

  union Slot {
    Entry entry;
    Node* child;
  };

  struct Node {
    explicit Node(std::uint32_t above_leaves) : level(above_leaves) { codes.fill(kUnused); }

    // Whole groups, then within a group. Unlike those of a binary search, the loads of each round overlap.
    [[gnu::always_inline]] std::size_t count_below(Word code) const {
      constexpr std::size_t kGroup = 4;
      std::size_t groups = 0;
#pragma unroll
      for (std::size_t last = kGroup - 1; last + 1 < kWidth; last += kGroup)
        groups += codes[last] < code ? 1 : 0;
      std::size_t below = groups * kGroup;
#pragma unroll
      for (std::size_t i = 0; i < kGroup; ++i) below += codes[groups * kGroup + i] < code ? 1 : 0;
      return below;
    }

    [[gnu::always_inline]] std::size_t count_preceding(std::optional<Word> code, auto precedes) const {
      std::size_t low = code ? count_below(*code) : 0;
      if (code && (low == count || codes[low] != *code)) return low;
      const bool is_alone = code && (low + 1 == count || codes[low + 1] != *code);
      std::size_t high = is_alone ? low + 1 : code ? count_below(*code + 1) : count;
      while (low < high) {
        const std::size_t middle = (low + high) / 2;
        // The hint keeps this a branch, so that the next object is fetched while this one is compared.
        if (precedes(first_under(middle))) [[likely]] {
          low = middle + 1;
        } else {
          high = middle;
        }
      }
      return low;
    }

    Entry first_under(std::size_t index) const {
      Slot slot = slots[index];
      for (std::uint32_t i = 0; i < level; ++i) slot = slot.child->slots[0];
      return slot.entry;
    }

    void insert(std::size_t index, Word code, Slot slot);
    void remove(std::size_t index);
    // To the end of `other`.
    void move_from(std::size_t index, Node& other);

    std::uint32_t count = 0;
    std::uint32_t level;  // 0 for a leaf
    std::array<Word, kWidth> codes;
    std::array<Slot, kWidth> slots;
  };

  Node* new_node(std::uint32_t level);
  void delete_node(Node* node);
  Node* insert_or_split(Cursor::Step step, Word code, Slot slot, bool is_at_end);
  void repair_after_removal(Cursor& cursor);
  void merge_if_sparse(Node& parent, std::size_t index);

  std::size_t node_count_ = 0;
  Node* root_;
  mutable std::atomic<Node*> walked_leaf_ = nullptr;  // by any reader
};

}  // namespace clause::ets
