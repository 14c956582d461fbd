#include "rt/term/bits.h"

#include <algorithm>

namespace clause {

void copy_bits(Word to, Word from, std::size_t size_bits) {
  if (size_bits == 0) return;
  std::uint8_t* target = byte_at(to);
  if (const unsigned used = to % 8; used != 0) {
    const auto count = static_cast<unsigned>(std::min<std::size_t>(8 - used, size_bits));
    const unsigned kept = *target & 0xFF00U >> used;
    *target++ = static_cast<std::uint8_t>(kept | load_bits(from, count) << (8 - used - count));
    from += count;
    size_bits -= count;
  }
  if (from % 8 == 0) {
    const std::size_t bytes = size_bits / 8;
    std::memcpy(target, byte_at(from), bytes);
    target += bytes;
    from += bytes * 8;
    size_bits %= 8;
  }
  for (; size_bits >= 64; size_bits -= 64, from += 64, target += sizeof(Word)) {
    const Word word = std::byteswap(load_bits(from, 64));
    std::memcpy(target, &word, sizeof word);
  }
  if (size_bits == 0) return;
  const Word rest = load_bits(from, static_cast<unsigned>(size_bits)) << (64 - size_bits);
  for (std::size_t done = 0; done < size_bits; done += 8)
    *target++ = static_cast<std::uint8_t>(rest >> (56 - done));
}

Term adopt_bits(Heap& heap, Buffer* buffer, std::size_t size_bits) {
  const Term owner = Term::boxed(heap.adopt(buffer));
  return make_bits_at(heap, bit_address_of(buffer->data()), size_bits, owner);
}

Term make_binary(Heap& heap, std::string_view bytes) {
  return make_binary(heap, {reinterpret_cast<const std::uint8_t*>(bytes.data()), bytes.size()});
}

Term make_binary(Heap& heap, std::span<const std::uint8_t> bytes) {
  const UnfilledBits binary = allocate_binary(heap, bytes.size());
  if (!bytes.empty()) std::memcpy(binary.data, bytes.data(), bytes.size());
  return binary.term;
}

Term make_bits(Heap& heap, Word address, std::size_t size_bits) {
  const UnfilledBits bits = allocate_bits(heap, size_bits);
  copy_bits(bit_address_of(bits.data), address, size_bits);
  return bits.term;
}

void BinaryBytes::align(Word address) {
  aligned_.resize(size_ + kBitsPaddingBytes);
  copy_bits(bit_address_of(aligned_.data()), address, size_ * 8);
  data_ = reinterpret_cast<const std::uint8_t*>(aligned_.data());
}

int compare_bit_ranges(Word left, Word right, std::size_t size_bits) {
  // Below this, a few loads are quicker than the call.
  constexpr std::size_t kMinMemcmpBits = 256;
  if (size_bits >= kMinMemcmpBits && (left | right) % 8 == 0) {
    const std::size_t bytes = size_bits / 8;
    if (const int order = std::memcmp(byte_at(left), byte_at(right), bytes); order != 0) return order;
    left += bytes * 8;
    right += bytes * 8;
    size_bits %= 8;
  }
  for (std::size_t done = 0; done < size_bits; done += 64) {
    const auto count = static_cast<unsigned>(std::min<std::size_t>(64, size_bits - done));
    const Word left_word = load_bits(left + done, count);
    const Word right_word = load_bits(right + done, count);
    if (left_word != right_word) return left_word < right_word ? -1 : 1;
  }
  return 0;
}

int compare_bits(Term left, Term right) {
  const std::size_t common = std::min(bit_size(left), bit_size(right));
  if (const int order = compare_bit_ranges(bit_address(left), bit_address(right), common); order != 0)
    return order;
  return static_cast<int>(bit_size(left) > common) - static_cast<int>(bit_size(right) > common);
}

}  // namespace clause
