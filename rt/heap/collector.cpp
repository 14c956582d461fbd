// A copied object's first word says where it went: a header is replaced by the new term, and a cons
// cell's head by none, with the new term in its tail.
#include "rt/heap/collector.h"

#include <algorithm>

#include "rt/heap/literals.h"

namespace clause {
namespace {

// A nursery grows to the first size as long as the process allocates: that much stays in the L2
// cache. It grows on to the second while much survives, which gives that data time to die.
constexpr std::size_t kCachedNurseryWords = (std::size_t{1} << 16) - 1;
constexpr std::size_t kMaxNurseryWords = 4 * (kHugeBlockWords + 1) - 1;
constexpr std::size_t kSmallNurseryWords = 120;
constexpr std::size_t kMinOldBlockWords = 31;
constexpr Word kPoison = 0xDEAD'0000'0000'0000 | tag::kBoxed;

}  // namespace

Collector::Collector(Heap& heap, bool poisons, std::size_t nursery_share_words)
    : heap_(heap),
      ample_nursery_words_(std::clamp(nursery_share_words, kSmallNurseryWords, kCachedNurseryWords)),
      poisons_(poisons),
      nursery_(heap.nursery_),
      has_overflow_(!heap.overflow_.empty()),
      examined_words_(heap.young_words()) {
  const std::size_t allowed_words = 2 * heap.words_after_full_collection_ + nursery_.size_words();
  is_full_ = heap.wants_full_collection_ || heap.old_.used_words + heap.old_.buffer_words > allowed_words;
  if (is_full_) {
    condemned_ = std::exchange(heap.old_, {});
    examined_words_ += condemned_.used_words;
    return;
  }
  if (!heap.old_.blocks.empty()) {
    first_copy_ = scan_ = top_ = heap.old_.top;
    limit_ = heap.old_.blocks.back().end;
  }
  for (Term* slot : heap.written_slots_) {
    if (!is_young(reinterpret_cast<Word>(slot))) visit(*slot);
  }
}

inline bool Collector::is_young(Word address) const {
  if (nursery_.contains(address)) return true;
  return has_overflow_ && std::ranges::any_of(heap_.overflow_, [=](const MemoryBlock& block) {
           return block.contains(address);
         });
}

inline Word* Collector::allocate(std::size_t words) {
  if (words > static_cast<std::size_t>(limit_ - top_)) [[unlikely]]
    add_old_block(words);
  return std::exchange(top_, top_ + words);
}

void Collector::add_old_block(std::size_t words) {
  copied_words_ += static_cast<std::size_t>(top_ - first_copy_);
  if (scan_ != top_) unscanned_.push_back({scan_, top_});
  const std::size_t doubled =
      std::clamp(heap_.old_.used_words + copied_words_, kMinOldBlockWords, kHugeBlockWords);
  const MemoryBlock block = heap_.old_.blocks.emplace_back(allocate_block(std::max(words, doubled)));
  first_copy_ = scan_ = top_ = block.start;
  limit_ = block.end;
}

template <bool kFull>
[[gnu::always_inline]] inline Term Collector::forward(Term term) {
  if (!term.is_pointer() || (!kFull && !is_young(term.word()))) return term;
  if (kFull && is_literal(term)) {
    if (literal_observer_ != nullptr) [[unlikely]]
      (*literal_observer_)(term);
    return term;
  }
  Word* const from = term.object();
  if (term.is_cons()) {
    if (from[0] != Term::none().word()) {
      Word* const to = allocate(2);
      to[0] = std::exchange(from[0], Term::none().word());
      to[1] = std::exchange(from[1], Term::tagged(to, tag::kCons).word());
    }
    return Term::from_word(from[1]);
  }
  if (!Header::is_header(from[0])) return Term::from_word(from[0]);

  const Header header = Header::from_word(from[0]);
  Term moved;
  if (header.kind() == Kind::kBits && bits_object(term).size_bits() <= kMaxInlineBits) [[unlikely]] {
    const BitsObject& bits = bits_object(term);
    moved = copy_inline_bits(bits, allocate(inline_bits_words(bits.size_bits())));
  } else {
    const std::size_t words = 1 + header.size_words();
    Word* const to = allocate(words);
    // Most objects are a few words, for which a plain loop beats both memcpy and vectors.
#pragma clang loop vectorize(disable) unroll(disable)
    for (std::size_t i = 0; i < words; ++i) to[i] = from[i];
    moved = Term::tagged(to, term.word() & tag::kMask);
  }
  from[0] = moved.word();
  return moved;
}

void Collector::visit(std::span<Term> roots) {
  root_words_ += roots.size();
  for (Term& root : roots) root = is_full_ ? forward<true>(root) : forward<false>(root);
}

template <bool kFull>
void Collector::scan() {
  while (scan_ != top_ || !unscanned_.empty()) {
    MemoryBlock range{};
    if (unscanned_.empty()) {
      range = {std::exchange(scan_, top_), top_};
    } else {
      range = unscanned_.back();
      unscanned_.pop_back();
    }
    for (Word* at = range.start; at < range.end; ++at) {
      const Term term = Term::from_word(*at);
      if (term.is_pointer()) {
        *at = forward<kFull>(term).word();
      } else if (Header::is_header(*at) && !Header::from_word(*at).holds_terms()) {
        const Header header = Header::from_word(*at);
        if (header.kind() == Kind::kBits) {
          Term& owner = reinterpret_cast<BitsObject*>(at)->owner;
          if (owner.is_pointer()) visit(owner);
        } else if (header.word() == kResourceHeader.word()) [[unlikely]] {
          visit(reinterpret_cast<ResourceObject*>(at)->owner);
        }
        at += header.size_words();
      }
    }
  }
}

void Collector::sweep(std::span<BufferHandle* const> handles) {
  for (const BufferHandle* handle : handles) {
    if (Header::is_header(handle->header.word())) {
      handle->buffer->release();
      continue;
    }
    heap_.old_.handles.push_back(
        reinterpret_cast<BufferHandle*>(Term::from_word(handle->header.word()).object()));
    heap_.old_.buffer_words += handle->buffer->capacity_bytes() / sizeof(Word);
  }
}

void Collector::discard(MemoryBlock block) const {
  if (poisons_) std::fill(block.start, block.end, kPoison);
  free_block(block);
}

void Collector::renew_nursery(std::size_t survived_words) {
  const std::size_t size = nursery_.size_words();
  const bool was_filled = has_overflow_ || heap_.limit_ == nursery_.end;
  std::size_t wanted = size;
  if (was_filled && (size < ample_nursery_words_ || survived_words > size / 8)) {
    wanted = size < ample_nursery_words_ ? std::min(4 * size, ample_nursery_words_)
                                         : std::min(2 * size, kMaxNurseryWords);
  } else if (was_filled && survived_words < size / 128) {
    wanted = std::max(size / 2, ample_nursery_words_);
  }
  if (block_size_for(wanted) != size) {
    discard(nursery_);
    heap_.nursery_ = allocate_block(wanted);
  } else if (poisons_) {
    std::fill(nursery_.start, has_overflow_ ? nursery_.end : heap_.top_, kPoison);
  }
  for (const MemoryBlock& block : std::exchange(heap_.overflow_, {})) discard(block);
  heap_.top_ = heap_.nursery_.start;
  heap_.limit_ = heap_.nursery_.end - heap_.nursery_.size_words() / 32;
}

void Collector::finish() {
  is_full_ ? scan<true>() : scan<false>();
  copied_words_ += static_cast<std::size_t>(top_ - first_copy_);
  heap_.old_.top = top_;
  heap_.old_.used_words += copied_words_;

  sweep(heap_.young_handles_);
  sweep(condemned_.handles);
  for (const MemoryBlock& block : condemned_.blocks) discard(block);
  if (is_full_) heap_.words_after_full_collection_ = copied_words_ + heap_.old_.buffer_words + root_words_;
  // A full collection does not tell how much of the nursery survived.
  renew_nursery(is_full_ ? nursery_.size_words() / 16 : copied_words_);

  heap_.young_handles_.clear();
  heap_.young_buffer_words_ = 0;
  heap_.written_slots_.clear();
  heap_.wants_collection_ = heap_.wants_full_collection_ = false;
}

}  // namespace clause
