#include "rt/ets/object.h"

#include <algorithm>

#include "rt/term/block_destination.h"
#include "rt/term/copy.h"
#include "rt/term/deep_copy.h"

namespace clause::ets {

// The tuple itself is copied even if it is a literal, since counters are written in place.
Object::Pointer Object::copy_of(Term tuple) {
  const std::span<const Term> fields = tuple.as_tuple();
  const std::size_t tuple_words = 1 + fields.size();
  std::size_t part_words = 0;
  for (const Term field : fields) {
    if (needs_copy(field)) part_words += copy_size_words(field);
  }
  auto* const block =
      static_cast<Word*>(::operator new((tuple_words + part_words + kOverheadWords) * sizeof(Word)));
  Word* const start = block + 1;
  std::copy_n(tuple.object(), tuple_words, start);
  BlockDestination destination(start + tuple_words);
  if (part_words != 0) Copier(destination).copy_in_place({reinterpret_cast<Term*>(start + 1), fields.size()});
  *destination.top() = reinterpret_cast<Word>(destination.handles());
  return Pointer(new (block) Object(static_cast<std::size_t>(destination.top() - start), part_words != 0));
}

void Object::Free::operator()(Object* object) const {
  release_handles(object->handles());
  ::operator delete(object);
}

Term Object::fetch_with_parts(Heap& heap) const {
  if (handles() != nullptr) return copy_term(tuple(), heap);
  const std::size_t size = size_words_;
  const Word* const source = words();
  Word* const copy = heap.allocate(size);
  const auto start = reinterpret_cast<Word>(source);
  const Word distance = reinterpret_cast<Word>(copy) - start;
  for (std::size_t i = 0; i < size; ++i) {
    const Word word = source[i];
    const bool is_inner = Term::from_word(word).is_pointer() && word - start < size * sizeof(Word);
    copy[i] = is_inner ? word + distance : word;
    const Header header = Header::from_word(word);
    if (!Header::is_header(word) || header.holds_terms()) continue;
    std::copy_n(source + i + 1, header.size_words(), copy + i + 1);
    if (header.kind() == Kind::kBits) {
      auto& bits = *reinterpret_cast<BitsObject*>(copy + i);
      if (bits.size_bits() <= kMaxInlineBits)
        bits.address = Term::small(static_cast<std::int64_t>(bit_address_of(copy + i + kBitsWords)));
    }
    i += header.size_words();
  }
  return Term::tagged(copy, tag::kTuple);
}

void Entry::append(Object::Pointer object) {
  if (!is_bag()) {
    constexpr std::size_t kFirstCapacity = 4;
    auto* const objects = new Bag;
    objects->reserve(kFirstCapacity);
    objects->push_back(only_);
    only_ = reinterpret_cast<Object*>(reinterpret_cast<Word>(objects) + 1);
  }
  bag()->push_back(object.release());
}

void Entry::remove(std::span<const std::size_t> positions) {
  Bag& objects = *bag();
  for (const std::size_t position : positions) Object::Free()(std::exchange(objects[position], nullptr));
  std::erase(objects, nullptr);
  if (objects.size() < objects.capacity() / 4) objects.shrink_to_fit();
}

void Entry::destroy() const {
  std::ranges::for_each(objects(), Object::Free());
  if (is_bag()) delete bag();
}

}  // namespace clause::ets
