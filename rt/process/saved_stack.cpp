#include "rt/process/saved_stack.h"

#include <utility>

#include "rt/base/check.h"
#include "rt/base/memory_tally.h"

namespace clause {
namespace {

constexpr std::size_t kFirstCapacity = 16;
constexpr std::size_t kMinCapacityToShrink = std::size_t{1} << 16;

}  // namespace

SavedStack::~SavedStack() {
  count_freed(MemoryUse::kProcesses, capacity_ * sizeof(Term));
  std::free(words_);
}

void SavedStack::shrink_to_fit() {
  if (capacity_ > std::max(size_, kFirstCapacity)) resize(std::max(size_, kFirstCapacity));
}

void SavedStack::grow(std::size_t more_words) {
  resize(std::max({size_ + more_words, 2 * capacity_, kFirstCapacity}));
}

void SavedStack::resize(std::size_t capacity) {
  // realloc moves a large stack by remapping its pages, which a vector could not.
  auto* const words = static_cast<Term*>(std::realloc(words_, capacity * sizeof(Term)));
  if (words == nullptr) runtime_failure("out of memory");
  count_freed(MemoryUse::kProcesses, capacity_ * sizeof(Term));
  count_allocated(MemoryUse::kProcesses, capacity * sizeof(Term));
  words_ = words;
  capacity_ = capacity;
}

std::span<Term> SavedStack::take_roots(bool is_full_collection) {
  if (is_full_collection && capacity_ > kMinCapacityToShrink && size_ < capacity_ / 8) resize(capacity_ / 2);
  const std::size_t unchanged = std::min(std::exchange(unchanged_, size_), size_);
  return std::span(words_, size_).subspan(is_full_collection ? 0 : unchanged);
}

}  // namespace clause
