#include "rt/process/dictionary.h"

#include "rt/term/compare.h"
#include "rt/term/construct.h"
#include "rt/term/hash.h"

namespace clause {
namespace {

constexpr std::size_t kFirstCapacity = 8;

}  // namespace

std::span<Dictionary::Entry> Dictionary::entries() const {
  if (table_.is_nil()) return {};
  return {reinterpret_cast<Entry*>(table_.object() + 1), table_.as_tuple().size() / 2};
}

Dictionary::Entry& Dictionary::entry_for(Term key) const {
  const std::span<Entry> table = entries();
  for (std::size_t at = hash_term(key);; ++at) {
    Entry& entry = table[at & (table.size() - 1)];
    if (entry.key.is_none() || exactly_equal(entry.key, key)) return entry;
  }
}

Term Dictionary::get(Term key) const { return count_ == 0 ? Term::none() : entry_for(key).value; }

Term Dictionary::put(Heap& heap, Term key, Term value) {
  if (2 * count_ >= entries().size()) grow(heap);
  Entry& entry = entry_for(key);
  const Term previous = entry.value;
  if (previous.is_none()) {
    heap.store(&entry.key, key);
    ++count_;
  }
  heap.store(&entry.value, value);
  return previous;
}

Term Dictionary::erase(Heap& heap, Term key) {
  if (count_ == 0) return Term::none();
  const std::span<Entry> table = entries();
  const std::size_t mask = table.size() - 1;
  auto gap = static_cast<std::size_t>(&entry_for(key) - table.data());
  const Term previous = table[gap].value;
  if (previous.is_none()) return previous;

  // Close the gap with each later entry of the run that would no longer be found past it.
  for (std::size_t at = (gap + 1) & mask; !table[at].key.is_none(); at = (at + 1) & mask) {
    if (((at - hash_term(table[at].key)) & mask) < ((at - gap) & mask)) continue;
    heap.store(&table[gap].key, table[at].key);
    heap.store(&table[gap].value, table[at].value);
    gap = at;
  }
  table[gap] = {Term::none(), Term::none()};
  --count_;
  return previous;
}

Term Dictionary::to_list(Heap& heap) const {
  ListBuilder pairs(heap);
  for_each([&](Term key, Term value) { pairs.push(tuple_of(heap, key, value)); });
  return pairs.finish();
}

void Dictionary::grow(Heap& heap) {
  const Dictionary old = *this;
  const Unfilled table = allocate_tuple(heap, 2 * std::max(kFirstCapacity, 2 * entries().size()));
  std::ranges::fill(table.fields, Term::none());
  table_ = table.term;
  old.for_each([this](Term key, Term value) { entry_for(key) = {key, value}; });
}

}  // namespace clause
