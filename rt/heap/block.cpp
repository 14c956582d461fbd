#include "rt/heap/block.h"

#include <cstdlib>
#include <mutex>
#include <vector>

#include "rt/base/check.h"
#include "rt/base/virtual_memory.h"
#include "rt/term/bits_layout.h"

namespace clause {
namespace {

constexpr std::size_t kMaxSpareBlocks = 64;

constexpr std::size_t bytes_for(std::size_t words) { return words * sizeof(Word) + kBitsPaddingBytes; }
constexpr bool is_large(std::size_t words) { return words > kHugeBlockWords / 2 + 1; }
static_assert(bytes_for(kHugeBlockWords) == kHugePageBytes);

std::mutex spare_mutex;
[[clang::no_destroy]] std::vector<MemoryBlock> spare_blocks;

}  // namespace

MemoryBlock allocate_block(std::size_t words) {
  if (!is_large(words)) {
    auto* const start = static_cast<Word*>(std::malloc(bytes_for(words)));
    if (start == nullptr) runtime_failure("out of memory");
    return {start, start + words};
  }
  if (words <= kHugeBlockWords) {
    const std::scoped_lock lock(spare_mutex);
    if (!spare_blocks.empty()) {
      const MemoryBlock block = spare_blocks.back();
      spare_blocks.pop_back();
      return block;
    }
  }
  const std::size_t bytes = (bytes_for(words) + kHugePageBytes - 1) / kHugePageBytes * kHugePageBytes;
  auto* const start = static_cast<Word*>(map_huge_pages(bytes));
  return {start, start + (bytes - kBitsPaddingBytes) / sizeof(Word)};
}

void free_block(MemoryBlock block) {
  if (!is_large(block.size_words())) {
    std::free(block.start);
    return;
  }
  if (block.size_words() == kHugeBlockWords) {
    const std::scoped_lock lock(spare_mutex);
    if (spare_blocks.size() < kMaxSpareBlocks) {
      spare_blocks.push_back(block);
      return;
    }
  }
  unmap_pages(block.start, bytes_for(block.size_words()));
}

}  // namespace clause
