// One process's private heap: a nursery, and an old generation for what outlives a collection.
//
// Invariant: no term here points into another heap, and old terms point to young ones only through
//            the slots given to store().
// Callers:   allocate() never moves a term and never fails. When the nursery is full it takes more
//            memory and asks for a collection, which happens while the process is suspended. So
//            builtins and generated code hold plain terms, with no handles or root lists.
// Threads:   only the thread that runs the process touches its heap, so there is no lock.
//
// A heap without a process is an arena for terms: nothing collects it, and it is freed as a whole.
#pragma once

#include <span>
#include <vector>

#include "rt/heap/block.h"
#include "rt/heap/budget.h"
#include "rt/term/bits_layout.h"

namespace clause {

class Heap {
 public:
  // `budget` is interrupted when a collection is due.
  explicit Heap(Budget* budget = nullptr) : budget_(budget) {}
  Heap(const Heap&) = delete;
  Heap& operator=(const Heap&) = delete;
  ~Heap();

  // Uninitialised. Words that no term points to may stay so.
  Word* allocate(std::size_t words) {
    if (words > static_cast<std::size_t>(limit_ - top_)) [[unlikely]]
      make_room(words);
    return std::exchange(top_, top_ + words);
  }

  // Gives back the last `words` of the newest allocation.
  void shrink_last(std::size_t words) { top_ -= words; }

  // Takes over the caller's reference, and counts the buffer toward the next collection.
  BufferHandle* adopt(Buffer* buffer);

  // Afterwards `words` fit between the top and the limit.
  void make_room(std::size_t words);

  // Writes to a slot of an object that may already be old.
  void store(Term* slot, Term value);

  bool wants_collection() const { return wants_collection_; }
  void request_collection();
  void request_full_collection();

  // Everything that the heap holds, live or not.
  std::size_t size_words() const;
  // What collections have kept, with the buffers that it refers to.
  std::size_t retained_words() const { return old_.used_words + old_.buffer_words; }

  std::size_t retained_buffer_words() const { return old_.buffer_words; }
  // What has been allocated since the last collection, and the buffers that it refers to.
  std::size_t young_words() const;
  std::size_t young_buffer_words() const { return young_buffer_words_; }
  std::size_t old_capacity_words() const;
  // One for each reference that the heap holds.
  std::vector<Buffer*> buffers() const;

  // Right after a collection. The next allocation starts again with the smallest nursery.
  void release_nursery();

  // For generated code, which allocates inline.
  static constexpr std::size_t top_offset() { return offsetof(Heap, top_); }
  static constexpr std::size_t limit_offset() { return offsetof(Heap, limit_); }

 private:
  friend class Collector;

  struct OldGeneration {
    std::vector<MemoryBlock> blocks;
    Word* top = nullptr;  // in the last block
    std::size_t used_words = 0;
    std::vector<BufferHandle*> handles;
    std::size_t buffer_words = 0;
  };

  Word* top_ = nullptr;
  Word* limit_ = nullptr;
  Budget* budget_;
  bool wants_collection_ = false;
  bool wants_full_collection_ = false;

  MemoryBlock nursery_;
  std::vector<MemoryBlock> overflow_;  // young too: taken since the nursery filled
  std::vector<BufferHandle*> young_handles_;
  std::size_t young_buffer_words_ = 0;
  std::vector<Term*> written_slots_;

  OldGeneration old_;
  std::size_t words_after_full_collection_ = 0;
};

}  // namespace clause
