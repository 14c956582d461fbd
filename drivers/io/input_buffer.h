// Bytes that have been read and not yet delivered.
//
// It holds no memory while it is empty, so idle connections cost none. It grows with what has come, never by
// what a peer says will come.
#pragma once

#include <string_view>

#include "drivers/io/posix.h"
#include "drivers/io/shared_bytes.h"

namespace clause::drivers {

class InputBuffer {
 public:
  static constexpr std::size_t kReadBytes = 64 << 10;

  // One read(). Gives the number of new bytes, which is 0 at the end; EAGAIN is an error here.
  // `wanted` is how many bytes the caller needs in all, if it knows. No more than `limit` are read.
  PosixResult<std::size_t> read_from(int descriptor, std::size_t wanted = 0, std::size_t limit = SIZE_MAX);
  // Whether the last read took less than it could, so that another would probably find nothing.
  bool has_drained() const { return has_drained_; }

  std::string_view bytes() const { return bytes_; }
  // A binary of a part of bytes(). It shares them if that keeps little else alive.
  Term binary(Heap& heap, std::string_view part) const;
  void consume(std::size_t count);
  // Puts bytes back before the others.
  void prepend(std::string_view front);

 private:
  std::span<char> room() const;
  void move_to_new_buffer(std::size_t capacity);

  SharedBytes buffer_;
  std::string_view bytes_;
  bool has_drained_ = false;
  bool expects_bulk_ = false;
};

}  // namespace clause::drivers
