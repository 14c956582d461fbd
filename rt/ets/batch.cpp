#include "rt/ets/batch.h"

namespace clause::ets {

std::size_t Batch::add(const Table& table, Term tuple) {
  Object::Pointer object = Object::copy_of(tuple);
  const Key key = table.key_of(*object);
  shards_ |= ShardSet{1} << table.shard_number(key);
  return additions_.emplace_back(key, std::move(object)).object->memory_words();
}

void Batch::apply_portion(const Table& table) {
  const auto portion_from = [&](std::size_t start) {
    return std::span(additions_.data() + start, std::min(kPortionObjects, additions_.size() - start));
  };
  if (wants_new_keys_) {
    for (const Addition& addition : portion_from(checked_)) {
      if (table.shard_of(addition.key).find(addition.key) != nullptr) {
        outcome_ = Outcome::kKeyTaken;
        return;
      }
      ++checked_;
    }
    if (checked_ != additions_.size()) return;
  }
  for (Addition& addition : portion_from(inserted_)) {
    table.shard_of(addition.key).insert(addition.key, std::move(addition.object));
    ++inserted_;
  }
  if (inserted_ == additions_.size()) outcome_ = Outcome::kInserted;
}

bool Batch::begin(Table& table, std::shared_ptr<Batch> batch) {
  const WriteLock lock(table);
  if (!table.is_open()) return false;
  table.batch = std::move(batch);
  table.status = Table::Status::kBusy;
  return true;
}

void Batch::help(Table& table) {
  std::shared_ptr<Batch> finished;  // outlives the lock
  const WriteLock lock(table);
  if (table.batch == nullptr) return;
  table.batch->apply_portion(table);
  if (table.batch->outcome() == Outcome::kPending) return;
  finished = std::move(table.batch);
  table.status = Table::Status::kOpen;
}

}  // namespace clause::ets
