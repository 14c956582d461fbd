// The tables of one runtime: their names, owners, heirs and fixations.
//
// Threads: any. Each worker remembers the tables that it has found, so that a name costs no lock. The
//          mutex comes before a shard's lock and before a process slot's.
#pragma once

#include <boost/unordered/unordered_flat_map.hpp>
#include <boost/unordered/unordered_flat_set.hpp>

#include "rt/ets/table.h"
#include "rt/executor/worker.h"
#include "rt/term/resource.h"

namespace clause::ets {

// No heir if `pid` is none. It gets no message if `data` is none.
struct Heir {
  Term pid = Term::none();
  Term data = Term::none();
};

class Registry {
 public:
  Registry(Runtime& runtime, std::size_t workers) : runtime_(runtime), marks_(workers), known_(workers) {}

  ReaderMark& mark_of(const Worker& worker) { return marks_[worker.index]; }

  // By name or identifier; null if there is none. An identifier may give a deleted table. The table lasts
  // until the worker's next call, or the end of the builtin.
  Table* find(const Worker& worker, Term id) {
    Table* const table = resource_of<Table>(id);
    return table != nullptr ? table : find_known(worker, id);
  }

  // Gives the identifier, or none if the name is taken.
  Term create(Process& owner, Term name, const TableOptions& options, Heir heir);
  // These say whether they could. None can once the table is deleted.
  bool remove(Table& table);
  bool rename(Table& table, Term name);
  bool give_away(Process& owner, Table& table, Term receiver, Term gift);

  void set_heir(Table& table, Heir heir);
  void fix(Process& process, Table& table);
  void unfix(Term pid, Table& table);

  // For reading what a table keeps under the mutex.
  Mutex& mutex() { return mutex_; }
  // In the order of their identifiers.
  std::vector<TablePointer> all();

  void release_tables_of(Term pid, Worker& worker);
  void clear();

  // Frees what take_all() gave: a little at once, and the rest between the slices of processes.
  void dispose(std::vector<Indexes> contents);

 private:
  using Ties = boost::unordered_flat_map<Term, boost::unordered_flat_set<Table*>>;
  struct alignas(64) KnownTables {
    boost::unordered_flat_map<Term, TablePointer> by_id;  // a name, or a number as a small integer
  };

  Table* find_known(const Worker& worker, Term id);
  bool note_tie(Term pid);
  bool transfer(Table& table, Term receiver) CLAUSE_REQUIRES(mutex_);
  void announce_transfer(Worker& worker, Table& table, Term from, Term data) CLAUSE_REQUIRES(mutex_);
  void drop_fixation(Term pid, Table& table) CLAUSE_REQUIRES(mutex_);
  void unlist(Table& table, std::vector<Indexes>& contents) CLAUSE_REQUIRES(mutex_);

  Runtime& runtime_;
  std::vector<ReaderMark> marks_;
  std::vector<KnownTables> known_;

  alignas(64) Mutex mutex_;
  boost::unordered_flat_map<Word, TablePointer> by_number_ CLAUSE_GUARDED_BY(mutex_);
  boost::unordered_flat_map<Term, Table*> by_name_ CLAUSE_GUARDED_BY(mutex_);
  Ties owned_ CLAUSE_GUARDED_BY(mutex_);
  Ties fixed_ CLAUSE_GUARDED_BY(mutex_);
};

}  // namespace clause::ets
