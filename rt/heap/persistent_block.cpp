#include "rt/heap/persistent_block.h"

#include <boost/interprocess/managed_external_buffer.hpp>

#include "rt/base/check.h"
#include "rt/base/locks.h"
#include "rt/term/block_destination.h"
#include "rt/term/copy.h"
#include "rt/term/deep_copy.h"

namespace clause {
namespace {

struct Area {
  Mutex mutex;
  boost::interprocess::managed_external_buffer allocator CLAUSE_GUARDED_BY(mutex){
      boost::interprocess::create_only,
      reinterpret_cast<void*>(detail::literal_area_start + kLastingLiteralBytes), kPersistentBytes};
};

Area& area() {
  [[clang::no_destroy]] static Area instance;
  return instance;
}

std::span<Word> allocate_words(std::size_t count) {
  Area& shared = area();
  const Hold hold(shared.mutex);
  void* const start = shared.allocator.allocate(count * sizeof(Word) + kBitsPaddingBytes, std::nothrow);
  if (start == nullptr) runtime_failure("persistent terms have filled their 512 MB");
  return {static_cast<Word*>(start), count};
}

}  // namespace

PersistentBlock::PersistentBlock(Term term)
    : words_(allocate_words(copy_size_words(term))),
      size_bytes_(sizeof(PersistentBlock) + words_.size_bytes()) {
  BlockDestination destination(words_.data());
  term_ = deep_copy(term, destination);
  handles_ = destination.handles();
  for (const BufferHandle* handle = handles_; handle != nullptr; handle = next_handle(*handle))
    size_bytes_ += handle->buffer->capacity_bytes();
}

PersistentBlock::~PersistentBlock() {
  release_handles(handles_);
  Area& shared = area();
  const Hold hold(shared.mutex);
  shared.allocator.deallocate(words_.data());
}

}  // namespace clause
