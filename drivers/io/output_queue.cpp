#include "drivers/io/output_queue.h"

#include <sys/uio.h>
#include <unistd.h>

#include <boost/container/static_vector.hpp>

#include "rt/term/bits.h"
#include "rt/term/deep_list.h"

namespace clause::drivers {
namespace {

// Shorter binaries are cheaper to copy than to list for the kernel.
constexpr std::size_t kMinSharedBytes = 1024;
constexpr std::size_t kChunkBytes = 16 << 10;

// One system call's worth of pieces.
class Pieces {
 public:
  bool is_full() const { return pieces_.size() == decltype(pieces_)::static_capacity; }
  void add(std::string_view bytes) { pieces_.push_back({const_cast<char*>(bytes.data()), bytes.size()}); }

  // Makes the last piece longer if these bytes follow it. False if there is no room for them.
  bool join(std::string_view bytes) {
    if (!pieces_.empty() &&
        static_cast<char*>(pieces_.back().iov_base) + pieces_.back().iov_len == bytes.data()) {
      pieces_.back().iov_len += bytes.size();
    } else if (is_full()) {
      return false;
    } else {
      add(bytes);
    }
    return true;
  }

  // A full descriptor takes 0 bytes.
  PosixResult<std::size_t> write(int descriptor) const {
    const ssize_t written = uninterrupted([&] {
      return pieces_.size() == 1 ? ::write(descriptor, pieces_[0].iov_base, pieces_[0].iov_len)
                                 : writev(descriptor, pieces_.data(), static_cast<int>(pieces_.size()));
    });
    if (written == -1 && errno != EAGAIN) return last_error();
    return std::max<ssize_t>(written, 0);
  }

 private:
  boost::container::static_vector<iovec, 256> pieces_;
};

// The buffer that keeps a long binary's bytes where they are, if one does.
Buffer* buffer_of(Term binary) {
  const Term owner = bits_object(binary).owner;
  const bool is_shareable = byte_size(binary) >= kMinSharedBytes && bit_address(binary) % 8 == 0;
  return is_shareable && owner.is_pointer() ? reinterpret_cast<const BufferHandle*>(owner.object())->buffer
                                            : nullptr;
}

// Calls `take(bytes, buffer)` in order, until it returns false. Without a buffer, the bytes last only for the
// call.
void for_each_piece(std::string_view header, Term data, auto take) {
  if (!header.empty() && !take(header, nullptr)) return;
  for_each_leaf(
      data,
      [&](Term byte) {
        const auto value = static_cast<char>(byte.as_small());
        return take({&value, 1}, nullptr);
      },
      [&](Term binary) { return take(BinaryBytes(binary).view(), buffer_of(binary)); });
}

// As much of the start as one system call takes. `is_all` tells whether that was the whole.
PosixResult<std::size_t> write_start(int descriptor, std::string_view header, Term data, bool& is_all) {
  std::array<char, 64 << 10> joined;  // NOLINT(*-member-init): only what is written is read
  std::size_t joined_size = 0;
  std::size_t offered = 0;
  Pieces pieces;
  is_all = true;
  for_each_piece(header, data, [&](std::string_view bytes, const Buffer* buffer) {
    if (buffer == nullptr) {
      if (bytes.size() > joined.size() - joined_size) return is_all = false;
      char* const copy = joined.data() + joined_size;
      joined_size += bytes.copy(copy, bytes.size());
      bytes = {copy, bytes.size()};
    }
    offered += bytes.size();
    return is_all = pieces.join(bytes);
  });
  const PosixResult<std::size_t> written = offered == 0 ? 0 : pieces.write(descriptor);
  is_all = is_all && written == offered;
  return written;
}

}  // namespace

void OutputQueue::append_copy(std::string_view bytes) {
  const auto room_after = [](const Chunk& chunk) {
    const auto* const start = reinterpret_cast<const char*>(chunk.buffer->data());
    return chunk.buffer->capacity_bytes() - static_cast<std::size_t>(chunk.bytes.end() - start);
  };
  if (empty() || !chunks_.back().is_own || room_after(chunks_.back()) < bytes.size()) {
    // Small copies between shared binaries must not take a whole chunk each.
    const std::size_t grown =
        empty() || !chunks_.back().is_own ? 0 : 2 * chunks_.back().buffer->capacity_bytes();
    Buffer* const buffer =
        Buffer::create(std::max({bytes.size(), std::min(grown, kChunkBytes), std::size_t{64}}));
    const char* const start = reinterpret_cast<char*>(buffer->data());
    chunks_.push_back({SharedBytes(buffer), {start, start}, true});
  }
  std::string_view& last = chunks_.back().bytes;
  last = {last.data(), last.size() + bytes.copy(const_cast<char*>(last.end()), bytes.size())};
}

void OutputQueue::append(std::string_view header, Term data, std::size_t skipped) {
  for_each_piece(header, data, [&](std::string_view bytes, Buffer* buffer) {
    const std::size_t written = std::min(skipped, bytes.size());
    skipped -= written;
    bytes.remove_prefix(written);
    size_bytes_ += bytes.size();
    if (bytes.empty()) return true;
    buffer == nullptr ? append_copy(bytes) : chunks_.push_back({share(*buffer), bytes, false});
    return true;
  });
}

int OutputQueue::write(int descriptor, std::string_view header, Term data) {
  if (!empty()) {
    append(header, data, 0);
    return 0;
  }
  bool is_all = false;
  const PosixResult<std::size_t> written = write_start(descriptor, header, data, is_all);
  if (is_all || !written) return written ? 0 : written.error();
  append(header, data, *written);
  return flush(descriptor);
}

int OutputQueue::flush(int descriptor) {
  while (!empty()) {
    Pieces pieces;
    for (auto chunk = chunks_.begin(); chunk != chunks_.end() && !pieces.is_full(); ++chunk)
      pieces.add(chunk->bytes);
    const PosixResult<std::size_t> written = pieces.write(descriptor);
    if (!written) {
      *this = {};
      return written.error();
    }
    std::size_t left = *written;
    size_bytes_ -= left;
    for (; !empty() && left >= chunks_.front().bytes.size(); chunks_.pop_front())
      left -= chunks_.front().bytes.size();
    if (left != 0) chunks_.front().bytes.remove_prefix(left);
    if (left != 0 || *written == 0) break;
  }
  return 0;
}

void OutputQueue::finish(Descriptor descriptor, std::optional<std::chrono::seconds> patience) && {
  auto write_more = [rest = std::move(*this)](int number) mutable {
    return rest.flush(number) != 0 || rest.empty();
  };
  std::move(descriptor).finish_in_background(Direction::kWrite, std::move(write_more), patience);
}

}  // namespace clause::drivers
