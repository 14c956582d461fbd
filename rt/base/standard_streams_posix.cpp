#include <poll.h>
#include <unistd.h>

#include <cerrno>
#include <cstdio>

#include "rt/base/standard_streams.h"

namespace clause {

int write_to_descriptor(int descriptor, std::string_view bytes) {
  if (descriptor == STDOUT_FILENO)
    return std::fwrite(bytes.data(), 1, bytes.size(), stdout) == bytes.size() ? 0 : errno;
  flush_standard_output();
  while (!bytes.empty()) {
    const ssize_t written = write(descriptor, bytes.data(), bytes.size());
    if (written >= 0) {
      bytes.remove_prefix(static_cast<std::size_t>(written));
    } else if (errno == EAGAIN) {
      // Another program that shares the descriptor has made it non-blocking.
      pollfd wanted{.fd = descriptor, .events = POLLOUT};
      poll(&wanted, 1, -1);
    } else if (errno != EINTR) {
      return errno;
    }
  }
  return 0;
}

void flush_standard_output() { std::fflush(stdout); }

}  // namespace clause
