// The process dictionary: a hash table with linear probing, kept in a tuple on the process's heap.
// That makes it one root, and a minor collection sees only the slots that were written.
#pragma once

#include "rt/heap/heap.h"

namespace clause {

class Dictionary {
 public:
  // These give the value that the key had, or none.
  Term get(Term key) const;
  Term put(Heap& heap, Term key, Term value);
  Term erase(Heap& heap, Term key);

  void clear() { *this = {}; }

  template <typename Visit>
  void for_each(Visit visit) const {
    for (const Entry& entry : entries()) {
      if (!entry.key.is_none()) visit(entry.key, entry.value);
    }
  }

  // [{Key, Value}]
  Term to_list(Heap& heap) const;

  Term& root() { return table_; }

 private:
  struct Entry {
    Term key;  // none if the entry is free
    Term value;
  };

  std::span<Entry> entries() const;
  Entry& entry_for(Term key) const;
  void grow(Heap& heap);

  Term table_ = Term::nil();
  std::size_t count_ = 0;
};

}  // namespace clause
