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
    if (count > kMaxStepBits) {
      put_step(value >> 32, count - 32);
      count = 32;
    }
    put_step(value, count);
  }

  void put_range(Word address, std::size_t size_bits) {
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

  // Without the attribute the short loop would become the call that it is there to avoid.
  [[clang::no_builtin("memcpy")]] void put_bytes(const std::uint8_t* bytes, std::size_t size) {
    if (size > kMaxInlineBits / 8) {
      std::memcpy(next_, bytes, size);
    } else {
#pragma clang loop vectorize(disable) unroll(disable)
      for (std::size_t done = 0; done < size; done += sizeof(Word))
        __builtin_memcpy_inline(next_ + done, bytes + done, sizeof(Word));
    }
    next_ += size;
  }

  std::uint8_t* next_;
  unsigned used_;     // bits of *next_, 0 to 7
  Word partial_ = 0;  // those bits, at the top
};

// A new bitstring of at most kMaxBitSize bits, which `fill(BitWriter&)` writes without allocating.
Term write_bits(Heap& heap, std::size_t size_bits, auto fill) {
  // A bitstring on the heap has no padding of its own, so it borrows the next word.
  if (size_bits <= kMaxInlineBits) {
    const std::size_t words = inline_bits_words(size_bits) + 1;
    heap.allocate(words);
    heap.shrink_last(words);
  }
  const UnfilledBits bits = allocate_bits(heap, size_bits);
  BitWriter writer(bit_address_of(bits.data));
  fill(writer);
  return bits.term;
}

}  // namespace clause
