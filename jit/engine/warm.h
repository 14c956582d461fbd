// Compiling ahead: baseline and optimised code for every function of some modules, and of those that they
// call.
#pragma once

#include "jit/engine/engine.h"

namespace clause::engine {

struct WarmPlan {
  std::vector<StoredModule*> modules;  // that have yet to be compiled
  std::vector<const StoredModule*> ready;
  std::size_t function_count = 0;  // of the first
  // The user's files with errors, which have been reported.
  std::size_t failed_count = 0;
  // Library modules that do not compile, each with its first error.
  std::vector<std::pair<std::string, std::string>> left_out;
};

// With `follows_calls`, the modules that the files call are included, and those that every program needs.
WarmPlan plan_warming(Engine& engine, std::span<const std::filesystem::path> files, bool follows_calls);

// On every processor. `progress` gets the number of functions done, from any thread. Each module is saved as
// it is finished; the result is the first error in doing that. The engine is of no use for running
// afterwards.
std::error_code warm(Engine& engine, const WarmPlan& plan, const std::function<void(std::size_t)>& progress);

}  // namespace clause::engine
