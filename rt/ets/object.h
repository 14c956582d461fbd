// What a table stores: each tuple in one block of its own, and under each key one or more of those.
//
//   [Object][the tuple][its parts...][the chain of buffer handles]
//
// Invariant: a block points only into itself, to literals and to Buffers. So one without Buffers is
//            fetched by copying its words and moving its pointers by one distance.
#pragma once

#include <cstring>
#include <memory>
#include <vector>

#include "rt/heap/heap.h"

namespace clause::ets {

class Object {
 public:
  struct Free {
    void operator()(Object* object) const;
  };
  using Pointer = std::unique_ptr<Object, Free>;

  static Pointer copy_of(Term tuple);

  // Valid only while the table is locked.
  Term tuple() const { return Term::tagged(words(), tag::kTuple); }
  Term field(std::size_t index) const { return Term::from_word(words()[1 + index]); }
  // Both the old value and the new one are immediates.
  void overwrite(std::size_t index, Term value) { reinterpret_cast<Term*>(this + 1)[1 + index] = value; }

  Term fetch(Heap& heap) const {
    if (has_parts_) return fetch_with_parts(heap);
    Word* const copy = heap.allocate(size_words_);
    std::memcpy(copy, words(), size_words_ * sizeof(Word));
    return Term::tagged(copy, tag::kTuple);
  }

  std::size_t memory_words() const { return size_words_ + kOverheadWords; }
  const BufferHandle* handles() const {
    return has_parts_ ? reinterpret_cast<const BufferHandle*>(words()[size_words_]) : nullptr;
  }

 private:
  // This, and the last word, which is also the padding that a bitstring needs.
  static constexpr std::size_t kOverheadWords = 2;

  Object(std::size_t size_words, bool has_parts) : size_words_(size_words), has_parts_(has_parts) {}
  const Word* words() const { return reinterpret_cast<const Word*>(this + 1); }
  Term fetch_with_parts(Heap& heap) const;

  std::size_t size_words_ : 63;
  bool has_parts_ : 1;
};

// The objects under one key, oldest first: a pointer to the only one, or a marked pointer to a vector.
// It is a plain word, which the indexes move freely. Whoever removes it from one calls destroy().
class Entry {
 public:
  Entry() = default;
  explicit Entry(Object* only) : only_(only) {}

  std::span<Object* const> objects() const { return is_bag() ? *bag() : std::span(&only_, 1); }
  Object& first() const { return is_bag() ? *bag()->front() : *only_; }
  // What the vector takes.
  std::size_t overhead_words() const { return is_bag() ? sizeof(Bag) / sizeof(Word) + bag()->capacity() : 0; }
  void prefetch() const { __builtin_prefetch(only_); }

  void append(Object::Pointer object);
  // Gives the object that was there.
  Object::Pointer exchange(std::size_t position, Object::Pointer object) {
    return Object::Pointer(std::exchange(is_bag() ? (*bag())[position] : only_, object.release()));
  }
  // Frees the objects at `positions`, which ascend and are not all of them.
  void remove(std::span<const std::size_t> positions);
  void destroy() const;

 private:
  using Bag = std::vector<Object*>;

  bool is_bag() const { return (reinterpret_cast<Word>(only_) & 1) != 0; }
  Bag* bag() const { return reinterpret_cast<Bag*>(reinterpret_cast<Word>(only_) - 1); }

  Object* only_;
};

// A key, with the word by which an index orders it first: its hash, or its abbreviation.
struct Key {
  Term term;
  Word code;
};

}  // namespace clause::ets
