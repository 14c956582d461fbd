// Writing to the descriptors that the program shares with its surroundings.
//
// Standard output is buffered, unless it is a terminal. Whatever could show that something is held back
// flushes it first: another descriptor, a child program, a wait, the end. A program that just computes
// flushes it by time. The buffer is our own, since C's drops what it holds if the descriptor is non-blocking
// and full.
//
// A broken pipe on standard output or error raises SIGPIPE, as it would in any C program.
// Threads: any.
#pragma once

#include <atomic>
#include <string_view>

namespace clause {

inline constexpr int kStandardOutput = 1;
inline constexpr int kStandardError = 2;

// Writes all of it, waiting if need be. Gives 0 or an errno. Once standard output has failed, it always does.
int write_to_descriptor(int descriptor, std::string_view bytes);

// Allocates nothing. Gives what write_to_descriptor() does.
int flush_standard_output();

namespace detail {
inline std::atomic<bool> holds_output = false;
void flush_if_stale();
}  // namespace detail

// For the end of each slice.
inline void flush_stale_output() {
  if (detail::holds_output.load(std::memory_order_relaxed)) detail::flush_if_stale();
}

}  // namespace clause
