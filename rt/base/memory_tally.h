// How many bytes are allocated for each use, in all the runtimes of a host.
//
// Threads: any. Each counts in a cell of its own, so counting is a plain addition; a reader sums the cells.
#pragma once

#include <array>
#include <atomic>
#include <cstdint>

namespace clause {

// A number that one thread changes and any may read.
class Tally {
 public:
  void add(std::int64_t amount) { value_.store(value() + amount, std::memory_order_relaxed); }
  std::int64_t value() const { return value_.load(std::memory_order_relaxed); }

 private:
  std::atomic<std::int64_t> value_ = 0;
};

enum class MemoryUse : std::uint8_t { kProcesses, kBinaries };

namespace detail {
struct alignas(64) MemoryCell {
  std::array<Tally, 2> bytes;  // by MemoryUse
};
inline constinit thread_local MemoryCell* own_memory_cell = nullptr;
MemoryCell* add_memory_cell();

inline Tally& own_tally(MemoryUse use) {
  if (own_memory_cell == nullptr) [[unlikely]]
    own_memory_cell = add_memory_cell();
  return own_memory_cell->bytes[static_cast<std::size_t>(use)];
}
}  // namespace detail

inline void count_allocated(MemoryUse use, std::size_t bytes) {
  detail::own_tally(use).add(static_cast<std::int64_t>(bytes));
}
inline void count_freed(MemoryUse use, std::size_t bytes) {
  detail::own_tally(use).add(-static_cast<std::int64_t>(bytes));
}

std::size_t allocated_bytes(MemoryUse use);

}  // namespace clause
