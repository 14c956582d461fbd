// How the engine finds source, compiles it, and shows its work.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

namespace clause::engine {

enum class Tiers : std::uint8_t { kBoth, kBaseline, kOptimised };

struct Options {
  // Holds `erlib` and `otp`.
  std::filesystem::path library;
  std::vector<std::filesystem::path> module_folders;
  std::filesystem::path program_folder;  // empty if there is no FILE
  std::vector<std::filesystem::path> include_folders;
  std::vector<std::string> defines;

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

}  // namespace clause::engine
