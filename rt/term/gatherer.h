// Going through I/O data once, with no need to know its size: bytes and short binaries are joined in a chunk
// on the C stack, and long binaries are handed on as they are.
#pragma once

#include <array>

#include "rt/term/bit_writer.h"
#include "rt/term/deep_list.h"
#include "rt/term/iolist.h"

namespace clause {

inline constexpr std::size_t kMinSharedBytes = 512;
inline constexpr std::size_t kChunkBytes = 16384;

// It is apart from the Gatherer, so that the place in it can stay in a register.
using Chunk = std::array<std::uint8_t, kChunkBytes + kMinSharedBytes + kBitsPaddingBytes>;

// `on_chunk` gets a string_view that is not empty and lasts for the call, and `on_binary` gets a term.
template <typename OnChunk, typename OnBinary>
class Gatherer {
 public:
  Gatherer(Chunk& chunk, OnChunk on_chunk, OnBinary on_binary)
      : start_(chunk.data()), end_(start_), on_chunk_(on_chunk), on_binary_(on_binary) {}

  // These two say whether the leaf is I/O data.
  [[gnu::always_inline]] bool add_byte(Term byte) {
    *end_++ = static_cast<std::uint8_t>(byte.as_small());
    flush_if_full();
    return is_byte(byte);
  }

  [[gnu::always_inline]] bool add_bits(Term bits) {
    const std::size_t size_bits = bit_size(bits);
    if (size_bits % 8 != 0) return false;
    if (size_bits >= 8 * kMinSharedBytes) {
      flush();
      on_binary_(bits);
    } else {
      BitWriter(bit_address_of(end_)).put_range(bit_address(bits), size_bits);
      end_ += size_bits / 8;
      flush_if_full();
    }
    return true;
  }

  // What has not been handed on.
  std::string_view pending() const {
    return {reinterpret_cast<char*>(start_), reinterpret_cast<char*>(end_)};
  }

  [[gnu::always_inline]] void flush() {
    if (end_ != start_) on_chunk_(pending());
    end_ = start_;
  }

  // The whole of `iodata`, flushed.
  [[gnu::always_inline]] bool add_all(Term iodata) {
    const bool is_valid = for_each_leaf(
        iodata, [&] [[gnu::always_inline]] (Term byte) { return add_byte(byte); },
        [&] [[gnu::always_inline]] (Term bits) { return add_bits(bits); });
    flush();
    return is_valid;
  }

 private:
  [[gnu::always_inline]] void flush_if_full() {
    if (end_ >= start_ + kChunkBytes) [[unlikely]]
      flush();
  }

  std::uint8_t* start_;
  std::uint8_t* end_;
  OnChunk on_chunk_;
  OnBinary on_binary_;
};

}  // namespace clause
