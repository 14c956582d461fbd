// A term in the second part of the literal area, which is given back when the block is destroyed.
//
// Invariant: outside a block, only the heaps and roots of processes point into it. Collections stop at it, as
// at any
//            literal, but copies do not.
// Threads:   any.
#pragma once

#include "rt/term/bits_layout.h"

namespace clause {

class PersistentBlock {
 public:
  // Copies the term. It is a runtime failure if the area is full.
  explicit PersistentBlock(Term term);
  PersistentBlock(const PersistentBlock&) = delete;
  PersistentBlock& operator=(const PersistentBlock&) = delete;
  ~PersistentBlock();

  Term term() const { return term_; }
  Word start() const { return reinterpret_cast<Word>(words_.data()); }
  bool holds(Term pointer) const { return pointer.word() - start() < words_.size_bytes(); }
  // With the binaries that it keeps alive.
  std::size_t size_bytes() const { return size_bytes_; }

 private:
  std::span<Word> words_;
  Term term_;
  const BufferHandle* handles_;
  std::size_t size_bytes_;
};

}  // namespace clause
