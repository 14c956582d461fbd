#include "jit/engine/code_maker.h"

#include <fmt/format.h>

#include "jit/cache/codecs.h"
#include "jit/ir/printer.h"
#include "jit/ir/verifier.h"
#include "jit/passes/pipeline.h"
#include "rt/executor/report.h"

namespace clause::engine {
namespace {

using passes::Speculation;

// Each time that its guesses fail, an entrance is optimised assuming less, so the process ends.
constexpr std::uint32_t kCompilationsWithoutColdPaths = 3;
constexpr std::uint32_t kCompilationsWithGuards = 6;

constexpr std::size_t kMaxOptimisedInstructions = 10'000;
constexpr std::size_t kMaxOptimisedWidth = 1'000;  // the operands of an instruction, or the values of a frame

Speculation speculation_after(std::uint32_t compilations) {
  if (compilations < kCompilationsWithoutColdPaths) return Speculation::kTypesAndPaths;
  return compilations < kCompilationsWithGuards ? Speculation::kTypes : Speculation::kNone;
}

// A server's loop is resumed there far more often than it is called.
bool is_wait(const ir::PointPlace& place) {
  return place.instr->op == ir::Op::kBuiltin &&
         place.instr->builtin->name.function == "wait_for_message"_atom;
}

}  // namespace

std::vector<std::string> stage_names() {
  std::vector<std::string> names = {"syntax", "ir", "copy", "assign-checkpoints", "optimised"};
  names.insert(names.end(), passes::kOptionalPasses.begin(), passes::kOptionalPasses.end());
  names.insert(names.end(), backend::kStages.begin(), backend::kStages.end());
  return names;
}

bool is_too_large_to_optimise(const ir::Body& body) {
  std::size_t instructions = 0;
  std::size_t width = 0;
  for (const ir::Block* block : body.graph->blocks) {
    instructions += block->body.size();
    if (instructions > kMaxOptimisedInstructions) return true;
    for (const ir::Instr* instr : block->body) width = std::max(width, instr->operands.size());
  }
  for (const ir::PointPlace& place : body.places) width = std::max(width, place.values.size());
  return width > kMaxOptimisedWidth;
}

CodeMaker::CodeMaker(const Options& options, Loader& loader, History& history, OnDeoptimise on_deoptimise)
    : options_(options),
      loader_(loader),
      history_(history),
      on_deoptimise_(std::move(on_deoptimise)),
      backend_({.verifies = options.verifies, .observe = std::bind_front(&CodeMaker::dump, this)}) {}

void CodeMaker::dump(std::string_view stage, const Function& function,
                     const std::function<std::string()>& text) const {
  if (std::ranges::find(options_.dumped_stages, stage) == options_.dumped_stages.end()) return;
  const std::string name = ir::print(function.name);
  if (name.contains(options_.dump_filter)) write_error(fmt::format(";; {} of {}\n{}\n", stage, name, text()));
}

void CodeMaker::note_lowered(const ir::Body& body) const {
  const Function& function = *body.graph->function;
  if (const ast::Module* const tree = module_of(function).tree.get()) {
    const auto found = tree->function_index.find({function.name.function, function.name.arity});
    if (found != tree->function_index.end())
      dump("syntax", function, [&] { return syntax::print_function(*tree, tree->functions[found->second]); });
  }
  if (options_.verifies) ir::require_valid(*body.graph, "lowering");
  dump("ir", function, [&] { return ir::print(*body.graph); });
}

backend::MachineCode CodeMaker::compile_baseline(ir::Procedure& procedure) {
  const Statistics::Time start = Statistics::now();
  const StoredModule& module = module_of(procedure);
  backend::MachineCode code = backend_.compile_baseline(module.body_of(procedure));
  if (module.is_cached()) {
    // It names no atom or literal that the module's own records do not.
    cache::RecordWriter out(module, &loader_);
    cache::write_machine_code(out, code);
    module.add(record_id(Record::kBaseline, procedure.index), out.finish_body());
  }
  module.statistics.add(Work::kBaselineCompiled, start);
  return code;
}

ir::BaselineCode CodeMaker::baseline(ir::Procedure& procedure) {
  const Statistics::Time start = Statistics::now();
  const StoredModule& module = module_of(procedure);
  const std::optional<std::string_view> record = module.find(record_id(Record::kBaseline, procedure.index));
  cache::RecordReader in(record.value_or(""), module, loader_);
  const backend::MachineCode code = record ? cache::read_machine_code(in) : compile_baseline(procedure);
  module.layout_of(procedure);
  const void* const entry = space_.install(code, procedure, nullptr);
  if (record) module.statistics.add(Work::kBaselineCached, start);
  return reinterpret_cast<ir::BaselineCode>(const_cast<void*>(entry));
}

const ir::Body* CodeMaker::body_to_inline(ir::Procedure& callee, bool has_profile) {
  if (has_profile) history_.recall_profile(callee);
  if (has_profile && callee.layout == nullptr) return nullptr;
  const ir::Body& body = module_of(callee).body_of(callee);
  return is_too_large_to_optimise(body) ? nullptr : &body;
}

// The profile may be an earlier run's, which had called into a module that this one has not yet.
Function* CodeMaker::likely_target(Export& remote) {
  if (Function* const target = remote.target; target != &remote || !history_.is_open()) return target;
  const StoredModule* const module = loader_.peek(remote.name.module);
  Function* const exported = module == nullptr ? nullptr : module->find_export(remote.name);
  return exported != nullptr ? exported : &remote;
}

backend::MachineCode CodeMaker::optimise(ir::Entrance& entrance, bool has_profile,
                                         backend::OptimisedCode& tables) {
  const Statistics::Time start = Statistics::now();
  const StoredModule& module = module_of(*entrance.procedure);
  if (has_profile) history_.recall_profile(*entrance.procedure);
  module.body_of(*entrance.procedure);
  const passes::PipelineOptions pipeline{
      .speculation = has_profile ? speculation_after(entrance.compilations.get()) : Speculation::kNone,
      .callees = {[=, this](ir::Procedure& callee) { return body_to_inline(callee, has_profile); },
                  std::bind_front(&CodeMaker::likely_target, this)},
      .disabled = options_.disabled_passes,
      .verifies = options_.verifies,
      .observe = [this](std::string_view pass, const ir::Graph& graph) {
        dump(pass, *graph.function, [&] { return ir::print(graph); });
      }};
  const std::unique_ptr<ir::Graph> graph = passes::optimise(entrance, pipeline);
  pipeline.observe("optimised", *graph);
  backend::MachineCode code = backend_.compile_optimised(
      *graph, has_profile ? backend::Style::kOptimisedForHost : backend::Style::kOptimised, tables);
  if (has_profile) entrance.compilations.increment();

  if (has_profile ? history_.is_open() : module.is_cached()) {
    cache::RecordWriter out(module, &loader_);
    // A later run gets as many more tries as code that still has its guards.
    out.number(has_profile ? std::min(entrance.compilations.get(), kCompilationsWithoutColdPaths) : 0);
    cache::write_machine_code(out, code);
    cache::write_tables(out, tables);
    cache::note_assumptions(out, *graph);
    has_profile ? history_.add_code(entrance, out.finish())
                : module.add(record_id(Record::kOptimised, entrance), out.finish());
  }
  module.statistics.add(Work::kOptimisedCompiled, start);
  return code;
}

backend::OptimisedCode& CodeMaker::new_tables(ir::Entrance& entrance) {
  const Hold hold(mutex_);
  return tables_.emplace_back(nullptr, std::bind_front(std::cref(on_deoptimise_), std::ref(entrance)));
}

const void* CodeMaker::compile_optimised(ir::Entrance& entrance, bool has_profile) {
  backend::OptimisedCode& tables = new_tables(entrance);
  return tables.entry = space_.install(optimise(entrance, has_profile, tables), *entrance.procedure, &tables);
}

const void* CodeMaker::compile_generic(ir::Entrance& entrance) { return compile_optimised(entrance, false); }
const void* CodeMaker::compile_speculative(ir::Entrance& entrance) {
  return compile_optimised(entrance, true);
}

const void* CodeMaker::install_optimised(ir::Entrance& entrance, std::optional<std::string_view> record) {
  if (!record) return nullptr;
  const Statistics::Time start = Statistics::now();
  const StoredModule& module = module_of(*entrance.procedure);
  std::optional<cache::RecordReader> in = cache::RecordReader::open(*record, module, loader_);
  if (!in) return nullptr;
  entrance.compilations.set(std::max(entrance.compilations.get(), in->index()));
  const backend::MachineCode code = cache::read_machine_code(*in);
  backend::OptimisedCode& tables = new_tables(entrance);
  cache::read_tables(*in, tables);
  tables.entry = space_.install(code, *entrance.procedure, &tables);
  module.statistics.add(Work::kOptimisedCached, start);
  return tables.entry;
}

const void* CodeMaker::cached_generic(ir::Entrance& entrance) {
  return install_optimised(entrance,
                           module_of(*entrance.procedure).find(record_id(Record::kOptimised, entrance)));
}

const void* CodeMaker::cached_speculative(ir::Entrance& entrance) {
  return install_optimised(entrance, history_.find_code(entrance));
}

void CodeMaker::compile_ahead(ir::Procedure& procedure) {
  const StoredModule& module = module_of(procedure);
  const ir::Body& body = module.body_of(procedure);
  if (!module.find(record_id(Record::kBaseline, procedure.index))) compile_baseline(procedure);
  if (options_.tiers == Tiers::kBaseline || is_too_large_to_optimise(body)) return;
  std::vector<ir::Entrance*> entrances = {&procedure.entrance};
  for (ir::ResumePoint& point : body.layout->points) {
    if (is_wait(body.places[point.index])) entrances.push_back(&point.entrance);
  }
  for (ir::Entrance* entrance : entrances) {
    backend::OptimisedCode tables;
    // What `--tier optimised` left may have inlined other modules, and is of no use once they change.
    const std::optional<std::string_view> record = module.find(record_id(Record::kOptimised, *entrance));
    if (!record || !cache::dependencies_of(*record).empty()) optimise(*entrance, false, tables);
  }
}

}  // namespace clause::engine
