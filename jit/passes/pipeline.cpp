#include "jit/passes/pipeline.h"

#include <algorithm>

#include "jit/ir/verifier.h"

namespace clause::passes {

std::unique_ptr<ir::Graph> optimise(const ir::Entrance& entrance, const PipelineOptions& options) {
  std::unique_ptr<ir::Graph> graph;
  const auto run = [&](std::string_view name, auto pass) {
    if (std::ranges::find(options.disabled, name) != options.disabled.end()) return;
    pass(*graph);
    if (options.verifies) ir::require_valid(*graph, name);
    if (options.observe) options.observe(name, *graph);
  };

  graph = copy_entrance(entrance, options.speculation);
  run("copy", [](const ir::Graph&) {});
  // Each level of inlining shows the next its constants and funs.
  for (bool has_inlined = true; has_inlined;) {
    run("simplify", simplify);
    run("open-lists", open_lists);
    has_inlined = false;
    run("inline-calls", [&](ir::Graph& caller) { has_inlined = inline_calls(caller, options.callees); });
  }
  run("form-loops", form_loops);
  run("simplify", simplify);
  constexpr int kMaxSplitLevels = 3;
  for (int level = 0; level < kMaxSplitLevels; ++level) {
    bool has_split = false;
    run("split-parameters", [&](ir::Graph& whole) { has_split = split_parameters(whole); });
    if (!has_split) break;
    run("simplify", simplify);
  }
  run("assign-checkpoints", assign_checkpoints);
  run("merge-finite-checks", merge_finite_checks);
  run("sink-objects", sink_objects);
  run("virtualise-objects", virtualise_objects);
  return graph;
}

}  // namespace clause::passes
