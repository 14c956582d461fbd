// The table of persistent_term.
//
// Keys and values are literals, so a reader takes no lock, counts nothing and copies nothing. A key keeps its
// slot even when it is erased, and a full index is replaced by a larger one but stays readable.
// Threads: any.
#pragma once

#include <deque>
#include <vector>

#include "rt/base/locks.h"
#include "rt/term/term.h"

namespace clause {

class PersistentTerms {
 public:
  PersistentTerms();

  // None if there is no such key.
  Term get(Term key) const;
  // Copies what it does not hold already. False if the key has another value and `replaces` is not set.
  bool put(Term key, Term value, bool replaces = true);
  bool erase(Term key);

  std::vector<std::pair<Term, Term>> entries() const;
  // Of the table and all that was ever stored in it.
  std::size_t size_bytes() const { return size_bytes_; }

 private:
  struct Slot {
    std::atomic<Term> key = Term::none();  // written last, and once
    std::atomic<Term> value = Term::none();
    Word hash = 0;
  };
  using Index = std::vector<Slot>;

  // With the key that the slot had, which is none if it was free.
  static std::pair<Slot*, Term> find(Index& index, Term key, Word hash);
  Term keep(Term term);
  void add_index(std::size_t capacity) CLAUSE_REQUIRES(mutex_);

  alignas(64) std::atomic<Index*> index_ = nullptr;
  alignas(64) Mutex mutex_;
  std::deque<Index> indexes_ CLAUSE_GUARDED_BY(mutex_);
  std::size_t key_count_ CLAUSE_GUARDED_BY(mutex_) = 0;
  std::atomic<std::size_t> size_bytes_ = 0;
};

}  // namespace clause
