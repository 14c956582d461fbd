// The one deep copy, for every place that a term can be copied to. A Destination has:
//
//   Word* allocate(std::size_t words);
//   Term copy_long_bits(const BitsObject& bits);   for more than kMaxInlineBits
//   Term share_buffer(Term owner);                 a handle of its own to the same Buffer
#pragma once

#include <algorithm>
#include <new>
#include <vector>

#include "rt/heap/literals.h"
#include "rt/term/bits_layout.h"
#include "rt/term/walk.h"

namespace clause {

inline bool needs_copy(Term term) { return term.is_pointer() && !is_lasting_literal(term); }

// NOLINTBEGIN(misc-no-recursion): `levels` bounds it.
template <typename Destination>
class Copier {
 public:
  explicit Copier(Destination& to) : to_(to) {}

  // Replaces each term by a copy.
  [[gnu::always_inline]] void copy_in_place(std::span<Term> slots) {
    for (Term& slot : slots) put(slot, slot, kRecursionLevels);
    while (!postponed_.empty()) {
      Term& slot = *postponed_.back();
      postponed_.pop_back();
      put_copy(&slot, slot, kRecursionLevels);
    }
  }

 private:
  [[gnu::always_inline]] void put(Term& slot, Term source, int levels) {
    if (needs_copy(source)) return put_copy(&slot, source, levels);
    slot = source;
  }

  // It loops over last parts, so a long list takes no depth.
  void put_copy(Term* slot, Term source, int levels) {
    if (levels == 0) [[unlikely]]
      return postpone(slot, source);
    do {
      if (source.is_cons()) {
        auto* const cell = reinterpret_cast<Term*>(to_.allocate(2));
        *slot = Term::tagged(cell, tag::kCons);
        const Term head = source.head();
        source = source.tail();
        put(cell[0], head, levels - 1);
        slot = cell + 1;
        continue;
      }
      if (!source.header().holds_terms() || source.fields().empty()) {
        *slot = copy_of_leaf(source);
        return;
      }
      const std::span<const Term> parts = source.fields();
      Term* const fields = allocate_like(source, *slot);
      for (std::size_t i = 0; i + 1 < parts.size(); ++i) put(fields[i], parts[i], levels - 1);
      slot = fields + parts.size() - 1;
      source = parts.back();
    } while (needs_copy(source));
    *slot = source;
  }

  [[gnu::noinline]] void postpone(Term* slot, Term source) {
    *slot = source;
    postponed_.push_back(slot);
  }

  // Points `slot` at an object with the header of `source`, and gives its fields.
  [[gnu::always_inline]] Term* allocate_like(Term source, Term& slot) {
    const Header header = source.header();
    Word* const object = to_.allocate(1 + header.size_words());
    *object = header.word();
    slot = Term::tagged(object, source.word() & tag::kMask);
    return reinterpret_cast<Term*>(object + 1);
  }

  [[gnu::always_inline]] Term copy_of_leaf(Term source) {
    if (source.header().kind() == Kind::kBits) {
      const BitsObject& bits = bits_object(source);
      return bits.size_bits() > kMaxInlineBits
                 ? to_.copy_long_bits(bits)
                 : copy_inline_bits(bits, to_.allocate(inline_bits_words(bits.size_bits())));
    }
    if (source.header().word() == kResourceHeader.word()) [[unlikely]] {
      const ResourceObject& resource = resource_object(source);
      const Term owner = to_.share_buffer(resource.owner);
      return Term::boxed(new (to_.allocate(kResourceWords))
                             ResourceObject{resource.header, resource.number, owner});
    }
    Term copy;
    const std::span<const Term> words = source.fields();
    Term* const fields = allocate_like(source, copy);
    // Floats, references and most bignums are too short for a call to memcpy.
    if (words.size() == 1) {
      fields[0] = words[0];
    } else {
      std::ranges::copy(words, fields);
    }
    return copy;
  }

  Destination& to_;
  std::vector<Term*> postponed_;  // slots of the copy that still point to the source
};
// NOLINTEND(misc-no-recursion)

template <typename Destination>
Term deep_copy(Term term, Destination& to) {
  Copier(to).copy_in_place({&term, 1});
  return term;
}

}  // namespace clause
