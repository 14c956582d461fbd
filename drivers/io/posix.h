// What every driver needs of POSIX: descriptors that close themselves, errors as atoms, and names as bytes.
#pragma once

#include <cerrno>
#include <expected>
#include <optional>
#include <string>
#include <utility>

#include "rt/heap/heap.h"

namespace clause::drivers {

// The error is an errno.
template <typename Value>
using PosixResult = std::expected<Value, int>;

inline std::unexpected<int> last_error() { return std::unexpected(errno); }

// `enoent` for ENOENT, and so on.
Term posix_reason(int error);
// {error, Reason}
Term posix_error(Heap& heap, int error);

// Repeats a call that a signal interrupts. A host's handlers need not ask for that.
auto uninterrupted(auto call) {
  auto result = call();
  while (result == -1 && errno == EINTR) result = call();
  return result;
}

// The bytes of a file name, a command or an argument: a binary as it is, or else an atom or a deep list of
// characters in UTF-8. Nothing if it is none of those, or holds a zero.
std::optional<std::string> native_text(Term name);

class OwnedDescriptor {
 public:
  OwnedDescriptor() = default;
  // -1 is none.
  explicit OwnedDescriptor(int number) : number_(number) {}
  OwnedDescriptor(OwnedDescriptor&& other) noexcept : number_(other.release()) {}
  OwnedDescriptor& operator=(OwnedDescriptor other) noexcept {
    std::swap(number_, other.number_);
    return *this;
  }
  ~OwnedDescriptor();

  explicit operator bool() const { return number_ != -1; }
  int get() const { return number_; }
  int release() { return std::exchange(number_, -1); }

 private:
  int number_ = -1;
};

}  // namespace clause::drivers
