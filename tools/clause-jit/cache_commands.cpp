#include "tools/clause-jit/cache_commands.h"

#include <fmt/format.h>
#include <unistd.h>

#include "jit/engine/warm.h"
#include "rt/base/standard_streams.h"
#include "rt/executor/report.h"
#include "tools/clause-jit/command_line.h"

namespace clause::cli {
namespace {

using engine::Work;

void say(std::string_view text) { write_to_descriptor(kStandardOutput, text); }

int complain(std::string_view text) {
  write_error(fmt::format("clause-jit: {}\n", text));
  return kFailedStatus;
}

std::string counted(std::size_t count, std::string_view one, std::string_view many) {
  return fmt::format("{} {}", count, count == 1 ? one : many);
}

std::string size_text(std::uint64_t bytes) {
  constexpr double kUnit = 1024;
  const double kibibytes = static_cast<double>(bytes) / kUnit;
  return kibibytes < kUnit ? fmt::format("{:.0f} KiB", kibibytes)
                           : fmt::format("{:.1f} MiB", kibibytes / kUnit);
}

std::string usage_text(cache::Store::Usage usage) {
  return counted(usage.entry_count, "entry", "entries") + ", " + size_text(usage.bytes);
}

// On standard error, if that is a terminal.
class ProgressBar {
 public:
  explicit ProgressBar(std::size_t total) : total_(total) {}
  ProgressBar(const ProgressBar&) = delete;
  ProgressBar& operator=(const ProgressBar&) = delete;
  ~ProgressBar() {
    if (is_shown_) write_error("\r\x1b[K");
  }

  void show(std::size_t done) {
    constexpr std::size_t kWidth = 30;
    const Hold hold(mutex_);
    const std::size_t percent = 100 * done / total_;
    if (!is_shown_ || percent < next_percent_) return;
    next_percent_ = percent + 1;
    write_error(fmt::format("\r[{:<{}}] {} of {} functions", std::string(kWidth * done / total_, '#'), kWidth,
                            done, total_));
  }

 private:
  const std::size_t total_;
  const bool is_shown_ = isatty(kStandardError) != 0;
  Mutex mutex_;
  std::size_t next_percent_ CLAUSE_GUARDED_BY(mutex_) = 0;
};

int carry_out_plan(engine::Engine& engine, const engine::WarmPlan& plan, Clock::time_point start) {
  const cache::Store& store = engine.loader().store();
  std::error_code error;
  {
    ProgressBar bar(plan.function_count);
    error = engine::warm(engine, plan, std::bind_front(&ProgressBar::show, &bar));
  }
  if (error)
    return complain(fmt::format("cannot write to {}: {}", store.settings().folder.string(), error.message()));
  say(fmt::format("Compiled {} ({}) in {:.1f} s; {} already warm.\n",
                  counted(plan.modules.size(), "module", "modules"),
                  counted(plan.function_count, "function", "functions"),
                  std::chrono::duration<double>(Clock::now() - start).count(), plan.ready.size()));
  for (const auto& [module, cause] : plan.left_out) say(fmt::format("Left out {}: {}\n", module, cause));
  const auto is_evicted = [&](const engine::StoredModule* module) {
    return store.read(module->entry_name()).bytes().empty();
  };
  if (std::ranges::any_of(plan.modules, is_evicted))
    return complain("the code does not fit in the cache: raise CLAUSE_CACHE_LIMIT");
  return plan.failed_count == 0
             ? 0
             : complain(counted(plan.failed_count, "file has errors", "files have errors"));
}

}  // namespace

int warm_files(engine::Engine& engine, std::span<const std::filesystem::path> files) {
  const Clock::time_point start = Clock::now();
  const cache::Store& store = engine.loader().store();
  if (const std::string objection = store.objection(); !objection.empty())
    return complain(fmt::format("cannot use the cache {}: {}", store.settings().folder.string(), objection));
  return carry_out_plan(engine, engine::plan_warming(engine, files, true), start);
}

int warm_library(engine::Engine& engine) {
  const Clock::time_point start = Clock::now();
  const engine::WarmPlan plan = engine::plan_warming(engine, engine.library().core_files(), false);
  std::vector<Digest> kept;
  kept.reserve(plan.ready.size());
  for (const engine::StoredModule* module : plan.ready) kept.push_back(module->entry_name());
  std::ignore = engine.loader().store().clear(kept);
  return carry_out_plan(engine, plan, start);
}

int show_cache(const engine::Options& options) {
  const cache::Store store(options.cache);
  const cache::Store installed(engine::installed_cache(options.library));
  say(fmt::format("folder:  {}\n", store.settings().folder.string()));
  if (const std::string objection = store.objection(); !objection.empty())
    say(fmt::format("unused:  {}\n", objection));
  say(fmt::format("holds:   {}\nlimit:   {}\nlibrary: {} in {}\n", usage_text(store.usage()),
                  size_text(store.settings().limit_bytes), usage_text(installed.usage()),
                  installed.settings().folder.string()));
  return 0;
}

int clear_cache(const engine::Options& options) {
  const cache::Store store(options.cache);
  const auto removed = store.clear();
  if (!removed)
    return complain(
        fmt::format("cannot clear {}: {}", store.settings().folder.string(), removed.error().message()));
  say(fmt::format("Removed {}.\n", usage_text(*removed)));
  return 0;
}

void report_statistics(engine::Engine& engine) {
  const std::vector<const engine::StoredModule*> modules = engine.loader().modules();
  const auto total = [&](Work work) {
    std::size_t count = 0;
    double milliseconds = 0;
    for (const engine::StoredModule* module : modules) {
      count += module->statistics.count(work);
      milliseconds += module->statistics.milliseconds(work);
    }
    return fmt::format("{:6} {:8.1f} ms", count, milliseconds);
  };
  std::string text = fmt::format("{:20}{:>18}{:>20}\n", "", "from the cache", "compiled");
  const auto add_row = [&](std::string_view label, Work cached, Work compiled) {
    text += fmt::format("{:20}{}  {}\n", label, total(cached), total(compiled));
  };
  add_row("modules", Work::kModuleCached, Work::kModuleRead);
  add_row("baseline functions", Work::kBaselineCached, Work::kBaselineCompiled);
  add_row("optimised functions", Work::kOptimisedCached, Work::kOptimisedCompiled);
  for (const engine::StoredModule* module : modules) {
    const std::array counts = {module->statistics.count(Work::kModuleRead),
                               module->statistics.count(Work::kBaselineCompiled),
                               module->statistics.count(Work::kOptimisedCompiled)};
    if (std::ranges::max(counts) == 0) continue;
    text += fmt::format("compiled {}: {}{} baseline, {} optimised\n", atom_name(module->name),
                        counts[0] != 0 ? "source read, " : "", counts[1], counts[2]);
  }
  write_error(text);
}

}  // namespace clause::cli
