// What was compiled, what came from the cache, and how long each took.
// Threads: any.
#pragma once

#include <array>
#include <atomic>
#include <chrono>

namespace clause::engine {

enum class Work : std::uint8_t {
  kModuleCached,
  kModuleRead,
  kBaselineCached,
  kBaselineCompiled,
  kOptimisedCached,
  kOptimisedCompiled,
};
inline constexpr std::size_t kWorkKinds = 6;

class Statistics {
 public:
  using Time = std::chrono::steady_clock::time_point;

  static Time now() { return std::chrono::steady_clock::now(); }

  // One more, which began then and has just ended.
  void add(Work work, Time start) {
    ++tallies_[static_cast<std::size_t>(work)].count;
    tallies_[static_cast<std::size_t>(work)].nanoseconds += std::chrono::nanoseconds(now() - start).count();
  }

  std::size_t count(Work work) const { return tallies_[static_cast<std::size_t>(work)].count; }
  double milliseconds(Work work) const {
    return static_cast<double>(tallies_[static_cast<std::size_t>(work)].nanoseconds) / 1e6;
  }

 private:
  struct Tally {
    std::atomic<std::size_t> count = 0;
    std::atomic<std::int64_t> nanoseconds = 0;
  };

  std::array<Tally, kWorkKinds> tallies_;
};

}  // namespace clause::engine
