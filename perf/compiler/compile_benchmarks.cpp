// Compile time, stage by stage, on the programs in examples/. Nothing is cached, and no code runs.
#include <benchmark/benchmark.h>

#include "jit/engine/engine.h"
#include "rt/base/check.h"
#include "rt/runtime.h"

namespace clause::engine {
namespace {

syntax::Result read_example(std::string_view file) {
  syntax::Result source = syntax::read_module(std::filesystem::path(CLAUSE_EXAMPLES_FOLDER) / file, {});
  check(source.module != nullptr, "an example does not compile");
  return source;
}

// From the text to a checked syntax tree.
void read_source(benchmark::State& state, std::string_view file) {
  for ([[maybe_unused]] const auto iteration : state) benchmark::DoNotOptimize(read_example(file));
}

// Each iteration has an engine of its own, and only `stage(engine, source)` is timed.
void time_stage(benchmark::State& state, std::string_view file, Tiers tiers, auto stage) {
  for ([[maybe_unused]] const auto iteration : state) {
    Runtime runtime({});
    Engine engine(runtime.code(), {.library = CLAUSE_LIBRARY_FOLDER, .tiers = tiers});
    state.SetIterationTime(stage(engine, read_example(file)));
  }
}

double seconds_of(auto work) {
  const auto start = std::chrono::steady_clock::now();
  work();
  return std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
}

// From the tree to the records of Clause IR.
void lower(benchmark::State& state, std::string_view file) {
  time_stage(state, file, Tiers::kBaseline, [](Engine& engine, syntax::Result source) {
    return seconds_of([&] { engine.loader().adopt(std::move(source), false); });
  });
}

// From those to the machine code of every function. The items are functions.
void compile(benchmark::State& state, std::string_view file, Tiers tiers) {
  std::int64_t functions = 0;
  time_stage(state, file, tiers, [&](Engine& engine, syntax::Result source) {
    const std::span<ir::Procedure> procedures =
        engine.loader().adopt(std::move(source), false).module->procedures();
    functions += std::ssize(procedures);
    return seconds_of([&] {
      for (ir::Procedure& procedure : procedures) engine.compiler().make_callable(procedure);
    });
  });
  state.SetItemsProcessed(functions);
}

BENCHMARK_CAPTURE(read_source, lisp, "lisp.erl");
BENCHMARK_CAPTURE(read_source, ray_tracer, "ray_tracer.erl");
BENCHMARK_CAPTURE(lower, lisp, "lisp.erl")->UseManualTime();
BENCHMARK_CAPTURE(lower, ray_tracer, "ray_tracer.erl")->UseManualTime();
BENCHMARK_CAPTURE(compile, baseline_lisp, "lisp.erl", Tiers::kBaseline)->UseManualTime();
BENCHMARK_CAPTURE(compile, baseline_ray_tracer, "ray_tracer.erl", Tiers::kBaseline)->UseManualTime();
BENCHMARK_CAPTURE(compile, optimised_lisp, "lisp.erl", Tiers::kOptimised)->UseManualTime();
BENCHMARK_CAPTURE(compile, optimised_ray_tracer, "ray_tracer.erl", Tiers::kOptimised)->UseManualTime();

}  // namespace
}  // namespace clause::engine
