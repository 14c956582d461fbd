// The one deep copy, for every place that a term can be copied to. A Destination has:
//
//   Word* allocate(std::size_t words);
//   Term copy_long_bits(const BitsObject& bits);   for more than kMaxInlineBits
//   Term share_buffer(Term owner);                 a handle of its own to the same Buffer
#pragma once

#include <new>

#include "rt/heap/literals.h"
#include "rt/term/bits_layout.h"
#include "rt/term/walk.h"

namespace clause {

inline bool needs_copy(Term term) { return term.is_pointer() && !is_lasting_literal(term); }

template <typename Destination>
[[gnu::always_inline]] inline Term copy_resource(const ResourceObject& resource, Destination& to) {
  const Term owner = to.share_buffer(resource.owner);
  return Term::boxed(new (to.allocate(kResourceWords))
                         ResourceObject{resource.header, resource.number, owner});
}

// Points `slot` at a copy of its object, and gives the slots in the copy that may point to the source.
template <typename Destination>
[[gnu::always_inline]] inline std::span<Term> copy_outside(Term& slot, Destination& to) {
  const Term source = slot;
  if (!needs_copy(source)) return {};
  if (source.is_cons()) {
    auto* const cell = reinterpret_cast<Term*>(to.allocate(2));
    const Term head = cell[0] = source.head();
    cell[1] = source.tail();
    slot = Term::tagged(cell, tag::kCons);
    return head.is_pointer() ? std::span(cell, 2) : std::span(cell + 1, 1);
  }
  const Header header = source.header();
  if (!header.holds_terms()) {
    if (header.kind() == Kind::kBits) {
      const BitsObject& bits = bits_object(source);
      slot = bits.size_bits() > kMaxInlineBits
                 ? to.copy_long_bits(bits)
                 : copy_inline_bits(bits, to.allocate(inline_bits_words(bits.size_bits())));
      return {};
    }
    if (header.word() == kResourceHeader.word()) [[unlikely]] {
      slot = copy_resource(resource_object(source), to);
      return {};
    }
  }
  Word* const object = to.allocate(1 + header.size_words());
  *object = header.word();
  slot = Term::tagged(object, source.word() & tag::kMask);
  // Most objects are a few words, too few for memcpy, and most of their slots need no second look.
  auto* const fields = reinterpret_cast<Term*>(object + 1);
  const auto* const source_fields = reinterpret_cast<const Term*>(source.object() + 1);
  std::size_t pointers_end = 0;
  for (std::size_t i = 0; i < header.size_words(); ++i) {
    fields[i] = source_fields[i];
    if (fields[i].is_pointer()) pointers_end = i + 1;
  }
  return {fields, header.holds_terms() ? pointers_end : 0};
}

template <typename Destination>
Term deep_copy(Term term, Destination& to) {
  walk_slots(std::span(&term, 1), [&](Term& slot) { return copy_outside(slot, to); });
  return term;
}

}  // namespace clause
