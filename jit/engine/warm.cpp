#include "jit/engine/warm.h"

namespace clause::engine {
namespace {

namespace fs = std::filesystem;

bool defines_main(const Module& module) {
  return std::ranges::find(module.functions, Mfa{module.name, "main"_atom, 1}, &Function::name) !=
         module.functions.end();
}

// A file may be run as a program, called as a module, or both, and a script reads differently as each.
std::vector<Loaded> load_each_way(Loader& loader, const fs::path& file) {
  Loaded as_module = loader.load_file(file);
  const StoredModule* const module = as_module.module;
  if (module != nullptr && (exports_main(*module) || !defines_main(*module))) return {as_module};
  if (loader.library().classify(file).is_library) return {as_module};
  Loaded as_program = loader.load_program(file);
  if (as_program.module == nullptr || !exports_main(*as_program.module)) return {as_module};
  return module == nullptr ? std::vector{as_program} : std::vector{as_module, as_program};
}

std::string first_error(const Loaded& loaded) {
  const auto found = std::ranges::find(loaded.diagnostics, syntax::Diagnostic::Severity::kError,
                                       &syntax::Diagnostic::severity);
  check(found != loaded.diagnostics.end(), "a module fails to load only with an error");
  return found->message;
}

class Planner {
 public:
  Planner(Loader& loader, bool follows_calls) : loader_(loader), follows_calls_(follows_calls) {}

  WarmPlan plan(std::span<const fs::path> files) {
    std::vector<std::vector<Loaded>> given(files.size());
    for_each_in_parallel(files.size(), [&](std::size_t i) { given[i] = load_each_way(loader_, files[i]); });
    for (std::size_t i = 0; i < files.size(); ++i) {
      for (const Loaded& loaded : given[i]) add(loaded, loader_.library().classify(files[i]));
    }
    if (follows_calls_) wanted_.insert(wanted_.end(), {"clause_main"_atom, "clause_stdio"_atom});
    while (!wanted_.empty()) {
      const Term name = wanted_.back();
      wanted_.pop_back();
      if (!names_.insert(name).second) continue;
      if (const std::optional<SourceFile> file = loader_.library().find_module(atom_name(name)))
        add(loader_.load_file(file->path), *file);
    }
    return std::move(plan_);
  }

 private:
  void add(const Loaded& loaded, const SourceFile& file) {
    StoredModule* const module = loaded.module;
    if (module == nullptr) {
      if (!broken_.insert(loader_.library().absolute(file.path)).second) return;
      if (file.is_library) plan_.left_out.emplace_back(file.path.stem(), first_error(loaded));
      if (!file.is_library && Engine::report(loaded) == nullptr) ++plan_.failed_count;
      return;
    }
    if (!seen_.insert(module).second) return;
    if (module->is_warm()) {
      plan_.ready.push_back(module);
    } else {
      plan_.modules.push_back(module);
      plan_.function_count += module->procedures().size();
    }
    // What is installed is complete by itself, but for rare calls into other applications.
    if (follows_calls_ && module->is_cached())
      wanted_.insert(wanted_.end(), module->called_modules().begin(), module->called_modules().end());
  }

  Loader& loader_;
  const bool follows_calls_;
  WarmPlan plan_;
  std::vector<Term> wanted_;
  boost::unordered_flat_set<Term> names_;
  boost::unordered_flat_set<const StoredModule*> seen_;
  std::set<fs::path> broken_;
};

}  // namespace

WarmPlan plan_warming(Engine& engine, std::span<const fs::path> files, bool follows_calls) {
  return Planner(engine.loader(), follows_calls).plan(files);
}

std::error_code warm(Engine& engine, const WarmPlan& plan, const std::function<void(std::size_t)>& progress) {
  // A module at a time, so that few hold their IR at once.
  std::vector<std::pair<std::size_t, ir::Procedure*>> jobs;
  std::vector<std::atomic<std::size_t>> left(plan.modules.size());
  for (std::size_t i = 0; i < plan.modules.size(); ++i) {
    left[i] = plan.modules[i]->procedures().size();
    for (ir::Procedure& procedure : plan.modules[i]->procedures()) jobs.emplace_back(i, &procedure);
  }
  std::atomic<std::size_t> done = 0;
  std::atomic<int> failure = 0;
  for_each_in_parallel(jobs.size(), [&](std::size_t job) {
    if (failure != 0) return;
    const auto [index, procedure] = jobs[job];
    engine.compiler().compile_ahead(*procedure);
    progress(++done);
    if (--left[index] != 0) return;
    plan.modules[index]->finish_warming();
    if (const std::error_code error = engine.loader().save(*plan.modules[index])) failure = error.value();
  });
  return {failure, std::generic_category()};
}

}  // namespace clause::engine
