// The order of the passes, and the one runner that switches, verifies and shows them.
#pragma once

#include <string>

#include "jit/passes/copy_body.h"
#include "jit/passes/passes.h"

namespace clause::passes {

// Those that may be switched off.
inline constexpr std::array<std::string_view, 8> kOptionalPasses = {
    "simplify",         "inline-calls",        "open-lists",   "form-loops",
    "split-parameters", "merge-finite-checks", "sink-objects", "virtualise-objects"};

struct PipelineOptions {
  Speculation speculation = Speculation::kNone;
  Callees callees;
  std::span<const std::string> disabled;
  bool verifies = false;
  // Called after each pass, if set.
  std::function<void(std::string_view pass, const ir::Graph&)> observe;
};

std::unique_ptr<ir::Graph> optimise(const ir::Entrance& entrance, const PipelineOptions& options);

}  // namespace clause::passes
