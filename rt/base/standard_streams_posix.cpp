#include <poll.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <chrono>
#include <csignal>
#include <cstdio>
#include <utility>

#include "rt/base/locks.h"
#include "rt/base/standard_streams.h"

namespace clause {
namespace {

using std::chrono::steady_clock;

constexpr auto kMaxDelay = std::chrono::milliseconds(20);

// Our threads block SIGPIPE, so it is pending now.
void take_broken_pipe_signal() {
  sigset_t broken_pipe;
  sigset_t before;
  sigemptyset(&broken_pipe);
  sigaddset(&broken_pipe, SIGPIPE);
  pthread_sigmask(SIG_UNBLOCK, &broken_pipe, &before);
  pthread_sigmask(SIG_SETMASK, &before, nullptr);
}

int write_all(int descriptor, std::string_view bytes) {
  // A host's own output comes first.
  std::fflush(stdout);
  while (!bytes.empty()) {
    const ssize_t written = write(descriptor, bytes.data(), bytes.size());
    const int error = errno;
    if (written >= 0) {
      bytes.remove_prefix(static_cast<std::size_t>(written));
    } else if (error == EAGAIN) {
      pollfd wanted{.fd = descriptor, .events = POLLOUT};
      poll(&wanted, 1, -1);
    } else if (error != EINTR) {
      if (error == EPIPE && descriptor <= kStandardError) take_broken_pipe_signal();
      return error;
    }
  }
  return 0;
}

class OutputBuffer {
 public:
  int write(std::string_view bytes) {
    static const bool is_terminal = isatty(kStandardOutput) != 0;
    const Hold hold(mutex_);
    if (bytes.size() > bytes_.size() - size_) flush_held();
    if (error_ != 0 || bytes.empty()) return error_;
    if (is_terminal || bytes.size() > bytes_.size()) return error_ = write_all(kStandardOutput, bytes);
    if (size_ == 0) {
      due_ = steady_clock::now() + kMaxDelay;
      detail::holds_output = true;
    }
    size_ += bytes.copy(bytes_.data() + size_, bytes.size());
    return 0;
  }

  int flush() {
    if (!detail::holds_output) return error_;
    const Hold hold(mutex_);
    flush_held();
    return error_;
  }

  bool is_stale() const { return due_.load() <= steady_clock::now(); }

 private:
  void flush_held() CLAUSE_REQUIRES(mutex_) {
    if (size_ != 0) error_ = write_all(kStandardOutput, {bytes_.data(), std::exchange(size_, 0)});
    detail::holds_output = false;
  }

  Mutex mutex_;
  std::atomic<int> error_ = 0;
  std::atomic<steady_clock::time_point> due_;
  std::size_t size_ CLAUSE_GUARDED_BY(mutex_) = 0;
  std::array<char, 64 << 10> bytes_ CLAUSE_GUARDED_BY(mutex_){};
};

constinit OutputBuffer output;

}  // namespace

int write_to_descriptor(int descriptor, std::string_view bytes) {
  if (descriptor == kStandardOutput) return output.write(bytes);
  output.flush();
  return write_all(descriptor, bytes);
}

int flush_standard_output() { return output.flush(); }

void detail::flush_if_stale() {
  if (output.is_stale()) output.flush();
}

}  // namespace clause
