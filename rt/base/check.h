// The two ways in which Clause stops by itself. An Erlang error is neither: it is a returned value.
#pragma once

#include <cstdio>
#include <source_location>
#include <string_view>
#include <utility>

namespace clause {

inline constexpr int kRuntimeFailureStatus = 70;

#ifdef NDEBUG
inline constexpr bool kDebugBuild = false;
#else
inline constexpr bool kDebugBuild = true;
#endif

// Memory ran out or a limit was passed. Flushes the program's output, says why, and exits with 70.
[[noreturn]] void runtime_failure(std::string_view message);

// While one of these lives, a runtime failure on its thread says what was being done.
class Activity {
 public:
  Activity() : outer_(std::exchange(current, this)) {}
  Activity(const Activity&) = delete;
  Activity& operator=(const Activity&) = delete;

  // Without allocating.
  virtual void describe(std::FILE* stream) const = 0;

  static inline thread_local const Activity* current = nullptr;

 protected:
  ~Activity() { current = outer_; }

 private:
  const Activity* outer_;
};

// A bug in Clause. Reported as a runtime failure, with the place in the source.
[[noreturn]] void internal_error(std::string_view message,
                                 std::source_location where = std::source_location::current());

inline void check(bool holds, std::string_view invariant,
                  std::source_location where = std::source_location::current()) {
  if (!holds) [[unlikely]]
    internal_error(invariant, where);
}

}  // namespace clause
