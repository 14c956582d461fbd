// Making, slicing, reading and comparing bitstrings. bits_layout.h says how they lie in memory, and
// bit_syntax.h builds and reads them segment by segment.
//
// The bits that follow a bitstring in its last byte may hold anything.
#pragma once

#include <algorithm>
#include <cstring>
#include <new>
#include <string>
#include <string_view>

#include "rt/heap/heap.h"
#include "rt/term/bits_layout.h"

namespace clause {

// Asking for a longer bitstring (16 GiB) is a system_limit.
inline constexpr std::size_t kMaxBitSize = std::size_t{1} << 37;
inline constexpr std::size_t kMaxByteSize = kMaxBitSize / 8;

constexpr std::size_t bytes_for_bits(std::size_t size_bits) { return (size_bits + 7) / 8; }

inline std::size_t bit_size(Term bits) { return bits_object(bits).size_bits(); }
// Rounds up.
inline std::size_t byte_size(Term bits) { return bytes_for_bits(bit_size(bits)); }
inline Word bit_address(Term bits) { return bits_object(bits).bit_address(); }
// Of any term.
inline bool is_binary(Term term) { return term.is_bits() && bit_size(term) % 8 == 0; }

// The byte that holds the bit at `address`.
inline std::uint8_t* byte_at(Word address) { return reinterpret_cast<std::uint8_t*>(address / 8); }

// In the machine's byte order, at any alignment.
inline Word load_word(const void* bytes) {
  Word word = 0;
  std::memcpy(&word, bytes, sizeof word);
  return word;
}

// The `count` bits at `address` as an unsigned big-endian number. `count` is 1 to 64.
inline Word load_bits(Word address, unsigned count) {
  const std::uint8_t* const bytes = byte_at(address);
  const unsigned skipped = address % 8;
  Word word = std::byteswap(load_word(bytes)) << skipped;
  if (skipped + count > 64) word |= bytes[sizeof word] >> (8 - skipped);
  return word >> (64 - count);
}

// Copies between bit addresses. The bits before `to` are kept; the rest of the last byte is zeroed.
void copy_bits(Word to, Word from, std::size_t size_bits);

// A bitstring whose data lies elsewhere: see bits_layout.h for what `owner` must be.
inline Term make_bits_at(Heap& heap, Word address, std::size_t size_bits, Term owner) {
  return Term::boxed(new (heap.allocate(kBitsWords)) BitsObject{
      Header(Kind::kBits, kBitsWords - 1), Term::small(static_cast<std::int64_t>(size_bits)),
      Term::small(static_cast<std::int64_t>(address)), owner});
}

// Shares the data of `bits`. The range is within it.
inline Term slice_bits(Heap& heap, Term bits, std::size_t offset_bits, std::size_t size_bits) {
  return make_bits_at(heap, bit_address(bits) + offset_bits, size_bits, bits_object(bits).owner);
}

inline Term slice_binary(Heap& heap, Term bits, std::size_t offset_bytes, std::size_t size_bytes) {
  return slice_bits(heap, bits, offset_bytes * 8, size_bytes * 8);
}

// A bitstring whose maker has yet to write the data, which may be written in whole words.
struct UnfilledBits {
  Term term;
  std::uint8_t* data;
};

// The first `size_bits` of `buffer`. Takes over the caller's reference.
Term adopt_bits(Heap& heap, Buffer* buffer, std::size_t size_bits);

// `size_bits` is at most kMaxBitSize.
inline UnfilledBits allocate_bits(Heap& heap, std::size_t size_bits) {
  if (size_bits > kMaxInlineBits) {
    Buffer* const buffer = Buffer::create(bytes_for_bits(size_bits));
    return {adopt_bits(heap, buffer, size_bits), buffer->data()};
  }
  const std::size_t words = inline_bits_words(size_bits);
  Word* const object = heap.allocate(words);
  auto* const data = reinterpret_cast<std::uint8_t*>(object + kBitsWords);
  new (object) BitsObject{Header(Kind::kBits, words - 1), Term::small(static_cast<std::int64_t>(size_bits)),
                          Term::small(static_cast<std::int64_t>(bit_address_of(data))), Term::nil()};
  return {Term::boxed(object), data};
}

inline UnfilledBits allocate_binary(Heap& heap, std::size_t size_bytes) {
  return allocate_bits(heap, size_bytes * 8);
}

Term make_binary(Heap& heap, std::string_view bytes);
Term make_binary(Heap& heap, std::span<const std::uint8_t> bytes);
// A copy of the bits at `address`, which shares nothing.
Term make_bits(Heap& heap, Word address, std::size_t size_bits);

// The whole bytes of a bitstring, valid while this lives and until the next collection. They are
// copied only if they do not start on a byte. kBitsPaddingBytes after them can be read.
class BinaryBytes {
 public:
  explicit BinaryBytes(Term bits) : data_(byte_at(bit_address(bits))), size_(bit_size(bits) / 8) {
    if (bit_address(bits) % 8 != 0) [[unlikely]]
      align(bit_address(bits));
  }
  BinaryBytes(const BinaryBytes&) = delete;
  BinaryBytes& operator=(const BinaryBytes&) = delete;

  const std::uint8_t* data() const { return data_; }
  std::size_t size() const { return size_; }
  std::span<const std::uint8_t> span() const { return {data_, size_}; }
  std::string_view view() const { return {reinterpret_cast<const char*>(data_), size_}; }

 private:
  void align(Word address);

  const std::uint8_t* data_;
  std::size_t size_;
  std::string aligned_;
};

// The bit_size() % 8 bits after the whole bytes, as a number.
inline unsigned trailing_bits(Term bits) {
  const unsigned count = bit_size(bits) % 8;
  return count == 0 ? 0 : static_cast<unsigned>(load_bits(bit_address(bits) + bit_size(bits) - count, count));
}

// Negative, zero or positive, for `size_bits` at each of two addresses.
int compare_bit_ranges(Word left, Word right, std::size_t size_bits);

// Up to this size, the first word and the last one cover a range. Reading both, even where they are the
// same, spares a branch on the size that keys of mixed lengths would mispredict.
inline constexpr std::size_t kMaxShortBits = 128;

// Of a range of 1 to kMaxShortBits.
inline std::pair<Word, Word> load_ends(Word address, std::size_t size_bits) {
  const auto count = static_cast<unsigned>(std::min<std::size_t>(size_bits, 64));
  return {load_bits(address, count), load_bits(address + size_bits - count, count)};
}

inline bool equal_bit_ranges(Word left, Word right, std::size_t size_bits) {
  if (size_bits - 1 >= kMaxShortBits || (left | right | size_bits) % 8 != 0) [[unlikely]]
    return compare_bit_ranges(left, right, size_bits) == 0;
  static_assert(std::endian::native == std::endian::little);
  const std::size_t count = std::min<std::size_t>(size_bits, 64);
  const auto difference_at = [&](std::size_t offset) {
    return load_word(byte_at(left + offset)) ^ load_word(byte_at(right + offset));
  };
  return (difference_at(0) | difference_at(size_bits - count)) << (64 - count) == 0;
}

// Negative, zero or positive, in term order.
int compare_bits(Term left, Term right);

inline bool equal_bits(Term left, Term right) {
  return bit_size(left) == bit_size(right) &&
         equal_bit_ranges(bit_address(left), bit_address(right), bit_size(left));
}

}  // namespace clause
