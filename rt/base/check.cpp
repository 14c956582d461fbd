#include "rt/base/check.h"

#include <cstdio>
#include <cstdlib>
#include <string>

#include "rt/base/standard_streams.h"

namespace clause {

void runtime_failure(std::string_view message) {
  // Memory may have run out, so nothing here allocates.
  flush_standard_output();
  std::fflush(stdout);
  flockfile(stderr);  // the first thread to fail is the only one to report
  std::fprintf(stderr, "clause: %.*s", static_cast<int>(message.size()), message.data());
  if (Activity::current != nullptr) Activity::current->describe(stderr);
  std::fputc('\n', stderr);
  std::_Exit(kRuntimeFailureStatus);
}

void internal_error(std::string_view message, std::source_location where) {
  const std::string_view path = where.file_name();
  const std::string file(path.substr(path.rfind('/') + 1));
  runtime_failure("internal error at " + file + ":" + std::to_string(where.line()) + ": " +
                  std::string(message));
}

}  // namespace clause
