#include "rt/process/persistent_terms.h"

#include <algorithm>
#include <bit>

#include "rt/term/compare.h"
#include "rt/term/hash.h"

namespace clause {
namespace {

constexpr std::size_t kMinCapacity = 64;
// A sweep collects every process, so it waits for this much.
constexpr std::size_t kMinRetiredBytes = 4 << 20;

Term key_of(Term entry) { return entry.as_tuple()[0]; }
Term value_of(Term entry) { return entry.as_tuple()[1]; }

}  // namespace

PersistentTerms::PersistentTerms() {
  const Hold hold(mutex_);
  renew_index();
}

inline std::pair<PersistentTerms::Slot*, Term> PersistentTerms::find(Index& index, Term key, Word hash) {
  for (std::size_t at = hash;; ++at) {
    Slot& slot = index[at & (index.size() - 1)];
    const Term entry = slot.entry.load(std::memory_order_acquire);
    if (entry.is_none() || (entry.is_tuple() && slot.hash == hash && exactly_equal(key_of(entry), key)))
      return {&slot, entry};
  }
}

Term PersistentTerms::get(Term key) const {
  const Term entry = find(*index_.load(std::memory_order_acquire), key, hash_term(key)).second;
  return entry.is_none() ? entry : value_of(entry);
}

bool PersistentTerms::put(Term entry, bool replaces) {
  const Word hash = hash_term(key_of(entry));
  const Hold hold(mutex_);
  if (2 * used_slots_ >= index_.load()->size()) renew_index();
  const auto [slot, old] = find(*index_, key_of(entry), hash);
  if (!old.is_none() && exactly_equal(value_of(old), value_of(entry))) return true;
  if (!old.is_none() && !replaces) return false;
  auto block = std::make_unique<PersistentBlock>(entry);
  const Term kept = block->term();
  live_.emplace(kept, std::move(block));
  if (old.is_none()) {
    ++used_slots_;
    slot->hash = hash;
  } else {
    retire(old);
  }
  slot->entry = kept;
  return true;
}

bool PersistentTerms::erase(Term key) {
  const Hold hold(mutex_);
  const auto [slot, old] = find(*index_, key, hash_term(key));
  if (old.is_none()) return false;
  slot->entry = Term::nil();
  retire(old);
  return true;
}

void PersistentTerms::retire(Term entry) {
  const auto found = live_.find(entry);
  retired_bytes_ += retired_.emplace_back(std::move(found->second))->size_bytes();
  live_.erase(found);
}

// Without the erased slots, and with room to grow.
void PersistentTerms::renew_index() {
  Index& fresh = *indexes_.emplace_back(
      std::make_unique<Index>(std::bit_ceil(std::max(kMinCapacity, 4 * live_.size()))));
  if (const Index* const old = index_) {
    retired_bytes_ += old->size() * sizeof(Slot);
    for (const Slot& slot : *old) {
      const Term entry = slot.entry;
      if (!entry.is_tuple()) continue;
      Slot& moved = *find(fresh, key_of(entry), slot.hash).first;
      moved.hash = slot.hash;
      moved.entry = entry;
    }
  }
  used_slots_ = live_.size();
  index_ = &fresh;
}

std::vector<Term> PersistentTerms::entries() const {
  std::vector<Term> all;
  for (const Slot& slot : *index_) {
    if (const Term entry = slot.entry; entry.is_tuple()) all.push_back(entry);
  }
  return all;
}

std::size_t PersistentTerms::size_bytes() const {
  const Hold hold(mutex_);
  std::size_t bytes = index_.load()->size() * sizeof(Slot) + retired_bytes_ + kept_bytes_;
  for (const auto& [entry, block] : live_) bytes += block->size_bytes();
  return bytes;
}

std::shared_ptr<PersistentTerms::Sweep> PersistentTerms::begin_sweep() {
  const Hold hold(mutex_);
  if (retired_bytes_ < std::max(kMinRetiredBytes, kept_bytes_)) return nullptr;
  retired_bytes_ = kept_bytes_ = 0;
  std::vector<std::unique_ptr<Index>> outgrown = std::exchange(indexes_, {});
  indexes_.push_back(std::move(outgrown.back()));
  return std::make_shared<Sweep>(*this, std::exchange(retired_, {}), std::move(outgrown));
}

PersistentTerms::Sweep::Sweep(PersistentTerms& table, Blocks blocks,
                              std::vector<std::unique_ptr<Index>> indexes)
    : table_(table), blocks_(std::move(blocks)), is_kept_(blocks_.size()), indexes_(std::move(indexes)) {
  std::ranges::sort(blocks_, {}, &PersistentBlock::start);
}

void PersistentTerms::Sweep::keep(Term pointer) {
  const auto after = std::ranges::upper_bound(blocks_, pointer.word(), {}, &PersistentBlock::start);
  if (after != blocks_.begin() && after[-1]->holds(pointer))
    is_kept_[static_cast<std::size_t>(after - blocks_.begin()) - 1] = true;
}

PersistentTerms::Sweep::~Sweep() {
  const Hold hold(table_.mutex_);
  for (std::size_t i = 0; i < blocks_.size(); ++i) {
    if (is_kept_[i]) table_.kept_bytes_ += table_.retired_.emplace_back(std::move(blocks_[i]))->size_bytes();
  }
}

}  // namespace clause
