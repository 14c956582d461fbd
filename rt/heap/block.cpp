#include "rt/heap/block.h"

#include <algorithm>
#include <cstdlib>
#include <vector>

#include "rt/base/check.h"
#include "rt/base/locks.h"
#include "rt/base/memory_tally.h"
#include "rt/base/virtual_memory.h"
#include "rt/term/bits_layout.h"

namespace clause {
namespace {

constexpr std::size_t kMinMappedBytes = std::size_t{256} << 10;
constexpr std::size_t kMaxSpareBytes = std::size_t{128} << 20;
constexpr std::size_t kMaxSpareCount = 64;

constexpr std::size_t bytes_for(std::size_t words) { return words * sizeof(Word) + kBitsPaddingBytes; }
constexpr bool is_mapped(std::size_t words) { return bytes_for(words) >= kMinMappedBytes; }
static_assert(bytes_for(kHugeBlockWords) == kHugePageBytes);

class Spares {
 public:
  // Empty if there is none of that size.
  MemoryBlock take(std::size_t words) {
    const Hold hold(lock_);
    // The newest is the likeliest to be in a cache.
    const auto found = std::ranges::find(blocks_.rbegin(), blocks_.rend(), words, &MemoryBlock::size_words);
    if (found == blocks_.rend()) return {};
    const MemoryBlock block = *found;
    blocks_.erase(std::next(found).base());
    bytes_ -= bytes_for(words);
    return block;
  }

  // Gives the oldest for as long as there are too many, then an empty one.
  MemoryBlock exchange(MemoryBlock freed) {
    const Hold hold(lock_);
    if (freed.start != nullptr) {
      if (bytes_for(freed.size_words()) > kMaxSpareBytes / 4) return freed;
      blocks_.push_back(freed);
      bytes_ += bytes_for(freed.size_words());
    }
    if (bytes_ <= kMaxSpareBytes && blocks_.size() <= kMaxSpareCount) return {};
    const MemoryBlock oldest = blocks_.front();
    blocks_.erase(blocks_.begin());
    bytes_ -= bytes_for(oldest.size_words());
    return oldest;
  }

 private:
  SpinLock lock_;
  std::vector<MemoryBlock> blocks_ CLAUSE_GUARDED_BY(lock_);
  std::size_t bytes_ CLAUSE_GUARDED_BY(lock_) = 0;
};

[[clang::no_destroy]] constinit Spares spares;

}  // namespace

std::size_t block_size_for(std::size_t words) {
  if (!is_mapped(words)) return words;
  const std::size_t bytes = bytes_for(words);
  const std::size_t rounded = bytes <= kHugePageBytes
                                  ? std::bit_ceil(bytes)
                                  : (bytes + kHugePageBytes - 1) / kHugePageBytes * kHugePageBytes;
  return (rounded - kBitsPaddingBytes) / sizeof(Word);
}

MemoryBlock allocate_block(std::size_t words) {
  words = block_size_for(words);
  const std::size_t bytes = bytes_for(words);
  count_allocated(MemoryUse::kProcesses, words * sizeof(Word));
  if (const MemoryBlock spare = is_mapped(words) ? spares.take(words) : MemoryBlock(); spare.start != nullptr)
    return spare;
  auto* const start = static_cast<Word*>(!is_mapped(words)        ? std::malloc(bytes)
                                         : bytes < kHugePageBytes ? map_pages(bytes)
                                                                  : map_huge_pages(bytes));
  if (start == nullptr) runtime_failure("out of memory");
  return {start, start + words};
}

void free_block(MemoryBlock block) {
  count_freed(MemoryUse::kProcesses, block.size_words() * sizeof(Word));
  if (!is_mapped(block.size_words())) {
    std::free(block.start);
    return;
  }
  for (block = spares.exchange(block); block.start != nullptr; block = spares.exchange({})) {
    unmap_pages(block.start, bytes_for(block.size_words()));
  }
}

}  // namespace clause
