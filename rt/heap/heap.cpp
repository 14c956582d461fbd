#include "rt/heap/heap.h"

#include <algorithm>
#include <new>

#include "rt/heap/literals.h"

namespace clause {
namespace {

constexpr std::size_t kFirstNurseryWords = 31;
constexpr std::size_t kMinYoungBufferWords = std::size_t{1} << 17;

}  // namespace

Heap::~Heap() {
  for (const BufferHandle* handle : young_handles_) handle->buffer->release();
  for (const BufferHandle* handle : old_.handles) handle->buffer->release();
  free_block(nursery_);
  std::ranges::for_each(overflow_, free_block);
  std::ranges::for_each(old_.blocks, free_block);
}

BufferHandle* Heap::adopt(Buffer* buffer) {
  auto* const handle = new (allocate(kBufferHandleWords))
      BufferHandle{Header(Kind::kBuffer, kBufferHandleWords - 1), buffer, 0};
  young_handles_.push_back(handle);
  young_buffer_words_ += buffer->capacity_bytes() / sizeof(Word);
  if (young_buffer_words_ > std::max(kMinYoungBufferWords, nursery_.size_words())) request_collection();
  return handle;
}

void Heap::make_room(std::size_t words) {
  if (nursery_.start == nullptr) {
    nursery_ = allocate_block(std::max(kFirstNurseryWords, words));
    top_ = nursery_.start;
    limit_ = nursery_.end;
    return;
  }
  request_collection();
  // The end of the nursery is held back for the way to the next safepoint.
  if (overflow_.empty() && words <= static_cast<std::size_t>(nursery_.end - top_)) {
    limit_ = nursery_.end;
    return;
  }
  // Doubling keeps the blocks few, and the collector searches them for every pointer.
  const std::size_t doubled =
      overflow_.empty() ? nursery_.size_words() / 2 : 2 * overflow_.back().size_words();
  const MemoryBlock block = overflow_.emplace_back(allocate_block(std::max(words, doubled)));
  top_ = block.start;
  limit_ = block.end;
}

void Heap::store(Term* slot, Term value) {
  *slot = value;
  if (!value.is_pointer() || is_literal(value) || nursery_.contains(reinterpret_cast<Word>(slot))) return;
  written_slots_.push_back(slot);
  if (written_slots_.size() > nursery_.size_words()) request_collection();
}

void Heap::request_collection() {
  wants_collection_ = true;
  if (budget_ != nullptr) budget_->interrupt();
}

void Heap::request_full_collection() {
  wants_full_collection_ = true;
  request_collection();
}

void Heap::release_nursery() {
  free_block(std::exchange(nursery_, {}));
  top_ = limit_ = nullptr;
  young_handles_.shrink_to_fit();
  written_slots_.shrink_to_fit();
}

std::size_t Heap::young_words() const {
  const MemoryBlock& current = overflow_.empty() ? nursery_ : overflow_.back();
  return size_words() - old_.used_words - static_cast<std::size_t>(current.end - top_);
}

std::size_t Heap::old_capacity_words() const {
  std::size_t words = 0;
  for (const MemoryBlock& block : old_.blocks) words += block.size_words();
  return words;
}

std::vector<Buffer*> Heap::buffers() const {
  std::vector<Buffer*> all;
  all.reserve(old_.handles.size() + young_handles_.size());
  for (const BufferHandle* handle : old_.handles) all.push_back(handle->buffer);
  for (const BufferHandle* handle : young_handles_) all.push_back(handle->buffer);
  return all;
}

std::size_t Heap::size_words() const {
  std::size_t words = nursery_.size_words() + old_.used_words;
  for (const MemoryBlock& block : overflow_) words += block.size_words();
  return words;
}

}  // namespace clause
