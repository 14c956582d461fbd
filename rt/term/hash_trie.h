// The persistent hash trie behind large maps. Only the files that implement map.h use it.
//
//   root  [header kHashMap,  aux = bitmap][size][slots...]
//   node  [header kHashNode, aux = bitmap][slots...]
//   slot  a node, or a leaf: the cons cell [Key | Value]
//
// Each level takes the next four bits of a key's hash, from the highest. The bitmap says which of the
// sixteen branches have a slot. Keys whose whole hashes are equal share a node below the last level,
// which has no bitmap and keeps its leaves in key order.
//
// Invariant: every node has at least two keys beneath it, so the shape depends only on the keys.
// Why:       an update copies each node on its path. With sixteen branches and one word for a slot,
//            that is about two cache lines a level, and a slot's tag tells a leaf from a node.
#pragma once

#include "rt/term/map.h"

namespace clause::hash_trie {

inline constexpr unsigned kBitsPerLevel = 4;
inline constexpr unsigned kBranches = 1U << kBitsPerLevel;
inline constexpr unsigned kCollisionLevel = 64 / kBitsPerLevel;

inline unsigned branch_at(Word hash, unsigned level) {
  return static_cast<unsigned>(hash << level * kBitsPerLevel >> (64 - kBitsPerLevel));
}
inline bool has_branch(std::uint32_t bitmap, unsigned branch) { return (bitmap >> branch & 1) != 0; }
// The position that the branch has among the slots, or would have.
inline std::size_t slot_index(std::uint32_t bitmap, unsigned branch) {
  return std::popcount(bitmap & ((1U << branch) - 1));
}
// The root is at level 0.
inline std::span<const Term> slots_of(Term node, unsigned level) {
  return node.fields().subspan(level == 0 ? 1 : 0);
}

// These take and give tries of any size: keeping small maps flat is up to the caller.
Term find(Term trie, Term key);
Term put(Heap& heap, Term trie, Term key, Term value);
// Gives none if the key is not there.
Term update(Heap& heap, Term trie, Term key, Term value);
// Gives `trie` itself if the key is not there.
Term remove(Heap& heap, Term trie, Term key);

// Of entries with the same key, the last wins.
Term build(Heap& heap, std::span<const MapEntry> entries);
// Where both have a key, the value is that of `right`.
Term merge(Heap& heap, Term left, Term right);
// The same for two slots whose keys agree in the branches above `level`.
Term merge_slots(Heap& heap, Term left, Term right, unsigned level);

}  // namespace clause::hash_trie
