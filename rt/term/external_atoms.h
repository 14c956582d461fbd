// Remembers short atoms as the external format spells them, since most terms repeat a few atoms.
// Atoms are never freed, so an entry never goes stale.
// Threads: each has its own cache.
#pragma once

#include <array>
#include <cstring>
#include <memory>

#include "rt/term/atom.h"
#include "rt/term/bits_layout.h"

namespace clause {

// The size of a name in one byte, then the name, then zeros.
struct AtomSpelling {
  static constexpr std::size_t kMaxNameBytes = 2 * sizeof(Word) - 1;

  // `bytes` has the size, which is at most kMaxNameBytes, the name, and kBitsPaddingBytes of anything.
  static AtomSpelling at(const char* bytes) {
    const std::size_t size = 1 + static_cast<std::uint8_t>(*bytes);
    if (size <= sizeof(Word)) return {load(bytes, size), 0};
    return {load(bytes, sizeof(Word)), load(bytes + sizeof(Word), size - sizeof(Word))};
  }

  static AtomSpelling of(std::string_view name) {
    std::array<char, 2 * sizeof(Word)> bytes{static_cast<char>(name.size())};
    name.copy(&bytes[1], kMaxNameBytes);
    return std::bit_cast<AtomSpelling>(bytes);
  }

  std::size_t size_bytes() const { return 1 + (first & 0xFF); }
  friend bool operator==(const AtomSpelling&, const AtomSpelling&) = default;

  Word first;
  Word second;

 private:
  static Word load(const char* bytes, std::size_t size) {
    static_assert(std::endian::native == std::endian::little && kBitsPaddingBytes >= sizeof(Word) - 1);
    Word word = 0;
    std::memcpy(&word, bytes, sizeof word);
    return word & ~Word{0} >> (64 - 8 * size);
  }
};

class ExternalAtomCache {
 public:
  struct Entry {
    Term atom = Term::none();
    AtomSpelling spelling{~Word{0}, 0};  // of no atom
  };

  static ExternalAtomCache& of_this_thread() {
    // Behind a pointer, since a shared library has little room for thread-local data.
    thread_local const auto cache = std::make_unique<ExternalAtomCache>();
    return *cache;
  }

  // The one place where it can be. The caller checks that it is, and puts it there if not.
  Entry& place_of(Term atom) { return by_atom_[atom.word() >> tag::kAtomBits & (kSize - 1)]; }
  Entry& place_of(AtomSpelling spelling) {
    return by_spelling_[(spelling.first + std::rotl(spelling.second, 29)) * 0x9E3779B97F4A7C15 >>
                        (64 - kSizeBits)];
  }

 private:
  static constexpr int kSizeBits = 9;
  static constexpr std::size_t kSize = std::size_t{1} << kSizeBits;

  std::array<Entry, kSize> by_atom_;
  std::array<Entry, kSize> by_spelling_;
};

}  // namespace clause
