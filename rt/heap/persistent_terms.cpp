#include "rt/heap/persistent_terms.h"

#include "rt/heap/literals.h"
#include "rt/term/compare.h"
#include "rt/term/hash.h"

namespace clause {

PersistentTerms::PersistentTerms() {
  constexpr std::size_t kFirstCapacity = 64;
  const Hold hold(mutex_);
  add_index(kFirstCapacity);
}

inline std::pair<PersistentTerms::Slot*, Term> PersistentTerms::find(Index& index, Term key, Word hash) {
  for (std::size_t at = hash;; ++at) {
    Slot& slot = index[at & (index.size() - 1)];
    const Term found = slot.key.load(std::memory_order_acquire);
    if (found.is_none() || (slot.hash == hash && exactly_equal(found, key))) return {&slot, found};
  }
}

Term PersistentTerms::get(Term key) const {
  const auto [slot, found] = find(*index_.load(std::memory_order_acquire), key, hash_term(key));
  return found.is_none() ? found : slot->value.load(std::memory_order_acquire);
}

bool PersistentTerms::put(Term key, Term value, bool replaces) {
  if (const Term old = get(key); !old.is_none() && exactly_equal(old, value)) return true;
  const Word hash = hash_term(key);
  const Hold hold(mutex_);
  if (2 * key_count_ >= index_.load()->size()) add_index(2 * index_.load()->size());
  const auto [slot, found] = find(*index_, key, hash);
  if (const Term old = slot->value; !replaces && !old.is_none()) return exactly_equal(old, value);
  slot->value = keep(value);
  if (found.is_none()) {
    ++key_count_;
    slot->hash = hash;
    slot->key = keep(key);
  }
  return true;
}

bool PersistentTerms::erase(Term key) {
  const Hold hold(mutex_);
  return !find(*index_, key, hash_term(key)).first->value.exchange(Term::none()).is_none();
}

std::vector<std::pair<Term, Term>> PersistentTerms::entries() const {
  std::vector<std::pair<Term, Term>> all;
  for (const Slot& slot : *index_) {
    const Term key = slot.key;
    const Term value = slot.value;
    if (!key.is_none() && !value.is_none()) all.emplace_back(key, value);
  }
  return all;
}

Term PersistentTerms::keep(Term term) {
  std::size_t words = 0;
  const Term literal = make_literal(term, words);
  size_bytes_ += words * sizeof(Word);
  return literal;
}

void PersistentTerms::add_index(std::size_t capacity) {
  Index& larger = indexes_.emplace_back(capacity);
  size_bytes_ += capacity * sizeof(Slot);
  if (const Index* const old = index_) {
    for (const Slot& slot : *old) {
      if (slot.key.load().is_none()) continue;
      Slot& moved = *find(larger, slot.key, slot.hash).first;
      moved.hash = slot.hash;
      moved.value = slot.value.load();
      moved.key = slot.key.load();
    }
  }
  index_ = &larger;
}

}  // namespace clause
