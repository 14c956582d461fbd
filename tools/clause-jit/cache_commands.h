// warm, cache info, cache clear, and the report of --stats. Each command gives its exit status.
#pragma once

#include "jit/engine/engine.h"

namespace clause::cli {

int warm_files(engine::Engine& engine, std::span<const std::filesystem::path> files);
// Compiles the core of the library into the installation. The engine's cache is that.
int warm_library(engine::Engine& engine);

int show_cache(const engine::Options& options);
int clear_cache(const engine::Options& options);

void report_statistics(engine::Engine& engine);

}  // namespace clause::cli
