// What every driver needs of POSIX: errors as atoms, and names as bytes.
#pragma once

#include <cerrno>
#include <expected>
#include <optional>
#include <string>
#include <utility>

#include "rt/base/descriptor.h"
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

// The bytes of a file name, a command or an argument: a binary as it is, or else an atom or a deep list of
// characters in UTF-8. Nothing if it is none of those, or holds a zero.
std::optional<std::string> native_text(Term name);

}  // namespace clause::drivers
