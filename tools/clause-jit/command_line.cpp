#include "tools/clause-jit/command_line.h"

#include <CLI/CLI.hpp>

#include "jit/engine/code_maker.h"
#include "jit/passes/pipeline.h"
#include "rt/base/check.h"

namespace clause::cli {
namespace {

constexpr std::string_view kUsage = R"(Usage:
  clause-jit [OPTIONS] FILE [ARGS...]     call main/1 in FILE, with ARGS as a list of strings
  clause-jit [OPTIONS] -e EXPRESSIONS     evaluate, and print the last value
  clause-jit check [OPTIONS] PATH...      report errors and warnings; run nothing
  clause-jit warm [OPTIONS] PATH...       compile files or folders into the cache, optimised; run nothing
  clause-jit cache info | clear           show or empty the cache
)";

constexpr std::array<std::string_view, 2> kReservedCommands = {"profile", "test"};

class Help : public CLI::Formatter {
 public:
  std::string make_usage(const CLI::App* /*app*/, std::string /*name*/) const override {
    return std::string(kUsage);
  }
};

// An option that takes one value each time, and may be given many times.
template <typename Values>
CLI::Option* add_repeated(CLI::App& app, const char* name, const char* type, Values& values,
                          const char* help) {
  return app.add_option(name, values, help)->allow_extra_args(false)->type_name(type);
}

void add_source_options(CLI::App& app, Command& command) {
  engine::Options& engine = command.engine;
  add_repeated(app, "--path", "DIR", engine.module_folders, "A folder of modules; may repeat")
      ->check(CLI::ExistingDirectory.description(""));
  add_repeated(app, "-I", "DIR", engine.include_folders, "A folder of headers; may repeat");
  add_repeated(app, "-D", "NAME[=VALUE]", engine.defines, "Define a macro; may repeat");
}

void add_cache_limit(CLI::App& app, Command& command) {
  app.add_option("--cache-limit", command.engine.cache.limit_bytes,
                 "The most that the cache holds; 1G by default")
      ->envname("CLAUSE_CACHE_LIMIT")
      ->type_name("SIZE")
      ->transform(CLI::AsSizeValue(false).description(""));
}

void add_run_options(CLI::App& app, Command& command) {
  app.add_flag_callback(
      "--no-cache", [&command] { command.engine.cache.folder.clear(); },
      "Neither read nor write the user's cache");
  app.add_flag("--stats", command.reports_statistics,
               "At the end, report what was compiled and what was cached");
}

void add_runtime_options(CLI::App& app, RuntimeOptions& runtime) {
  app.add_option("--schedulers", runtime.schedulers, "Workers; by default one for each processor")
      ->type_name("N")
      ->check(CLI::Range(std::size_t{1}, RuntimeOptions::kMaxSchedulers).description(""));
  app.add_option("--max-heap", runtime.max_heap_bytes,
                 "The most live data that one process may hold, as 8M or 2G")
      ->type_name("SIZE")
      ->transform(CLI::AsSizeValue(false).description(""))
      ->check(CLI::PositiveNumber.description(""));
  app.add_option("--max-processes", runtime.max_processes, "The most processes alive at once")
      ->type_name("N")
      ->capture_default_str()
      ->check(CLI::Range(ProcessTable::kMinLimit, ProcessTable::kMaxLimit).description(""));
}

void add_compiler_options(CLI::App& app, Command& command) {
  constexpr const char* kGroup = "Looking into the compiler";
  engine::Options& engine = command.engine;
  const auto choose_tier = [&engine](const std::string& name) {
    engine.tiers = name == "baseline" ? engine::Tiers::kBaseline : engine::Tiers::kOptimised;
  };
  const std::vector<std::string> passes(passes::kOptionalPasses.begin(), passes::kOptionalPasses.end());
  for (CLI::Option* option : {
           app.add_option_function<std::string>("--tier", choose_tier, "Use only that tier")
               ->check(CLI::IsMember({"baseline", "optimised"}))
               ->type_name("TIER"),
           add_repeated(app, "--dump", "STAGE", engine.dumped_stages,
                        "Write each function after that stage; may repeat")
               ->check(CLI::IsMember(engine::stage_names())),
           app.add_option("--dump-only", engine.dump_filter,
                          "Dump only the functions whose m:f/a contains this"),
           add_repeated(app, "--disable-pass", "PASS", engine.disabled_passes, "Leave a pass out; may repeat")
               ->check(CLI::IsMember(passes)),
           app.add_option("--hot-after", engine.hot_after, "Optimise what has been entered this often")
               ->type_name("N")
               ->capture_default_str(),
           app.add_flag("--optimise-in-foreground", engine.optimises_in_foreground,
                        "Wait for the optimiser, so that runs repeat exactly"),
           app.add_flag("--verify", engine.verifies, "Verify the IR after every pass"),
           app.add_flag("--stress", command.runtime.stress, "Suspend and collect at every safepoint"),
           app.add_flag("--perf-map", engine.writes_perf_map, "Name generated code for Linux perf"),
       }) {
    option->group(kGroup);
  }
}

void take_program(std::vector<std::string> rest, bool has_expressions, Command& command) {
  if (!rest.empty() && rest[0] == "--") {
    rest.erase(rest.begin());
  } else if (!rest.empty() && rest[0].starts_with('-')) {
    throw CLI::ParseError("unknown option " + rest[0], kUsageStatus);
  }
  if (has_expressions) {
    if (!rest.empty()) throw CLI::ParseError("-e takes no FILE, but was given " + rest[0], kUsageStatus);
    command.action = Command::Action::kEvaluate;
    return;
  }
  if (rest.empty()) throw CLI::ParseError("no FILE to run", kUsageStatus);
  if (std::error_code error; std::ranges::find(kReservedCommands, rest[0]) != kReservedCommands.end() &&
                             !std::filesystem::is_regular_file(rest[0], error)) {
    throw CLI::ParseError("the command " + rest[0] + " is not supported yet", kUsageStatus);
  }
  command.runtime.program_file = rest[0];
  command.runtime.program_arguments.assign(rest.begin() + 1, rest.end());
  const std::filesystem::path folder = std::filesystem::path(rest[0]).parent_path();
  command.engine.program_folders = {folder.empty() ? "." : folder};
}

// Each of these adds a command's options, and gives what to do once they are parsed.

std::function<void()> define_run(CLI::App& app, Command& command) {
  app.prefix_command();
  const CLI::Option* const expressions =
      app.add_option("-e", command.expressions, "Expressions to evaluate")->type_name("EXPRESSIONS");
  add_source_options(app, command);
  add_run_options(app, command);
  add_runtime_options(app, command.runtime);
  add_compiler_options(app, command);
  return [&, expressions] { take_program(app.remaining(), expressions->count() != 0, command); };
}

std::function<void()> define_check(CLI::App& app, Command& command) {
  app.add_option("PATH", command.paths, "A file, or a folder of .erl files")->required();
  app.add_flag("--compile", command.compiles_checked, "Also compile every function");
  add_source_options(app, command);
  add_run_options(app, command);
  add_runtime_options(app, command.runtime);
  add_compiler_options(app, command);
  return [&] { command.action = Command::Action::kCheck; };
}

std::function<void()> define_warm(CLI::App& app, Command& command) {
  CLI::Option* const paths = app.add_option("PATH", command.paths, "A file, or a folder of .erl files");
  const CLI::Option* const library = app.add_flag("--library")
                                         ->description("Compile the library into the installation instead")
                                         ->excludes(paths);
  add_source_options(app, command);
  add_runtime_options(app, command.runtime);
  return [&, library] {
    if (library->count() == 0 && command.paths.empty()) throw CLI::RequiredError("PATH");
    command.engine.cache.checks_whole_entries = true;
    command.action = library->count() != 0 ? Command::Action::kWarmLibrary : Command::Action::kWarm;
  };
}

std::function<void()> define_cache(CLI::App& app, Command& command) {
  const CLI::Option* const what = app.add_option("WHAT")->required()->check(CLI::IsMember({"info", "clear"}));
  return [&, what] {
    command.action =
        what->as<std::string>() == "info" ? Command::Action::kShowCache : Command::Action::kClearCache;
  };
}

}  // namespace

std::expected<Command, int> parse_command_line(std::span<char*> words) {
  Command command;
  command.engine.verifies = kDebugBuild;
  command.engine.cache.folder = cache::user_cache_folder();
  CLI::App app("Runs Erlang source as native code.", "clause-jit");
  app.formatter(std::make_shared<Help>());
  app.set_version_flag("--version", "clause-jit " CLAUSE_VERSION);

  const std::string_view first = words.size() > 1 ? words[1] : "";
  const auto define = first == "check"   ? define_check
                      : first == "warm"  ? define_warm
                      : first == "cache" ? define_cache
                                         : define_run;
  if (define != define_run) words = words.subspan(1);
  const std::function<void()> finish = define(app, command);
  add_cache_limit(app, command);

  try {
    app.parse(static_cast<int>(words.size()), words.data());
    finish();
  } catch (const CLI::Success& request) {
    return std::unexpected(app.exit(request));
  } catch (const CLI::ParseError& error) {
    std::fprintf(stderr, "clause-jit: %s (see clause-jit --help)\n", error.what());
    return std::unexpected(kUsageStatus);
  }
  return command;
}

}  // namespace clause::cli
