// A Destination for deep_copy.h that fills a block of memory outside every heap.
//
// Callers: the block has copy_size_words() of room, and kBitsPaddingBytes after that.
#pragma once

#include <new>
#include <utility>

#include "rt/term/bits_layout.h"

namespace clause {

class BlockDestination {
 public:
  explicit BlockDestination(Word* start) : top_(start) {}

  Word* allocate(std::size_t words) { return std::exchange(top_, top_ + words); }

  Term copy_long_bits(const BitsObject& bits) {
    auto* const copy = new (allocate(kBitsWords)) BitsObject(bits);
    if (bits.owner.is_pointer()) copy->owner = share_buffer(bits.owner);
    return Term::boxed(copy);
  }

  Term share_buffer(Term owner) {
    handles_ = new (allocate(kBufferHandleWords))
        BufferHandle{owner.header(), owned_buffer(owner), reinterpret_cast<Word>(handles_)};
    handles_->buffer->retain();
    return Term::boxed(handles_);
  }

  Word* top() const { return top_; }
  // For release_handles(). They are chained through append_address, which a copy does not read.
  const BufferHandle* handles() const { return handles_; }

 private:
  Word* top_;
  const BufferHandle* handles_ = nullptr;
};

inline const BufferHandle* next_handle(const BufferHandle& handle) {
  return reinterpret_cast<const BufferHandle*>(handle.append_address);
}

inline void release_handles(const BufferHandle* handle) {
  for (; handle != nullptr; handle = next_handle(*handle)) handle->buffer->release();
}

}  // namespace clause
