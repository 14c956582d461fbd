// A list of objects that go into a table as one step, as far as anybody can see.
//
// They are copied first, with nothing locked. A short list is then linked in at once. A long one is linked
// in portions while the table is kBusy, by whoever wants the table, so it is finished even if its own
// process is killed.
#pragma once

#include <boost/container/small_vector.hpp>

#include "rt/ets/table.h"

namespace clause::ets {

class Batch {
 public:
  static constexpr std::size_t kPortionObjects = 2048;

  enum class Outcome : std::uint8_t { kPending, kInserted, kKeyTaken };

  // With `wants_new_keys`, nothing is inserted if the table has any of the keys.
  explicit Batch(bool wants_new_keys) : wants_new_keys_(wants_new_keys) {}

  // Gives the words copied.
  std::size_t add(const Table& table, Term tuple);
  ShardSet shards() const { return shards_; }
  Outcome outcome() const { return outcome_; }

  // With shards() locked. It finishes a batch of at most kPortionObjects.
  void apply_portion(const Table& table);

  // Makes the table busy with `batch`. False if it is not open.
  static bool begin(Table& table, std::shared_ptr<Batch> batch);
  // Does a portion of the table's batch, if it has one.
  static void help(Table& table);

 private:
  struct Addition {
    Key key;
    Object::Pointer object;
  };

  boost::container::small_vector<Addition, 8> additions_;
  std::size_t checked_ = 0;
  std::size_t inserted_ = 0;
  ShardSet shards_ = 0;
  bool wants_new_keys_;
  std::atomic<Outcome> outcome_ = Outcome::kPending;
};

}  // namespace clause::ets
