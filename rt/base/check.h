// The two ways in which Clause stops by itself. An Erlang error is neither: it is a returned value.
#pragma once

#include <source_location>
#include <string_view>

namespace clause {

inline constexpr int kRuntimeFailureStatus = 70;

#ifdef NDEBUG
inline constexpr bool kDebugBuild = false;
#else
inline constexpr bool kDebugBuild = true;
#endif

// Memory ran out or a limit was passed. Flushes the program's output, says why, and exits with 70.
[[noreturn]] void runtime_failure(std::string_view message);

// A bug in Clause. Reported as a runtime failure, with the place in the source.
[[noreturn]] void internal_error(std::string_view message,
                                 std::source_location where = std::source_location::current());

inline void check(bool holds, std::string_view invariant,
                  std::source_location where = std::source_location::current()) {
  if (!holds) [[unlikely]]
    internal_error(invariant, where);
}

}  // namespace clause
