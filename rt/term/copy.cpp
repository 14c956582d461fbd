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
  if (!needs_copy(term)) return term;
  HeapDestination destination(to);
  return deep_copy(term, destination);
}

namespace {

// NOLINTBEGIN(misc-no-recursion): `levels` bounds it.
template <bool kCountsLiterals>
class Measurer {
 public:
  std::size_t run(Term term) {
    std::size_t words = words_of(term, kRecursionLevels);
    while (!postponed_.empty()) {
      const Term part = postponed_.back();
      postponed_.pop_back();
      words += words_of(part, kRecursionLevels);
    }
    return words;
  }

 private:
  static bool is_counted(Term term) { return kCountsLiterals ? term.is_pointer() : needs_copy(term); }

  [[gnu::always_inline]] std::size_t words_of(Term term, int levels) {
    return is_counted(term) ? words_of_object(term, levels) : 0;
  }

  static std::size_t words_of_leaf(Term term) {
    if (term.is_bits())
      return bit_size(term) > kMaxInlineBits ? kBitsWords + kBufferHandleWords
                                             : inline_bits_words(bit_size(term));
    return 1 + term.fields().size() +
           (term.header().word() == kResourceHeader.word() ? kBufferHandleWords : 0);
  }

  std::size_t words_of_object(Term term, int levels) {
    if (levels == 0) [[unlikely]] {
      postponed_.push_back(term);
      return 0;
    }
    std::size_t words = 0;
    for (; term.is_cons() && is_counted(term); term = term.tail())
      words += 2 + words_of(term.head(), levels - 1);
    if (!is_counted(term)) return words;
    if (!term.header().holds_terms()) return words + words_of_leaf(term);
    for (const Term part : term.fields()) words += words_of(part, levels - 1);
    return words + 1 + term.fields().size();
  }

  std::vector<Term> postponed_;
};
// NOLINTEND(misc-no-recursion)

}  // namespace

std::size_t flat_size_words(Term term) { return Measurer<true>().run(term); }
std::size_t copy_size_words(Term term) { return Measurer<false>().run(term); }

}  // namespace clause
