// What clause-jit was asked to do. docs/command-line.md describes it for users.
#pragma once

#include <expected>
#include <span>

#include "jit/engine/options.h"
#include "rt/runtime.h"

namespace clause::cli {

inline constexpr int kFailedStatus = 1;  // of any command but a run
inline constexpr int kUsageStatus = 2;

struct Command {
  enum class Action : std::uint8_t { kRun, kEvaluate, kCheck, kWarm, kWarmLibrary, kShowCache, kClearCache };

  Action action = Action::kRun;
  std::string expressions;
  std::vector<std::filesystem::path> paths;  // to check or warm
  bool compiles_checked = false;
  bool reports_statistics = false;
  engine::Options engine;
  RuntimeOptions runtime;
};

// If there is nothing more to do (help, the version, wrong usage), that has been written and the
// error is the exit status.
std::expected<Command, int> parse_command_line(std::span<char*> words);

}  // namespace clause::cli
