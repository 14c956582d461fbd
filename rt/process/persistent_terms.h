// The table of persistent_term.
//
// A reader takes no lock, counts nothing and copies nothing. So what is replaced or erased is only retired:
// processes may still point to it, and a reader may still be in an outgrown index. Once there is enough of
// that, a sweep visits every process, and what none of them holds is freed.
//
// Threads: any. Readers are running processes.
#pragma once

#include <boost/unordered/unordered_flat_map.hpp>
#include <memory>
#include <vector>

#include "rt/base/locks.h"
#include "rt/heap/persistent_block.h"

namespace clause {

class PersistentTerms {
  struct Slot {
    std::atomic<Term> entry = Term::none();  // {Key, Value}; [] once that is erased
    Word hash = 0;                           // written once, before the entry
  };
  using Index = std::vector<Slot>;
  using Blocks = std::vector<std::unique_ptr<PersistentBlock>>;

 public:
  // When it is destroyed, it frees what was retired before it began, but for what it was told to keep.
  class Sweep {
   public:
    Sweep(PersistentTerms& table, Blocks blocks, std::vector<std::unique_ptr<Index>> indexes);
    Sweep(const Sweep&) = delete;
    Sweep& operator=(const Sweep&) = delete;
    ~Sweep();

    // `pointer` is any literal.
    void keep(Term pointer);

   private:
    PersistentTerms& table_;
    Blocks blocks_;  // by address
    std::vector<std::atomic<bool>> is_kept_;
    std::vector<std::unique_ptr<Index>> indexes_;
  };

  PersistentTerms();

  // None if there is no such key.
  Term get(Term key) const;
  // `entry` is {Key, Value}. False if the key has another value and `replaces` is not set.
  bool put(Term entry, bool replaces = true);
  bool erase(Term key);
  // Null unless one is due. The caller must show it all that every process holds, or keep it until that has
  // ended.
  std::shared_ptr<Sweep> begin_sweep();

  std::vector<Term> entries() const;
  // Of the table, with what is retired.
  std::size_t size_bytes() const;

 private:
  // With the entry that the slot had, which is none if it was free.
  static std::pair<Slot*, Term> find(Index& index, Term key, Word hash);
  void retire(Term entry) CLAUSE_REQUIRES(mutex_);
  void renew_index() CLAUSE_REQUIRES(mutex_);

  alignas(64) std::atomic<Index*> index_ = nullptr;
  alignas(64) mutable Mutex mutex_;
  std::vector<std::unique_ptr<Index>> indexes_ CLAUSE_GUARDED_BY(mutex_);  // the last is in use
  std::size_t used_slots_ CLAUSE_GUARDED_BY(mutex_) = 0;
  boost::unordered_flat_map<Term, std::unique_ptr<PersistentBlock>> live_
      CLAUSE_GUARDED_BY(mutex_);  // by entry
  Blocks retired_ CLAUSE_GUARDED_BY(mutex_);
  std::size_t retired_bytes_ CLAUSE_GUARDED_BY(mutex_) = 0;  // since the last sweep began
  std::size_t kept_bytes_ CLAUSE_GUARDED_BY(mutex_) = 0;     // by the last sweep
};

}  // namespace clause
