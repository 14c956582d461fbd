// Visiting the entries of a map.
#include "rt/term/compare.h"
#include "rt/term/hash.h"
#include "rt/term/hash_trie.h"

namespace clause {

MapEntries::MapEntries(Term map) {
  if (is_flat_map(map)) flat_keys_ = flat_map_keys(map).data();
  // In both shapes, what is to be visited follows one field.
  push(map.fields().subspan(1));
  advance();
}

MapEntries::MapEntries(Term map, Word hash) {
  using namespace hash_trie;
  static_assert(kMaxDepth == kCollisionLevel + 1);
  Term node = map;
  for (unsigned level = 0; level < kCollisionLevel && node.is_boxed(); ++level) {
    const std::uint32_t bitmap = node.header().aux();
    const unsigned branch = branch_at(hash, level);
    push(slots_of(node, level).subspan(slot_index(bitmap, branch)));
    node = has_branch(bitmap, branch) ? *path_[level].next++ : Term::none();
  }
  // The way ends at colliding keys with this very hash, at a leaf with any hash, or nowhere.
  if (node.is_boxed() || (node.is_cons() && hash_term(node.head()) >= hash)) --path_[depth_ - 1].next;
  advance();
}

void MapEntries::advance() {
  while (depth_ > 0) {
    Slots& slots = path_[depth_ - 1];
    if (slots.next == slots.end) {
      --depth_;
      continue;
    }
    const Term slot = *slots.next++;
    if (flat_keys_ != nullptr) {
      entry_ = {*flat_keys_++, slot};
      return;
    }
    if (slot.is_cons()) {
      entry_ = {slot.head(), slot.tail()};
      return;
    }
    push(slot.fields());
    // Updates scatter a node's children over the heap, so their cache misses had better overlap.
    for (const Term child : slot.fields()) __builtin_prefetch(child.object());
  }
  entry_.key = Term::none();
}

void sort_by_key(std::span<MapEntry> entries) {
  std::ranges::sort(
      entries, [](Term left, Term right) { return compare_keys(left, right) < 0; }, &MapEntry::key);
}

std::vector<MapEntry> sorted_map_entries(Term map) {
  std::vector<MapEntry> entries;
  entries.reserve(map_size(map));
  for (const MapEntry entry : MapEntries(map)) entries.push_back(entry);
  if (!is_flat_map(map)) sort_by_key(entries);
  return entries;
}

}  // namespace clause
