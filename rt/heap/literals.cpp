#include "rt/heap/literals.h"

#include <atomic>
#include <new>

#include "rt/base/check.h"
#include "rt/base/virtual_memory.h"
#include "rt/term/bits.h"
#include "rt/term/deep_copy.h"

namespace clause {

const Word detail::literal_area_start = reinterpret_cast<Word>(map_pages(kLiteralAreaBytes));

namespace {

constexpr std::size_t kUsableWords = (kLastingLiteralBytes - kBitsPaddingBytes) / sizeof(Word);

// Threads claim words without a lock. Whoever shares a literal publishes its contents.
std::atomic<std::size_t> used_words = 0;

struct LiteralArea {
  static Word* allocate(std::size_t words) {
    const std::size_t start = used_words.fetch_add(words, std::memory_order_relaxed);
    if (start + words > kUsableWords) runtime_failure("the literals of code have filled their 256 MB");
    return reinterpret_cast<Word*>(detail::literal_area_start) + start;
  }

  static Term copy_long_bits(const BitsObject& bits) {
    Word address = bits.bit_address();
    // Without an owner, the data is in the area already.
    if (!bits.owner.is_nil()) {
      address = bit_address_of(allocate((bits.size_bits() + 63) / 64));
      copy_bits(address, bits.bit_address(), bits.size_bits());
    }
    return Term::boxed(new (allocate(kBitsWords))
                           BitsObject{Header(Kind::kBits, kBitsWords - 1), bits.size,
                                      Term::small(static_cast<std::int64_t>(address)), Term::nil()});
  }

  static Term share_buffer(Term owner) {
    Buffer* const buffer = owned_buffer(owner);
    buffer->retain();
    return Term::boxed(new (allocate(kBufferHandleWords)) BufferHandle{owner.header(), buffer, 0});
  }
};

}  // namespace

Word* allocate_literal_words(std::size_t words) { return LiteralArea::allocate(words); }

Term make_literal(Term term) {
  LiteralArea area;
  return deep_copy(term, area);
}

std::size_t literal_area_used_bytes() { return used_words * sizeof(Word); }

}  // namespace clause
