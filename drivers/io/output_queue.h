// Output to a non-blocking descriptor: written at once as far as that goes, and the rest kept in order.
// Large binaries are shared, not copied.
#pragma once

#include <boost/container/deque.hpp>
#include <string_view>

#include "drivers/io/reactor.h"
#include "drivers/io/shared_bytes.h"

namespace clause::drivers {

class OutputQueue {
 public:
  // Each gives 0 or an errno, and empties the queue on an error. That the descriptor is full is none.
  // `data` is I/O data.
  int write(int descriptor, std::string_view header, Term data);
  int flush(int descriptor);

  bool empty() const { return chunks_.empty(); }
  std::size_t size_bytes() const { return size_bytes_; }

  // Writes what is left in the background, and then closes the descriptor.
  void finish(Descriptor descriptor, std::optional<std::chrono::seconds> patience = {}) &&;

 private:
  struct Chunk {
    SharedBytes buffer;
    std::string_view bytes;
    bool is_own;  // more may be put after it
  };

  void append_copy(std::string_view bytes);
  void append(std::string_view header, Term data, std::size_t skipped);

  // This one, unlike std::deque, takes no memory while it has never been used.
  boost::container::deque<Chunk> chunks_;
  std::size_t size_bytes_ = 0;
};

}  // namespace clause::drivers
