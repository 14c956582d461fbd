// One collection of one heap, by copying. The young generation's survivors are promoted at once;
// a full collection copies the old generation too.
//
// Usage:   construct, visit() every root once, then finish(). The process must be suspended.
// Checked: with `poisons`, what was collected is overwritten, so a missed root fails at its next use.
#pragma once

#include <span>
#include <vector>

#include <functional>

#include "rt/heap/heap.h"

namespace clause {

class Collector {
 public:
  // The nursery grows past `nursery_share_words` only if much survives.
  Collector(Heap& heap, bool poisons, std::size_t nursery_share_words = ~std::size_t{0});

  // A full collection then calls it with each literal that is live.
  void report_literals_to(const std::function<void(Term)>* observer) { literal_observer_ = observer; }

  // If not, roots that were visited by an earlier collection and have not changed may be left out.
  bool is_full() const { return is_full_; }
  void visit(std::span<Term> roots);
  void visit(Term& root) { visit({&root, 1}); }
  void finish();
  // Afterwards.
  std::size_t reclaimed_words() const { return examined_words_ - std::min(examined_words_, copied_words_); }

 private:
  template <bool kFull>
  Term forward(Term term);
  template <bool kFull>
  void scan();
  bool is_young(Word address) const;
  Word* allocate(std::size_t words);
  void add_old_block(std::size_t words);
  void sweep(std::span<BufferHandle* const> handles);
  void discard(MemoryBlock block) const;
  void renew_nursery(std::size_t survived_words);

  Heap& heap_;
  const std::function<void(Term)>* literal_observer_ = nullptr;
  std::size_t ample_nursery_words_;
  bool poisons_;
  bool is_full_;
  MemoryBlock nursery_;
  bool has_overflow_;
  Heap::OldGeneration condemned_;  // the old generation, during a full collection
  std::size_t root_words_ = 0;
  std::size_t examined_words_;

  // Copies go to top_. Those in `unscanned_`, then those from `scan_` on, may still point to originals.
  Word* top_ = nullptr;
  Word* limit_ = nullptr;
  Word* scan_ = nullptr;
  std::vector<MemoryBlock> unscanned_;
  Word* first_copy_ = nullptr;  // in the current block
  std::size_t copied_words_ = 0;
};

}  // namespace clause
