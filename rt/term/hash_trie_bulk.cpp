// Building and merging hash tries a node at a time, so that no path is copied twice. The recursion is
// only as deep as the trie.
#include <numeric>

#include "rt/term/compare.h"
#include "rt/term/hash.h"
#include "rt/term/hash_trie.h"

namespace clause::hash_trie {
namespace {

bool has_lesser_key(Term left_leaf, Term right_leaf) {
  return compare_keys(left_leaf.head(), right_leaf.head()) < 0;
}

Term make_node(Heap& heap, std::uint32_t bitmap, std::span<const Term> slots) {
  const Unfilled node = allocate_object(heap, Kind::kHashNode, slots.size(), bitmap);
  std::ranges::copy(slots, node.fields.begin());
  return node.term;
}

// The slots of a node to be, added in the order of their branches.
class Branches {
 public:
  void add(unsigned branch, Term slot) {
    bitmap_ |= 1U << branch;
    slots_[count_++] = slot;
  }

  // A leaf needs no node to itself.
  Term to_slot(Heap& heap) const {
    return count_ == 1 && slots_[0].is_cons() ? slots_[0] : make_node(heap, bitmap_, {slots_.data(), count_});
  }

  Term to_root(Heap& heap, std::size_t size) const {
    const Unfilled root = allocate_object(heap, Kind::kHashMap, 1 + count_, bitmap_);
    root.fields[0] = Term::small(static_cast<std::int64_t>(size));
    std::copy_n(slots_.begin(), count_, root.fields.begin() + 1);
    return root.term;
  }

 private:
  std::uint32_t bitmap_ = 0;
  std::size_t count_ = 0;
  std::array<Term, kBranches> slots_;
};

// A radix sort by hash that makes the nodes as it returns. It is stable, so the last entry can win.
class Builder {
 public:
  struct Item {
    Word hash;
    const MapEntry* entry;
  };

  explicit Builder(Heap& heap) : heap_(heap) {}

  std::size_t size() const { return size_; }

  // `spare` is as long as `items`, and both are overwritten.
  Branches split(std::span<Item> items, std::span<Item> spare, unsigned level) {
    std::uint32_t bitmap = 0;
    std::array<std::uint32_t, kBranches> positions{};
    for (const Item& item : items) {
      bitmap |= 1U << branch_at(item.hash, level);
      ++positions[branch_at(item.hash, level)];
    }
    std::exclusive_scan(positions.begin(), positions.end(), positions.begin(), 0U);
    for (const Item& item : items) spare[positions[branch_at(item.hash, level)]++] = item;

    Branches branches;
    for (std::size_t start = 0; bitmap != 0; bitmap &= bitmap - 1) {
      const unsigned branch = std::countr_zero(bitmap);
      const std::size_t count = positions[branch] - start;
      branches.add(branch, make_slot(spare.subspan(start, count), items.subspan(start, count), level + 1));
      start += count;
    }
    return branches;
  }

 private:
  Term make_slot(std::span<Item> items, std::span<Item> spare, unsigned level) {
    const Item last = items.back();
    const auto repeats_last = [&](const Item& item) {
      return item.hash == last.hash && exactly_equal(item.entry->key, last.entry->key);
    };
    if (std::all_of(items.begin(), items.end() - 1, repeats_last)) {
      ++size_;
      return make_leaf(last);
    }
    return level == kCollisionLevel ? make_collision_node(items) : split(items, spare, level).to_slot(heap_);
  }

  Term make_collision_node(std::span<const Item> items) {
    std::vector<Term> leaves;
    for (const Item& item : items) {
      const Term leaf = make_leaf(item);
      const auto place = std::ranges::lower_bound(leaves, leaf, has_lesser_key);
      if (place != leaves.end() && !has_lesser_key(leaf, *place)) {
        *place = leaf;
      } else {
        leaves.insert(place, leaf);
      }
    }
    size_ += leaves.size();
    return make_node(heap_, 0, leaves);
  }

  Term make_leaf(const Item& item) { return cons(heap_, item.entry->key, item.entry->value); }

  Heap& heap_;
  std::size_t size_ = 0;
};

// Shares every branch that only one side has.
class Merger {
 public:
  struct Node {
    std::uint32_t bitmap;
    std::span<const Term> slots;
  };

  explicit Merger(Heap& heap) : heap_(heap) {}

  std::size_t common_keys() const { return common_keys_; }

  Term merge_slots(Term left, Term right, unsigned level) {
    if (left.is_cons() && right.is_cons() && exactly_equal(left.head(), right.head())) {
      ++common_keys_;
      return right;
    }
    if (level == kCollisionLevel) return merge_colliding(slots_at(left), slots_at(right));
    return merge_nodes(as_node(left, level), as_node(right, level), level).to_slot(heap_);
  }

  Branches merge_nodes(Node left, Node right, unsigned level) {
    Branches branches;
    const Term* left_slot = left.slots.data();
    const Term* right_slot = right.slots.data();
    for (std::uint32_t bitmap = left.bitmap | right.bitmap; bitmap != 0; bitmap &= bitmap - 1) {
      const unsigned branch = std::countr_zero(bitmap);
      if (!has_branch(right.bitmap, branch)) {
        branches.add(branch, *left_slot++);
      } else if (!has_branch(left.bitmap, branch)) {
        branches.add(branch, *right_slot++);
      } else {
        branches.add(branch, merge_slots(*left_slot++, *right_slot++, level + 1));
      }
    }
    return branches;
  }

 private:
  // A leaf passes for a node that holds only that leaf.
  static std::span<const Term> slots_at(const Term& slot) {
    return slot.is_cons() ? std::span(&slot, 1) : slot.fields();
  }
  static Node as_node(const Term& slot, unsigned level) {
    return {slot.is_cons() ? 1U << branch_at(hash_term(slot.head()), level) : slot.header().aux(),
            slots_at(slot)};
  }

  Term merge_colliding(std::span<const Term> left, std::span<const Term> right) {
    std::vector<Term> leaves;
    // Of two equal elements, a union keeps the one from its first range.
    std::ranges::set_union(right, left, std::back_inserter(leaves), has_lesser_key);
    common_keys_ += left.size() + right.size() - leaves.size();
    return make_node(heap_, 0, leaves);
  }

  Heap& heap_;
  std::size_t common_keys_ = 0;
};

}  // namespace

Term build(Heap& heap, std::span<const MapEntry> entries) {
  std::vector<Builder::Item> memory(2 * entries.size());
  const std::span items = std::span(memory).first(entries.size());
  std::ranges::transform(entries, items.begin(),
                         [](const MapEntry& entry) { return Builder::Item{hash_term(entry.key), &entry}; });
  Builder builder(heap);
  const Branches branches = builder.split(items, std::span(memory).last(entries.size()), 0);
  return branches.to_root(heap, builder.size());
}

Term merge(Heap& heap, Term left, Term right) {
  Merger merger(heap);
  const Branches branches = merger.merge_nodes({left.header().aux(), slots_of(left, 0)},
                                               {right.header().aux(), slots_of(right, 0)}, 0);
  return branches.to_root(heap, map_size(left) + map_size(right) - merger.common_keys());
}

Term merge_slots(Heap& heap, Term left, Term right, unsigned level) {
  return Merger(heap).merge_slots(left, right, level);
}

}  // namespace clause::hash_trie
