// A file descriptor that closes itself, and system calls that a signal does not end.
#pragma once

#include <unistd.h>

#include <cerrno>
#include <utility>

namespace clause {

// A host's handlers need not ask for calls to be restarted.
auto uninterrupted(auto call) {
  auto result = call();
  while (result == -1 && errno == EINTR) result = call();
  return result;
}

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
  ~OwnedDescriptor() {
    if (number_ != -1) close(number_);
  }

  explicit operator bool() const { return number_ != -1; }
  int get() const { return number_; }
  int release() { return std::exchange(number_, -1); }

 private:
  int number_ = -1;
};

}  // namespace clause
