// The pieces of memory that heaps are made of. Large ones are huge pages, and a few freed ones are
// kept for reuse, since faulting fresh pages in costs more than collecting them.
// Threads: any.
#pragma once

#include <cstddef>

#include "rt/term/term.h"

namespace clause {

struct MemoryBlock {
  Word* start = nullptr;
  Word* end = nullptr;  // kBitsPaddingBytes past it can be read

  std::size_t size_words() const { return static_cast<std::size_t>(end - start); }
  bool contains(Word address) const {
    return address - reinterpret_cast<Word>(start) < size_words() * sizeof(Word);
  }
};

// The most words of a block that takes one huge page.
inline constexpr std::size_t kHugeBlockWords = (std::size_t{2} << 20) / sizeof(Word) - 1;

// The words that a block holds when this many are asked for.
std::size_t block_size_for(std::size_t words);
MemoryBlock allocate_block(std::size_t words);
void free_block(MemoryBlock block);

}  // namespace clause
