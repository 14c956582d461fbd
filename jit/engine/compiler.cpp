#include "jit/engine/compiler.h"

#include <fmt/format.h>

#include "jit/engine/entries.h"
#include "jit/engine/source_module.h"
#include "jit/ir/printer.h"
#include "jit/ir/verifier.h"
#include "jit/passes/pipeline.h"
#include "rt/abi/abi.h"
#include "rt/executor/report.h"

namespace clause::engine {
namespace {

using passes::Speculation;

// After a few failed guards the code is compiled again, and stays in use until then. Only if they
// come much faster than that is baseline code the quicker way to wait.
constexpr std::uint32_t kDeoptimisationsToRecompile = 20;
constexpr std::uint32_t kDeoptimisationsToWithdraw = 1000;
constexpr std::uint32_t kCompilationsWithoutColdPaths = 3;
constexpr std::uint32_t kCompilationsWithGuards = 6;

// LLVM's optimising passes take more than linear time, so a function past either limit stays in baseline
// code.
constexpr std::size_t kMaxOptimisedInstructions = 10'000;
constexpr std::size_t kMaxOptimisedWidth = 1'000;  // the operands of an instruction, or the values of a frame

bool is_too_large_to_optimise(const ir::Body& body) {
  std::size_t instructions = 0;
  std::size_t width = 0;
  for (const ir::Block* block : body.graph->blocks) {
    instructions += block->body.size();
    if (instructions > kMaxOptimisedInstructions) return true;
    for (const ir::Instr* instr : block->body) width = std::max(width, instr->operands.size());
  }
  for (const ir::ResumePoint& point : body.points) width = std::max(width, point.values.size());
  return width > kMaxOptimisedWidth;
}

Speculation speculation_after(std::uint32_t compilations) {
  if (compilations < kCompilationsWithoutColdPaths) return Speculation::kTypesAndPaths;
  return compilations < kCompilationsWithGuards ? Speculation::kTypes : Speculation::kNone;
}

// The baseline work that an entrance has caused, for each instruction that optimising it would take.
// A function stops being used once its callers have inlined it.
double urgency(const ir::Entrance* entrance) {
  constexpr double kFixedCost = 100;  // of any compilation, in instructions
  const ir::Body& body = *entrance->procedure->body;
  double work = 0;
  double cost = kFixedCost;
  for (const ir::Block* block : body.graph->blocks) {
    const std::uint32_t count = body.block_counts[block->id].get();
    work += count * static_cast<double>(block->body.size());
    if (count != 0) cost += static_cast<double>(block->body.size());
  }
  const double work_per_use = work / (1.0 + body.block_counts[body.graph->entry()->id].get());
  return entrance->uses.get() * work_per_use / cost;
}

std::uint32_t uses_to_be_hot(const Options& options) {
  if (options.tiers == Tiers::kOptimised) return 0;
  return options.tiers == Tiers::kBaseline ? ~std::uint32_t{0} : options.hot_after;
}

}  // namespace

std::vector<std::string> stage_names() {
  std::vector<std::string> names = {"syntax", "ir", "copy", "assign-checkpoints", "optimised"};
  names.insert(names.end(), passes::kOptionalPasses.begin(), passes::kOptionalPasses.end());
  names.insert(names.end(), backend::kStages.begin(), backend::kStages.end());
  return names;
}

Compiler::Compiler(const Options& options)
    : options_(options),
      hot_after_(uses_to_be_hot(options)),
      backend_({.verifies = options.verifies,
                .writes_perf_map = options.writes_perf_map,
                .observe = std::bind_front(&Compiler::dump, this)}) {}

Compiler::~Compiler() {
  const std::scoped_lock lock(mutex_);
  is_stopping_ = true;
  has_work_.notify_one();
}

void Compiler::dump(std::string_view stage, const Function& function,
                    const std::function<std::string()>& text) const {
  if (std::ranges::find(options_.dumped_stages, stage) == options_.dumped_stages.end()) return;
  const std::string name = ir::print(function.name);
  if (name.contains(options_.dump_filter)) write_error(fmt::format(";; {} of {}\n{}\n", stage, name, text()));
}

void Compiler::note_lowered(const ir::Body& body) const {
  const Function& function = *body.graph->function;
  const ast::Module& tree = module_of(function).tree();
  if (const auto found = tree.function_index.find({function.name.function, function.name.arity});
      found != tree.function_index.end()) {
    dump("syntax", function, [&] { return syntax::print_function(tree, tree.functions[found->second]); });
  }
  if (options_.verifies) ir::require_valid(*body.graph, "lowering");
  dump("ir", function, [&] { return ir::print(*body.graph); });
}

void Compiler::make_callable(ir::Procedure& procedure) {
  if (options_.tiers == Tiers::kOptimised &&
      !is_too_large_to_optimise(module_of(procedure).body_of(procedure))) {
    optimise(procedure.entrance);
  } else {
    compile_baseline(procedure);
  }
}

void Compiler::compile_baseline(ir::Procedure& procedure) {
  const ir::Body& body = module_of(procedure).body_of(procedure);
  const std::scoped_lock lock(baseline_mutex_);
  if (procedure.baseline != nullptr) return;
  procedure.baseline = backend_.compile_baseline(body);
  const std::scoped_lock entries_lock(mutex_);
  if (procedure.entrance.optimised == nullptr) set_plain_entry(procedure, enter_baseline);
}

void Compiler::note_hot(ir::Entrance& entrance) {
  if (options_.tiers == Tiers::kBaseline || entrance.is_queued.exchange(true)) return;
  if (is_too_large_to_optimise(*entrance.procedure->body)) return;
  if (options_.tiers == Tiers::kOptimised || options_.optimises_in_foreground) {
    optimise(entrance);
    return;
  }
  const std::scoped_lock lock(mutex_);
  queue_.push_back(&entrance);
  if (!thread_) thread_.emplace([this] { optimise_queued(); });
  has_work_.notify_one();
}

void Compiler::optimise_queued() {
  std::unique_lock lock(mutex_);
  while (true) {
    has_work_.wait(lock, [this] { return is_stopping_ || !queue_.empty(); });
    if (is_stopping_) return;
    // Each walks a function's blocks, and max_element would ask again for every comparison.
    std::vector<double> urgencies(queue_.size());
    std::ranges::transform(queue_, urgencies.begin(), urgency);
    const auto busiest = queue_.begin() + (std::ranges::max_element(urgencies) - urgencies.begin());
    ir::Entrance& entrance = **busiest;
    queue_.erase(busiest);
    lock.unlock();
    optimise(entrance);
    lock.lock();
  }
}

void Compiler::optimise(ir::Entrance& entrance) {
  const bool has_profile = options_.tiers != Tiers::kOptimised;
  const passes::PipelineOptions pipeline{
      .speculation = has_profile ? speculation_after(entrance.compilations.get()) : Speculation::kNone,
      .find_body =
          [=](ir::Procedure& callee) {
            const ir::Body* body = has_profile ? callee.body.load() : &module_of(callee).body_of(callee);
            return body == nullptr || is_too_large_to_optimise(*body) ? nullptr : body;
          },
      .disabled = options_.disabled_passes,
      .verifies = options_.verifies,
      .observe =
          [this](std::string_view pass, const ir::Graph& graph) {
            dump(pass, *graph.function, [&] { return ir::print(graph); });
          }};
  const std::unique_ptr<ir::Graph> graph = passes::optimise(entrance, pipeline);
  pipeline.observe("optimised", *graph);

  backend::OptimisedCode* code = nullptr;
  {
    const std::scoped_lock lock(mutex_);
    code = &code_.emplace_back();
  }
  code->on_deoptimise = std::bind_front(&Compiler::note_deoptimised, this, std::ref(entrance));
  backend_.compile_optimised(*graph, *code);

  const std::scoped_lock lock(mutex_);
  entrance.compilations.increment();
  entrance.deoptimisations.set(0);
  entrance.optimised = code->entry;
  if (entrance.point == nullptr) set_native_entry(*entrance.procedure, code->entry);
}

void Compiler::note_deoptimised(ir::Entrance& entrance, const backend::OptimisedCode& code) {
  std::unique_lock lock(mutex_);
  if (entrance.optimised != code.entry) return;
  const std::uint32_t count = entrance.deoptimisations.increment();
  if (count == kDeoptimisationsToWithdraw) {
    entrance.optimised = nullptr;
    if (entrance.point == nullptr) set_plain_entry(*entrance.procedure, enter_baseline);
  }
  lock.unlock();
  if (count == kDeoptimisationsToRecompile) {
    entrance.is_queued = false;
    note_hot(entrance);
  }
}

}  // namespace clause::engine
