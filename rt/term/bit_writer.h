// Writes bits one run after another. Each write stores a whole word, so there is no loop over bits,
// no branch on alignment and nothing to flush; the kBitsPaddingBytes after the data must be writable.
#pragma once

#include "rt/term/bits.h"

namespace clause {

class BitWriter {
 public:
  // Keeps the bits before `address`.
  explicit BitWriter(Word address) : next_(byte_at(address)), used_(address % 8) {
    if (used_ != 0) partial_ = load_bits(address - used_, used_) << (64 - used_);
  }

  // The low `count` bits of `value`, highest first. `count` is 1 to 64.
  void put(Word value, unsigned count) {
    if (count > kMaxStepBits) [[unlikely]] {
      put_step(value >> 32, count - 32);
      count = 32;
    }
    put_step(value, count);
  }

  void put_byte(Word byte) {
    if (used_ != 0) [[unlikely]]
      return put_step(byte, 8);
    *next_++ = static_cast<std::uint8_t>(byte);
  }

  [[gnu::always_inline]] void put_range(Word address, std::size_t size_bits) {
    if (used_ == 0 && address % 8 == 0) {
      put_bytes(byte_at(address), size_bits / 8);
      address += size_bits / 8 * 8;
      size_bits %= 8;
    }
    while (size_bits != 0) {
      const auto count = static_cast<unsigned>(std::min<std::size_t>(size_bits, kMaxStepBits));
      put_step(load_bits(address, count), count);
      address += count;
      size_bits -= count;
    }
  }

 private:
  // What fits in a word beside a partial byte.
  static constexpr unsigned kMaxStepBits = 56;

  void put_step(Word value, unsigned count) {
    const Word word = partial_ | value << (64 - count) >> used_;
    const Word stored = std::byteswap(word);
    std::memcpy(next_, &stored, sizeof stored);
    const unsigned filled = used_ + count;
    next_ += filled / 8;
    partial_ = word << (filled / 8 * 8);
    used_ = filled % 8;
  }

  // A short run is copied as its first word and its last, which takes neither a call nor a further branch.
  [[gnu::always_inline]] void put_bytes(const std::uint8_t* bytes, std::size_t size) {
    if (size <= 2 * sizeof(Word)) {
      const std::size_t last = std::max(size, sizeof(Word)) - sizeof(Word);
      const Word first_word = load_word(bytes);
      const Word last_word = load_word(bytes + last);
      std::memcpy(next_, &first_word, sizeof(Word));
      std::memcpy(next_ + last, &last_word, sizeof(Word));
    } else {
      std::memcpy(next_, bytes, size);
    }
    next_ += size;
  }

  std::uint8_t* next_;
  unsigned used_;     // bits of *next_, 0 to 7
  Word partial_ = 0;  // those bits, at the top
};

}  // namespace clause
