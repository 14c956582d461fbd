#include "rt/ets/entry_tree.h"

namespace clause::ets {

// It stops before the leaf's first entry.
bool EntryTree::Cursor::enter_next_leaf() {
  std::size_t level = 1;
  while (level < height_ && step(level).index + 1 == step(level).node->count) ++level;
  if (level == height_) return false;
  for (++step(level).index; level != 0; --level)
    step(level - 1) = {step(level).node->slots[step(level).index].child, 0};
  return true;
}

// It stops after the leaf's last entry.
bool EntryTree::Cursor::enter_previous_leaf() {
  std::size_t level = 1;
  while (level < height_ && step(level).index == 0) ++level;
  if (level == height_) return false;
  for (--step(level).index; level != 0; --level) {
    Node* const child = step(level).node->slots[step(level).index].child;
    step(level - 1) = {child, child->count - (level == 1 ? 0 : 1)};
  }
  return true;
}

void EntryTree::Node::insert(std::size_t index, Word code, Slot slot) {
  std::copy_backward(codes.begin() + index, codes.begin() + count, codes.begin() + count + 1);
  std::copy_backward(slots.begin() + index, slots.begin() + count, slots.begin() + count + 1);
  codes[index] = code;
  slots[index] = slot;
  ++count;
}

void EntryTree::Node::remove(std::size_t index) {
  std::copy(codes.begin() + index + 1, codes.begin() + count, codes.begin() + index);
  std::copy(slots.begin() + index + 1, slots.begin() + count, slots.begin() + index);
  codes[--count] = kUnused;
}

void EntryTree::Node::move_from(std::size_t index, Node& other) {
  for (std::size_t i = index; i < count; ++i) {
    other.codes[other.count] = std::exchange(codes[i], kUnused);
    other.slots[other.count++] = slots[i];
  }
  count = static_cast<std::uint32_t>(index);
}

EntryTree::EntryTree(Word code, Entry entry) : root_(new_node(0)) {
  root_->insert(0, code, {.entry = entry});
}

EntryTree::Node* EntryTree::new_node(std::uint32_t level) {
  ++node_count_;
  return new Node(level);
}

void EntryTree::delete_node(Node* node) {
  --node_count_;
  walked_leaf_.store(nullptr, std::memory_order_relaxed);
  delete node;
}

// Gives the new node to the right, or null if there was room. Keys that only ascend leave full nodes behind.
EntryTree::Node* EntryTree::insert_or_split(Cursor::Step step, Word code, Slot slot, bool is_at_end) {
  Node& node = *step.node;
  if (node.count < kWidth) {
    node.insert(step.index, code, slot);
    return nullptr;
  }
  const std::size_t kept = is_at_end ? kWidth : kWidth / 2;
  Node* const right = new_node(node.level);
  node.move_from(kept, *right);
  step.index < kept ? node.insert(step.index, code, slot) : right->insert(step.index - kept, code, slot);
  return right;
}

void EntryTree::insert(Cursor& cursor, Word code, Entry entry) {
  bool is_at_end = cursor.step(0).index == kWidth;
  for (std::size_t level = 1; is_at_end && level < cursor.height_; ++level)
    is_at_end = cursor.step(level).index + 1 == cursor.step(level).node->count;

  Node* right = insert_or_split(cursor.step(0), code, {.entry = entry}, is_at_end);
  for (std::size_t level = 1; level < cursor.height_; ++level) {
    const auto [parent, index] = cursor.step(level);
    parent->codes[index] = cursor.step(level - 1).node->codes[0];
    if (right != nullptr)
      right = insert_or_split({parent, index + 1}, right->codes[0], {.child = right}, is_at_end);
  }
  if (right == nullptr) return;
  Node* const left = std::exchange(root_, new_node(root_->level + 1));
  root_->insert(0, left->codes[0], {.child = left});
  root_->insert(1, right->codes[0], {.child = right});
}

// A sparse child stays only beside one that is more than half full, or alone.
void EntryTree::merge_if_sparse(Node& parent, std::size_t index) {
  if (parent.slots[index].child->count > kWidth / 4 || parent.count == 1) return;
  const std::size_t right_index = std::max<std::size_t>(index, 1);
  Node& left = *parent.slots[right_index - 1].child;
  Node& right = *parent.slots[right_index].child;
  if (left.count + right.count > kWidth * 3 / 4) return;
  right.move_from(0, left);
  delete_node(&right);
  parent.remove(right_index);
}

void EntryTree::repair_after_removal(Cursor& cursor) {
  for (std::size_t level = 1; level < cursor.height_; ++level) {
    const auto [parent, index] = cursor.step(level);
    Node* const child = parent->slots[index].child;
    if (child->count == 0) {
      delete_node(child);
      parent->remove(index);
    } else {
      parent->codes[index] = child->codes[0];
      merge_if_sparse(*parent, index);
    }
  }
  while (root_->level != 0 && root_->count == 1) delete_node(std::exchange(root_, root_->slots[0].child));
  if (root_->count == 0) delete_node(std::exchange(root_, nullptr));
}

void EntryTree::remove_before(Cursor& cursor) {
  cursor.step(0).node->remove(cursor.step(0).index - 1);
  repair_after_removal(cursor);
}

std::size_t EntryTree::destroy_last_leaf() {
  Cursor cursor;
  seek(cursor, kUnused, [](Entry /*entry*/) { return true; });
  Node& leaf = *cursor.step(0).node;
  const std::span<const Slot> slots(leaf.slots.data(), std::exchange(leaf.count, 0));
  for (const Slot& slot : slots) slot.entry.prefetch();
  for (const Slot& slot : slots) slot.entry.destroy();
  repair_after_removal(cursor);
  return slots.size();
}

}  // namespace clause::ets
