// Bytes that have been read from a file and not yet taken. Unlike InputBuffer, it reads no more than it is
// asked to, since what lies ahead in a file may still change.
#pragma once

#include <span>
#include <string_view>

#include "drivers/io/shared_bytes.h"
#include "rt/heap/heap.h"

namespace clause::drivers {

class ReadBuffer {
 public:
  std::string_view bytes() const { return bytes_; }
  std::size_t size() const { return bytes_.size(); }

  // Where the next bytes go: at least one, and at most `wanted`.
  std::span<char> room(std::size_t wanted);
  void extend(std::size_t count) { bytes_ = {bytes_.data(), bytes_.size() + count}; }

  // Removes the first `count` bytes, and gives them as a binary or a list.
  Term take(Heap& heap, std::size_t count, bool as_list);
  // Makes the first `count` bytes, which end in CR LF, one fewer that end in LF.
  void drop_carriage_return(std::size_t count);
  void clear() { bytes_.remove_prefix(bytes_.size()); }

 private:
  char* start() const { return reinterpret_cast<char*>(buffer_->data()); }

  SharedBytes buffer_;  // no term refers to it
  std::string_view bytes_;
};

}  // namespace clause::drivers
