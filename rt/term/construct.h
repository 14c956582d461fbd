// Making and walking the plain terms: tuples, lists, floats and references.
#pragma once

#include <algorithm>
#include <concepts>
#include <optional>
#include <span>

#include "rt/heap/heap.h"
#include "rt/term/term.h"

namespace clause {

// An object whose maker has yet to fill in every field.
struct Unfilled {
  Term term;
  std::span<Term> fields;
};

inline Unfilled allocate_object(Heap& heap, Kind kind, std::size_t size, std::uint32_t aux = 0) {
  Word* const object = heap.allocate(1 + size);
  *object = Header(kind, size, aux).word();
  return {Term::tagged(object, kind == Kind::kTuple ? tag::kTuple : tag::kBoxed),
          {reinterpret_cast<Term*>(object + 1), size}};
}

inline Unfilled allocate_tuple(Heap& heap, std::size_t size) {
  return allocate_object(heap, Kind::kTuple, size);
}

inline Term tuple_from(Heap& heap, std::span<const Term> elements) {
  const Unfilled tuple = allocate_tuple(heap, elements.size());
  std::ranges::copy(elements, tuple.fields.begin());
  return tuple.term;
}

inline Term tuple_of(Heap& heap, std::same_as<Term> auto... elements) {
  return tuple_from(heap, std::initializer_list<Term>{elements...});
}

// A copy of an object that holds terms, with one field replaced.
inline Term with_field(Heap& heap, Term object, std::size_t index, Term value) {
  const std::size_t words = 1 + object.header().size_words();
  Word* const copy = heap.allocate(words);
  std::copy_n(object.object(), words, copy);
  copy[1 + index] = value.word();
  return Term::tagged(copy, object.word() & tag::kMask);
}

// Fills `object` with `fields`, and `value` before the one at `index`.
inline Term with_field_inserted(Unfilled object, std::span<const Term> fields, std::size_t index,
                                Term value) {
  Term* const gap = std::ranges::copy(fields.first(index), object.fields.data()).out;
  *gap = value;
  std::ranges::copy(fields.subspan(index), gap + 1);
  return object.term;
}

// Fills `object` with `fields`, but for the one at `index`.
inline Term with_field_removed(Unfilled object, std::span<const Term> fields, std::size_t index) {
  Term* const rest = std::ranges::copy(fields.first(index), object.fields.data()).out;
  std::ranges::copy(fields.subspan(index + 1), rest);
  return object.term;
}

inline Term cons(Heap& heap, Term head, Term tail) {
  Word* const cell = heap.allocate(2);
  cell[0] = head.word();
  cell[1] = tail.word();
  return Term::tagged(cell, tag::kCons);
}

// `value` is finite.
inline Term make_float(Heap& heap, double value) {
  Word* const object = heap.allocate(2);
  object[0] = Header(Kind::kFloat, 1).word();
  object[1] = std::bit_cast<Word>(value);
  return Term::tagged(object, tag::kFloat);
}

inline Term make_reference(Heap& heap, Word number) {
  Word* const object = heap.allocate(2);
  object[0] = Header(Kind::kReference, 1).word();
  object[1] = number;
  return Term::boxed(object);
}

// Builds a list from its first element on.
class ListBuilder {
 public:
  explicit ListBuilder(Heap& heap) : heap_(heap) {}
  ListBuilder(const ListBuilder&) = delete;
  ListBuilder& operator=(const ListBuilder&) = delete;

  void push(Term element) {
    *open_tail_ = cons(heap_, element, Term::nil());
    open_tail_ = reinterpret_cast<Term*>(open_tail_->object() + 1);
  }

  // Pushes what `next()` gives, until that is none or `max_count` are pushed. It must not allocate.
  [[gnu::always_inline]] void push_run(std::size_t max_count, auto next) {
    auto* cell = reinterpret_cast<Term*>(heap_.allocate(2 * max_count));
    const Term* const end = cell + 2 * max_count;
    Term* open_tail = open_tail_;
    for (Term element; cell != end && !(element = next()).is_none(); cell += 2) {
      cell[0] = element;
      *std::exchange(open_tail, cell + 1) = Term::tagged(cell, tag::kCons);
    }
    open_tail_ = open_tail;
    heap_.shrink_last(static_cast<std::size_t>(end - cell));
  }

  Term finish(Term tail = Term::nil()) {
    *open_tail_ = tail;
    return first_;
  }

 private:
  Heap& heap_;
  Term first_ = Term::nil();
  Term* open_tail_ = &first_;
};

// A list of `element(0)` to `element(size - 1)`, which may allocate.
[[gnu::always_inline]] inline Term make_list(Heap& heap, std::size_t size, auto element, Term tail) {
  if (size == 0) return tail;
  auto* const cells = reinterpret_cast<Term*>(heap.allocate(2 * size));
  for (std::size_t i = 0; i < size; ++i) {
    cells[2 * i] = element(i);
    cells[2 * i + 1] = Term::tagged(cells + 2 * i + 2, tag::kCons);
  }
  cells[2 * size - 1] = tail;
  return Term::tagged(cells, tag::kCons);
}

inline Term list_from(Heap& heap, std::span<const Term> elements, Term tail = Term::nil()) {
  return make_list(heap, elements.size(), [elements](std::size_t i) { return elements[i]; }, tail);
}

inline Term list_of(Heap& heap, std::same_as<Term> auto... elements) {
  return list_from(heap, std::initializer_list<Term>{elements...});
}

// Nothing, unless `list` is a proper list.
inline std::optional<std::size_t> list_length(Term list) {
  std::size_t length = 0;
  for (; list.is_cons(); list = list.tail()) ++length;
  return list.is_nil() ? std::optional(length) : std::nullopt;
}

inline bool is_tuple_of_size(Term term, std::size_t size) {
  return term.is_tuple() && term.as_tuple().size() == size;
}

}  // namespace clause
