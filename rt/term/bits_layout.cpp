#include "rt/term/bits_layout.h"

#include <cstdlib>
#include <cstring>
#include <new>

#include "rt/base/check.h"
#include "rt/base/memory_tally.h"

namespace clause {

Buffer* Buffer::create(std::size_t capacity_bytes) {
  void* const memory = std::malloc(sizeof(Buffer) + capacity_bytes + kBitsPaddingBytes);
  if (memory == nullptr) runtime_failure("out of memory");
  count_allocated(MemoryUse::kBinaries, capacity_bytes);
  return new (memory) Buffer(capacity_bytes);
}

Buffer* Buffer::create_for_resource(std::size_t size_bytes, std::size_t weight_bytes) {
  Buffer* const buffer = create(size_bytes);
  buffer->capacity_bytes_ = size_bytes + weight_bytes;
  buffer->holds_resource_ = true;
  count_allocated(MemoryUse::kBinaries, weight_bytes);
  return buffer;
}

void Buffer::release() {
  if (references_.fetch_sub(1, std::memory_order_acq_rel) != 1) return;
  if (holds_resource_) resource()->~Resource();
  count_freed(MemoryUse::kBinaries, capacity_bytes_);
  std::free(this);
}

Term copy_inline_bits(const BitsObject& from, Word* to) {
  const std::size_t words = inline_bits_words(from.size_bits());
  const auto* source = reinterpret_cast<const std::uint8_t*>(from.bit_address() / 8);
  const unsigned shift = from.bit_address() % 8;
  for (std::size_t i = kBitsWords; i < words; ++i, source += sizeof(Word)) {
    Word data = 0;
    std::memcpy(&data, source, sizeof data);
    if (shift != 0) data = std::byteswap(std::byteswap(data) << shift | source[sizeof(Word)] >> (8 - shift));
    to[i] = data;
  }
  const auto address = static_cast<std::int64_t>(bit_address_of(to + kBitsWords));
  return Term::boxed(
      new (to) BitsObject{Header(Kind::kBits, words - 1), from.size, Term::small(address), Term::nil()});
}

}  // namespace clause
