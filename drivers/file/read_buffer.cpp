#include "drivers/file/read_buffer.h"

#include <algorithm>

#include "rt/term/bits.h"
#include "rt/term/text.h"

namespace clause::drivers {

std::span<char> ReadBuffer::room(std::size_t wanted) {
  const auto spare = [&] { return buffer_->capacity_bytes() - (bytes_.data() - start()) - size(); };
  if (buffer_ != nullptr && bytes_.empty()) bytes_ = {start(), start()};
  if (buffer_ == nullptr || spare() < (bytes_.empty() ? wanted : 1)) {
    const SharedBytes old = std::exchange(buffer_, SharedBytes(Buffer::create(size() + wanted)));
    bytes_ = {start(), bytes_.copy(start(), size())};
  }
  return {const_cast<char*>(bytes_.data()) + size(), std::min(spare(), wanted)};
}

Term ReadBuffer::take(Heap& heap, std::size_t count, bool as_list) {
  const std::string_view taken = bytes_.substr(0, count);
  bytes_.remove_prefix(count);
  if (as_list) return make_byte_list(heap, taken);
  const bool is_most_of_buffer = count * 8 > kMaxInlineBits && bytes_.empty() && taken.data() == start() &&
                                 count >= buffer_->capacity_bytes() / 2;
  if (!is_most_of_buffer) return make_binary(heap, taken);
  bytes_ = {};
  return adopt_bits(heap, buffer_.release(), count * 8);
}

void ReadBuffer::drop_carriage_return(std::size_t count) {
  char* const line = const_cast<char*>(bytes_.data());
  std::memmove(line + 1, line, count - 2);
  bytes_.remove_prefix(1);
}

}  // namespace clause::drivers
