#include "rt/term/copy.h"

#include "rt/term/bits.h"
#include "rt/term/deep_copy.h"

namespace clause {
namespace {

class HeapDestination {
 public:
  explicit HeapDestination(Heap& heap) : heap_(heap) {}

  Word* allocate(std::size_t words) { return heap_.allocate(words); }

  Term copy_long_bits(const BitsObject& bits) {
    return make_bits_at(heap_, bits.bit_address(), bits.size_bits(),
                        bits.owner.is_nil() ? Term::nil() : share_buffer(bits.owner));
  }

  // Slices of one buffer tend to come together, and then share a handle.
  Term share_buffer(Term owner) {
    Buffer* const buffer = owned_buffer(owner);
    if (last_handle_ == nullptr || last_handle_->buffer != buffer) {
      buffer->retain();
      last_handle_ = heap_.adopt(buffer);
    }
    return Term::boxed(last_handle_);
  }

 private:
  Heap& heap_;
  const BufferHandle* last_handle_ = nullptr;
};

}  // namespace

Term copy_term(Term term, Heap& to) {
  HeapDestination destination(to);
  return deep_copy(term, destination);
}

namespace {

template <bool kCountsLiterals>
std::size_t size_words(Term term) {
  std::size_t words = 0;
  walk_slots(std::span<const Term>(&term, 1), [&](Term part) -> std::span<const Term> {
    if (kCountsLiterals ? part.is_immediate() : !needs_copy(part)) return {};
    if (part.is_cons()) {
      words += 2;
      return cell_slots(part);
    }
    if (part.is_bits()) {
      words += bit_size(part) > kMaxInlineBits ? kBitsWords + kBufferHandleWords
                                               : inline_bits_words(bit_size(part));
      return {};
    }
    words += 1 + part.header().size_words();
    if (part.header().holds_terms()) return part.fields();
    if (part.header().word() == kResourceHeader.word()) words += kBufferHandleWords;
    return {};
  });
  return words;
}

}  // namespace

std::size_t flat_size_words(Term term) { return size_words<true>(term); }
std::size_t copy_size_words(Term term) { return size_words<false>(term); }

}  // namespace clause
