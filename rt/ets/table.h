// An ETS table. A hash table that several processes may write is cut into shards, each with its own lock.
//
// Lifetime: a table is a resource, and its identifier holds it, so getting from one to the other takes no
//           lock and no count. Deleting a table empties it; the shell lasts as long as an identifier does.
// Threads:  any. Shards are locked in ascending order, after the Registry's mutex if that is held.
// Callers:  test is_open() after locking a shard.
#pragma once

#include <boost/intrusive_ptr.hpp>

#include "rt/ets/key_pattern.h"
#include "rt/ets/shard.h"
#include "rt/process/message.h"

namespace clause::ets {

class Batch;

enum class Protection : std::uint8_t { kPublic, kProtected, kPrivate };

struct TableOptions {
  TableType type = TableType::kSet;
  Protection protection = Protection::kProtected;
  std::size_t key_index = 0;  // counts from 0
  bool is_named = false;
  Term write_concurrency = boolean(false);
  // These are only reported.
  bool has_read_concurrency = false;
  bool has_decentralized_counters = false;
  bool is_compressed = false;
};

// One bit for each shard.
using ShardSet = std::uint64_t;

class Table final : public Resource {
 public:
  enum class Status : std::uint8_t {
    kOpen,
    kBusy,  // `batch` is half done, and whoever wants the table helps to finish it
    kDeleted,
  };

  Table(const TableOptions& chosen, Word reference_number, std::span<const ReaderMark> marks);
  Table(const Table&) = delete;
  Table& operator=(const Table&) = delete;
  ~Table() override;

  Term make_identifier(Heap& heap);

  bool is_open() const { return status.load(std::memory_order_acquire) == Status::kOpen; }
  bool is_deleted() const { return status.load(std::memory_order_relaxed) == Status::kDeleted; }
  bool is_ordered() const { return options.type == TableType::kOrderedSet; }
  bool is_bag() const { return options.type >= TableType::kBag; }
  // Such a process may read an open table without a lock. Others help only with a batch that it began.
  bool is_only_writer(Term pid) const {
    return owner.load(std::memory_order_acquire) == pid && !was_ever_public.load(std::memory_order_relaxed);
  }
  bool can_hold(Term term) const { return term.is_tuple() && term.as_tuple().size() > options.key_index; }

  Key key(Term term) const { return {term, is_ordered() ? abbreviate(term) : HashIndex::code_of(term)}; }
  Key key_of(const Object& object) const { return key(object.field(options.key_index)); }

  std::span<Shard> shards() const { return {shards_, shard_count_}; }
  std::size_t shard_number(Key key) const { return key.code >> 1 & (shard_count_ - 1); }
  Shard& shard_of(Key key) const { return shards_[shard_number(key)]; }
  ShardSet all_shards() const { return ~ShardSet{0} >> (64 - shard_count_); }

  const TableOptions options;
  const Word number;
  const std::span<const ReaderMark> reader_marks;

  // Changed with every shard locked.
  std::atomic<Status> status = Status::kOpen;
  std::shared_ptr<Batch> batch;

  // Changed under the Registry's mutex.
  std::atomic<Term> name = Term::none();
  std::atomic<Term> owner = Term::none();
  std::atomic<Protection> protection;
  std::atomic<bool> was_ever_public;  // a write that was allowed then may still be on its way
  std::atomic<bool> is_fixed = false;

  // Only used under the Registry's mutex.
  Term heir = Term::none();
  Message::Pointer heir_data;  // null if the heir is not to be told
  std::vector<std::pair<Term, std::size_t>> fixations;
  std::int64_t fixed_since_monotonic = 0;  // both in nanoseconds
  std::int64_t fixed_since_system = 0;

 private:
  friend void intrusive_ptr_add_ref(Table* table) { table->buffer().retain(); }
  friend void intrusive_ptr_release(Table* table) { table->buffer().release(); }
  Buffer& buffer() { return reinterpret_cast<Buffer*>(this)[-1]; }

  const std::size_t shard_count_;
  Shard* const shards_;
};

using TablePointer = boost::intrusive_ptr<Table>;

class ReadLock {
 public:
  ReadLock(Shard& shard, ReaderMark& mark, bool is_needed = true) : mark_(mark) {
    if (is_needed) shard.lock.lock_shared(mark);
  }
  ReadLock(const ReadLock&) = delete;
  ReadLock& operator=(const ReadLock&) = delete;
  ~ReadLock() { ShardLock::unlock_shared(mark_); }

 private:
  ReaderMark& mark_;
};

class WriteLock {
 public:
  WriteLock(const Table& table, ShardSet shards) : shards_(table.shards().data()), held_(shards) {
    for (; shards != 0; shards &= shards - 1) shards_[std::countr_zero(shards)].lock.lock(table.reader_marks);
  }
  explicit WriteLock(const Table& table) : WriteLock(table, table.all_shards()) {}
  WriteLock(const WriteLock&) = delete;
  WriteLock& operator=(const WriteLock&) = delete;
  ~WriteLock() {
    for (; held_ != 0; held_ &= held_ - 1) shards_[std::countr_zero(held_)].lock.unlock();
  }

 private:
  Shard* shards_;
  ShardSet held_;
};

}  // namespace clause::ets
