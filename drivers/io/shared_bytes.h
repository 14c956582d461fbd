// A counted reference to a Buffer, for a driver that keeps bytes between two calls.
#pragma once

#include <memory>

#include "rt/term/bits_layout.h"

namespace clause::drivers {

struct ReleaseBuffer {
  void operator()(Buffer* buffer) const { buffer->release(); }
};

using SharedBytes = std::unique_ptr<Buffer, ReleaseBuffer>;

inline SharedBytes share(Buffer& buffer) {
  buffer.retain();
  return SharedBytes(&buffer);
}

}  // namespace clause::drivers
