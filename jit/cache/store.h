// A folder of cache entries, a file each.
//
// Nothing here can fail a run: what cannot be read is missing, and what cannot be written is dropped. A file
// is written under another name and then renamed, so readers see the old one or the new one.
// There are no locks. Of two runs that write one entry the later wins, at the cost of a
// compile.
//
// A user's entry of ordinary size is copied and checked whole, so nothing that happens to the file or to the
// source afterwards can harm the run: a mapped file that is cut short would end it with SIGBUS. An installed
// or large entry is mapped, as Clause itself is, and only the records that are used are checked.
//
// Threads: any.
#pragma once

#include <expected>
#include <filesystem>

#include "jit/cache/archive.h"

namespace clause::cache {

// Identifies this build of Clause: its sources, its compiler and LLVM. It is part of every entry's name.
Digest build_identity();
// Identifies what the processor can do.
Digest processor_identity();

struct StoreSettings {
  static constexpr std::uint64_t kDefaultLimitBytes = std::uint64_t{1} << 30;

  std::filesystem::path folder;  // empty if there is none
  // Past this, the entries that were used longest ago are removed.
  std::uint64_t limit_bytes = kDefaultLimitBytes;
  // Part of the installation, so as trusted as Clause itself, and for all to read.
  bool is_installed = false;
  // However large, so that warming finds all damage.
  bool checks_whole_entries = false;
};

// CLAUSE_CACHE_DIR, else `clause` in the XDG cache folder; empty if there is no home.
std::filesystem::path user_cache_folder();

class Store {
 public:
  explicit Store(StoreSettings settings);

  const StoreSettings& settings() const { return settings_; }
  // Why the folder is not used; empty if it is, or will be once it is made.
  std::string objection() const;

  // It has no records if there is no such entry.
  Archive read(const Digest& name) const;
  std::error_code write(const Archive& archive) const;

  struct Usage {
    std::size_t entry_count = 0;
    std::uint64_t bytes = 0;
  };
  Usage usage() const;
  // Removes the files that Clause wrote, but for these entries, and gives what they were.
  std::expected<Usage, std::error_code> clear(std::span<const Digest> kept = {}) const;

 private:
  void evict() const;

  StoreSettings settings_;
};

}  // namespace clause::cache
