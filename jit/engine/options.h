// How the engine finds source, compiles it, and shows its work.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "jit/cache/store.h"

namespace clause::engine {

enum class Tiers : std::uint8_t { kBoth, kBaseline, kOptimised };

struct Options {
  // With these, all code is compiled afresh and none is kept.
  bool shapes_code() const { return !disabled_passes.empty() || !dumped_stages.empty(); }

  // Holds `erlib`, `otp`, and `cache` once the library has been compiled ahead.
  std::filesystem::path library;
  std::vector<std::filesystem::path> module_folders;
  std::vector<std::filesystem::path> program_folders;  // that of FILE, or those of the files to warm
  std::vector<std::filesystem::path> include_folders;
  std::vector<std::string> defines;

  cache::StoreSettings cache;

  Tiers tiers = Tiers::kBoth;
  // How often baseline code is entered before it is optimised.
  std::uint32_t hot_after = 500;
  bool optimises_in_foreground = false;

  std::vector<std::string> disabled_passes;
  bool verifies = false;
  bool writes_perf_map = false;
  // Stages to write on standard error, for the functions whose m:f/a contains the filter.
  std::vector<std::string> dumped_stages;
  std::string dump_filter;
};

inline cache::StoreSettings installed_cache(const std::filesystem::path& library) {
  return {.folder = library / "cache", .is_installed = true};
}

}  // namespace clause::engine
