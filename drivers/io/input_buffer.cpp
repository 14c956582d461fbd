#include "drivers/io/input_buffer.h"

#include <unistd.h>

#include <algorithm>

#include "rt/term/bits.h"

namespace clause::drivers {
namespace {

// From here on, input is read straight into its buffer. Less is read onto the stack and copied to a buffer of
// its size.
constexpr std::size_t kBulkBytes = 16 << 10;

}  // namespace

std::span<char> InputBuffer::room() const {
  if (buffer_ == nullptr) return {};
  return {const_cast<char*>(bytes_.end()),
          reinterpret_cast<char*>(buffer_->data()) + buffer_->capacity_bytes()};
}

void InputBuffer::move_to_new_buffer(std::size_t capacity) {
  SharedBytes fresh(Buffer::create(capacity));
  auto* const start = reinterpret_cast<char*>(fresh->data());
  bytes_ = {start, bytes_.copy(start, bytes_.size())};
  buffer_ = std::move(fresh);
}

PosixResult<std::size_t> InputBuffer::read_from(int descriptor, std::size_t wanted, std::size_t limit) {
  std::array<char, kReadBytes> scratch;  // NOLINT(*-member-init): only what is read is used
  const std::size_t held = bytes_.size();
  const std::size_t missing = wanted > held ? wanted - held : kBulkBytes;
  const bool is_bulk = expects_bulk_ || held >= kBulkBytes;
  if (is_bulk && room().size() < std::min(missing, kBulkBytes)) {
    // Doubling, so a long packet is copied a bounded number of times.
    move_to_new_buffer(held + std::max(kReadBytes, wanted > held ? std::min(missing, held) : held));
  }
  std::span<char> target =
      is_bulk ? room().first(std::min(room().size(), std::max(missing, kReadBytes))) : scratch;
  target = target.first(std::min(target.size(), limit));

  const ssize_t result = uninterrupted([&] { return read(descriptor, target.data(), target.size()); });
  const int error = errno;
  const auto count = static_cast<std::size_t>(std::max<ssize_t>(result, 0));
  has_drained_ = count < target.size();
  if (count != 0) expects_bulk_ = count >= kBulkBytes || (!has_drained_ && count != limit);
  if (!is_bulk && count != 0) {
    if (room().size() < count) move_to_new_buffer(2 * held + count);
    std::copy_n(scratch.data(), count, room().data());
  }
  bytes_ = {bytes_.data(), held + count};
  consume(0);
  if (result == -1) return std::unexpected(error);
  return count;
}

Term InputBuffer::binary(Heap& heap, std::string_view part) const {
  if (part.size() * 8 <= kMaxInlineBits || part.size() < buffer_->capacity_bytes() / 4)
    return make_binary(heap, part);
  return make_bits_at(heap, bit_address_of(part.data()), part.size() * 8,
                      Term::boxed(heap.adopt(share(*buffer_).release())));
}

void InputBuffer::consume(std::size_t count) {
  bytes_.remove_prefix(count);
  if (!bytes_.empty()) return;
  bytes_ = {};
  buffer_.reset();
}

void InputBuffer::prepend(std::string_view front) {
  SharedBytes fresh(Buffer::create(front.size() + bytes_.size()));
  auto* const start = reinterpret_cast<char*>(fresh->data());
  bytes_.copy(start + front.copy(start, front.size()), bytes_.size());
  bytes_ = {start, fresh->capacity_bytes()};
  buffer_ = std::move(fresh);
  consume(0);
}

}  // namespace clause::drivers
