// From port identities to open ports.
//
// Numbers come from one sequence for all of a host's runtimes, and are never used again. So a word that is
// forged, stale or another runtime's finds nothing.
// Threads: any.
#pragma once

#include <array>
#include <boost/unordered/unordered_flat_map.hpp>
#include <memory>
#include <vector>

#include "rt/base/locks.h"
#include "rt/term/term.h"

namespace clause {

class Port;

class PortTable {
 public:
  explicit PortTable(std::size_t limit) : limit_(limit) {}

  static Term issue();
  // False at the limit.
  bool add(std::shared_ptr<Port> port);
  void remove(Term id);
  // Of any term. Null unless it is an open port.
  std::shared_ptr<Port> find(Term id);

  // In order.
  std::vector<std::shared_ptr<Port>> all();
  std::size_t count() const { return count_; }
  std::size_t limit() const { return limit_; }

  // When no worker runs. No signal is sent.
  void shut_all();

 private:
  struct alignas(64) Shard {
    SpinLock lock;
    boost::unordered_flat_map<Term, std::shared_ptr<Port>> ports CLAUSE_GUARDED_BY(lock);
  };

  Shard& shard_of(Term id) { return shards_[id.identity() % shards_.size()]; }

  const std::size_t limit_;
  std::atomic<std::size_t> count_ = 0;
  std::array<Shard, 32> shards_;
};

}  // namespace clause
