// What earlier runs of one program learnt: its profiles, the code that was optimised for them, and what was
// hot and not yet optimised when it ended.
//
// This is an entry of its own, since guesses that suit one program would keep failing in another. A record
// holds for as long as its module and those that it inlined are unchanged, so an edit costs only what depends
// on it.
//
// Threads: any.
#pragma once

#include <boost/unordered/unordered_flat_set.hpp>

#include "jit/engine/loader.h"

namespace clause::engine {

class History {
 public:
  explicit History(Loader& loader) : loader_(loader) {}

  // Before anything runs. `program` is all that tells it from others. Until then, nothing is found or kept.
  void open(std::string_view program);
  bool is_open() const { return is_open_; }

  std::optional<std::string_view> find_code(const ir::Entrance& entrance) const;
  void add_code(const ir::Entrance& entrance, std::string_view record);

  // Adds what earlier runs saw of it to its layout, once.
  void recall_profile(ir::Procedure& procedure);

  // Their `uses` are as they were.
  std::vector<ir::Entrance*> find_unfinished();

  // Does nothing unless code was added or the unfinished ones have changed.
  void save(std::span<ir::Entrance* const> unfinished);

 private:
  std::optional<std::string_view> find(const StoredModule& module, cache::RecordId id) const;
  void add_profiles(cache::Records& records);
  bool is_outdated(std::string_view bytes) const;

  Loader& loader_;
  // A host may have run code before, so the optimiser may be at work. It reads the archive only once this is
  // set.
  std::atomic<bool> is_open_ = false;
  cache::Archive archive_;

  Mutex mutex_;
  cache::Records added_ CLAUSE_GUARDED_BY(mutex_);
  bool has_changed_ CLAUSE_GUARDED_BY(mutex_) = false;
  boost::unordered_flat_set<const ir::Procedure*> recalled_ CLAUSE_GUARDED_BY(mutex_);
};

}  // namespace clause::engine
