#include "rt/term/atom.h"

#include <atomic>
#include <memory_resource>
#include <mutex>
#include <span>

#include "rt/base/check.h"
#include "rt/term/bits_layout.h"
#include "rt/term/portable_hash.h"

namespace clause {
namespace {

// The name follows it, and then kBitsPaddingBytes.
struct Entry {
  Term atom;
  std::uint32_t name_size;
  std::uint32_t portable_hash;

  std::string_view name() const { return {reinterpret_cast<const char*>(this + 1), name_size}; }
};

std::uint32_t portable_hash_of(std::string_view name) {
  std::uint32_t hash = 0;
  for (std::size_t i = 0; i < name.size(); ++i) {
    auto byte = static_cast<std::uint8_t>(name[i]);
    const bool starts_latin1_pair = byte == 0xC2 || byte == 0xC3;
    if (starts_latin1_pair) byte = static_cast<std::uint8_t>(byte << 6 | (name[++i] & 0x3F));
    hash = (hash << 4) + byte;
    hash = (hash ^ (hash >> 24 & 0xF0)) & 0x0FFFFFFF;
  }
  return hash;
}

// Open addressing by the atom's word. Readers take no lock: a slot is written once, and a full
// index is replaced by a larger one but stays readable.
class AtomTable {
 public:
  AtomTable() { index_.store(make_index(kFirstCapacity)); }

  const Entry* entry_of(Term atom) const {
    // A free slot may be filled with another atom before it is read again here.
    const Entry* entry = slot_of(*index_.load(std::memory_order_acquire), atom);
    return entry != nullptr && entry->atom == atom ? entry : nullptr;
  }

  // The atom of that name, or the free word that it would get.
  std::pair<Term, bool> find(std::string_view name) const {
    for (Term atom = preferred_atom(name);; atom = next_word(atom)) {
      const Entry* entry = entry_of(atom);
      if (entry == nullptr || entry->name() == name) return {atom, entry != nullptr};
    }
  }

  Term insert(std::string_view name) {
    const std::scoped_lock lock(mutex_);
    const auto [atom, exists] = find(name);
    if (exists) return atom;
    if (count_ == kMaxAtoms) return Term::none();
    if (++count_ * kSlotsPerAtom > index_.load()->size()) grow();
    const std::size_t size = sizeof(Entry) + name.size() + kBitsPaddingBytes;
    auto* const entry = new (allocator_.allocate_bytes(size, alignof(Entry)))
        Entry{atom, static_cast<std::uint32_t>(name.size()), portable_hash_of(name)};
    std::ranges::copy(name, reinterpret_cast<char*>(entry + 1));
    size_bytes_ += size;
    slot_of(*index_.load(), atom) = entry;
    return atom;
  }

  std::size_t count() const { return count_; }
  std::size_t size_bytes() const { return size_bytes_; }

 private:
  using Slot = std::atomic<const Entry*>;
  using Index = std::span<Slot>;
  static constexpr std::size_t kFirstCapacity = 8192;
  // At least. Passing another atom's slot costs a cache miss and a mispredicted branch.
  static constexpr std::size_t kSlotsPerAtom = 4;

  static Term next_word(Term atom) {
    constexpr Word kHashMask = (Word{1} << kAtomPrefixShift) - 1;
    return Term::from_word((atom.word() & ~kHashMask) | ((atom.word() + (1 << tag::kAtomBits)) & kHashMask));
  }

  static Slot& slot_of(Index index, Term atom) {
    for (std::size_t at = atom.word() >> tag::kAtomBits;; ++at) {
      Slot& slot = index[at & (index.size() - 1)];
      const Entry* entry = slot.load(std::memory_order_acquire);
      if (entry == nullptr || entry->atom == atom) return slot;
    }
  }

  const Index* make_index(std::size_t capacity) {
    Slot* const slots = allocator_.allocate_object<Slot>(capacity);
    std::uninitialized_value_construct_n(slots, capacity);
    size_bytes_ += capacity * sizeof(Slot);
    return allocator_.new_object<Index>(slots, capacity);
  }

  void grow() {
    const Index old = *index_.load();
    const Index* larger = make_index(old.size() * 2);
    for (const Entry* entry : old) {
      if (entry != nullptr) slot_of(*larger, entry->atom) = entry;
    }
    index_.store(larger, std::memory_order_release);
  }

  std::mutex mutex_;
  std::pmr::monotonic_buffer_resource memory_;
  std::pmr::polymorphic_allocator<> allocator_{&memory_};
  std::atomic<const Index*> index_;
  std::atomic<std::size_t> count_ = 0;
  std::atomic<std::size_t> size_bytes_ = 0;
};

AtomTable& table() {
  [[clang::no_destroy]] static AtomTable instance;
  return instance;
}

}  // namespace

Term intern_atom(std::string_view name) {
  const auto [atom, exists] = table().find(name);
  return exists ? atom : table().insert(name);
}

Term find_atom(std::string_view name) {
  const auto [atom, exists] = table().find(name);
  return exists ? atom : Term::none();
}

std::string_view atom_name(Term atom) { return table().entry_of(atom)->name(); }

std::uint32_t portable_atom_hash(Term atom) { return table().entry_of(atom)->portable_hash; }

std::size_t atom_count() { return table().count(); }

std::size_t atom_table_bytes() { return table().size_bytes(); }

bool register_constant_atom(std::string_view name) noexcept {
  check(intern_atom(name) == preferred_atom(name), "two constant atoms have the same word");
  return true;
}

}  // namespace clause
