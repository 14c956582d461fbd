#include "rt/ets/shard.h"

#include <algorithm>

namespace clause::ets {

void Shard::insert(Key key, Object::Pointer object) {
  const std::size_t words = object->memory_words();
  const Entry alone(object.get());
  Entry* const entry =
      is_ordered() ? indexes_.ordered.find_or_add(key, alone) : indexes_.hashed.find_or_add(key, alone);
  if (entry == nullptr) {
    std::ignore = object.release();
  } else if (type_ == TableType::kSet || is_ordered()) {
    replace(*entry, 0, std::move(object));
    return;
  } else {
    const auto is_same = [&](const Object* other) { return exactly_equal(other->tuple(), object->tuple()); };
    if (type_ == TableType::kBag && std::ranges::any_of(entry->objects(), is_same)) return;
    object_words_ -= entry->overhead_words();
    entry->append(std::move(object));
    object_words_ += entry->overhead_words();
  }
  ++size_;
  object_words_ += words;
}

void Shard::replace(Entry& entry, std::size_t position, Object::Pointer object) {
  object_words_ += object->memory_words();
  object_words_ -= entry.exchange(position, std::move(object))->memory_words();
}

void Shard::erase(Key key, const Entry& entry) {
  const Entry erased = entry;
  is_ordered() ? indexes_.ordered.erase(key) : indexes_.hashed.erase(key);
  size_ -= erased.objects().size();
  object_words_ -= erased.overhead_words();
  for (const Object* object : erased.objects()) object_words_ -= object->memory_words();
  erased.destroy();
}

void Shard::erase_objects(Key key, Entry& entry, std::span<const std::size_t> positions) {
  if (positions.size() == entry.objects().size()) {
    erase(key, entry);
  } else if (!positions.empty()) {
    size_ -= positions.size();
    object_words_ -= entry.overhead_words();
    for (const std::size_t position : positions) object_words_ -= entry.objects()[position]->memory_words();
    entry.remove(positions);
    object_words_ += entry.overhead_words();
  }
}

Indexes Shard::take_all() {
  size_ = object_words_ = 0;
  return std::move(indexes_);
}

std::size_t Shard::memory_bytes() const {
  return sizeof(Shard) + object_words_ * sizeof(Word) + indexes_.hashed.memory_bytes() +
         indexes_.ordered.memory_bytes();
}

}  // namespace clause::ets
