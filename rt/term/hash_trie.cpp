// Operations on one key of a hash trie.
#include "rt/term/hash_trie.h"

#include "rt/term/compare.h"
#include "rt/term/hash.h"

namespace clause::hash_trie {
namespace {

constexpr std::uint32_t kAllBranches = (1U << kBranches) - 1;

// The position of the key in a node of colliding keys, or the number of its leaves.
std::size_t find_colliding(Term node, Term key) {
  const std::span<const Term> leaves = node.fields();
  return std::ranges::find_if(leaves, [&](Term leaf) { return exactly_equal(key, leaf.head()); }) -
         leaves.begin();
}

// The way from the root to where a key is or belongs, and the copying of that way.
class Path {
 public:
  [[gnu::always_inline]] Path(Term trie, Term key) : hash_(hash_term(key)) {
    unsigned level = 0;
    Term slot = trie;
    // As in find().
    for (; slot.is_boxed() && slot.header().aux() == kAllBranches; ++level) {
      const std::size_t field = branch_at(hash_, level) + (level == 0 ? 1 : 0);
      steps_[level] = {slot, field};
      slot = slot.fields()[field];
    }
    for (; slot.is_boxed(); ++level) {
      std::size_t field = 0;
      bool has_slot = false;
      if (level == kCollisionLevel) [[unlikely]] {
        field = find_colliding(slot, key);
        has_slot = field < slot.fields().size();
      } else {
        const unsigned branch = branch_at(hash_, level);
        field = slot_index(slot.header().aux(), branch) + (level == 0 ? 1 : 0);
        has_slot = has_branch(slot.header().aux(), branch);
      }
      steps_[level] = {slot, field};
      slot = has_slot ? slot.fields()[field] : Term::none();
    }
    level_ = level - 1;
    leaf_ = slot;
    is_found_ = slot.is_cons() && exactly_equal(key, slot.head());
  }

  bool is_found() const { return is_found_; }

  // The key is found.
  Term replace(Heap& heap, Term value) const {
    if (leaf_.tail() == value) return steps_[0].node;
    return copy_above(heap, level_ + 1, cons(heap, leaf_.head(), value));
  }

  // The key is not found.
  Term insert(Heap& heap, Term leaf) const {
    if (leaf_.is_cons())
      return resize(copy_above(heap, level_ + 1, merge_slots(heap, leaf_, leaf, level_ + 1)), 1);
    const auto [node, field] = steps_[level_];
    if (level_ == kCollisionLevel)
      return resize(copy_above(heap, level_, merge_slots(heap, node, leaf, level_)), 1);
    const Unfilled wider = allocate_with_branch_toggled(heap, node.fields().size() + 1);
    return resize(copy_above(heap, level_, with_field_inserted(wider, node.fields(), field, leaf)), 1);
  }

  // The key is found.
  Term erase(Heap& heap) const {
    const auto [node, field] = steps_[level_];
    const std::span<const Term> fields = node.fields();
    if (level_ > 0 && fields.size() == 2 && fields[1 - field].is_cons()) {
      // The leaf that is left alone rises past every node that held only this one.
      unsigned level = level_;
      while (level > 1 && steps_[level - 1].node.fields().size() == 1) --level;
      return resize(copy_above(heap, level, fields[1 - field]), -1);
    }
    const Unfilled narrower = allocate_with_branch_toggled(heap, fields.size() - 1);
    return resize(copy_above(heap, level_, with_field_removed(narrower, fields, field)), -1);
  }

 private:
  struct Step {
    Term node;
    std::size_t field;
  };

  // To stand for the last node of the path.
  Unfilled allocate_with_branch_toggled(Heap& heap, std::size_t size) const {
    const Header header = steps_[level_].node.header();
    const std::uint32_t bit = level_ == kCollisionLevel ? 0 : 1U << branch_at(hash_, level_);
    return allocate_object(heap, header.kind(), size, header.aux() ^ bit);
  }

  // A new root, from which the path leads to `slot` at `level`.
  Term copy_above(Heap& heap, unsigned level, Term slot) const {
    while (level-- > 0) slot = with_field(heap, steps_[level].node, steps_[level].field, slot);
    return slot;
  }

  static Term resize(Term new_root, std::int64_t change) {
    new_root.object()[1] = Term::small(new_root.fields()[0].as_small() + change).word();
    return new_root;
  }

  Word hash_;
  unsigned level_;  // of the last node
  bool is_found_;
  Term leaf_;  // where the path ends, with any key; none at an empty branch
  std::array<Step, kCollisionLevel + 1> steps_;
};

}  // namespace

Term find(Term trie, Term key) {
  Word hash = hash_term(key);
  std::uint32_t bitmap = trie.header().aux();
  const Term* slots = slots_of(trie, 0).data();
  Term slot = trie;
  // Goes to the slot at `index`, and says whether that is a node.
  const auto enter = [&](std::size_t index) {
    slot = slots[index];
    if (slot.is_cons()) return false;
    hash <<= kBitsPerLevel;
    bitmap = slot.header().aux();
    slots = slot.fields().data();
    return true;
  };
  const auto leaf_value = [&] { return exactly_equal(key, slot.head()) ? slot.tail() : Term::none(); };
  // The upper nodes have every branch. There the next slot is fetched without waiting for the bitmap.
  while (bitmap == kAllBranches) {
    if (!enter(branch_at(hash, 0))) return leaf_value();
  }
  while (has_branch(bitmap, branch_at(hash, 0))) {
    if (!enter(slot_index(bitmap, branch_at(hash, 0)))) return leaf_value();
  }
  if (bitmap != 0 || slot == trie) return Term::none();
  const std::size_t index = find_colliding(slot, key);
  return index < slot.fields().size() ? slots[index].tail() : Term::none();
}

Term put(Heap& heap, Term trie, Term key, Term value) {
  const Path path(trie, key);
  return path.is_found() ? path.replace(heap, value) : path.insert(heap, cons(heap, key, value));
}

Term update(Heap& heap, Term trie, Term key, Term value) {
  const Path path(trie, key);
  return path.is_found() ? path.replace(heap, value) : Term::none();
}

Term remove(Heap& heap, Term trie, Term key) {
  const Path path(trie, key);
  return path.is_found() ? path.erase(heap) : trie;
}

}  // namespace clause::hash_trie
