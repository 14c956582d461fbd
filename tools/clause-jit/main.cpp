// clause-jit: runs, checks or warms Erlang source.
#include <fcntl.h>
#include <fmt/format.h>
#ifdef CLAUSE_USES_MIMALLOC
#include <mimalloc.h>
#endif
#include <unistd.h>

#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <cstring>

#include "host/instance.h"
#include "rt/base/check.h"
#include "rt/base/standard_streams.h"
#include "rt/executor/report.h"
#include "rt/term/bignum.h"
#include "tools/clause-jit/cache_commands.h"
#include "tools/clause-jit/command_line.h"

namespace clause::cli {
namespace {

namespace fs = std::filesystem;

// For a signal, which ends the program from another thread.
std::atomic<engine::Engine*> running_engine = nullptr;

int run_file(host::Instance& instance) {
  const fs::path file = instance.runtime().options().program_file;
  const Module* module = instance.add(instance.engine().loader().load_program(file));
  if (module == nullptr) return kProgramFailureStatus;
  if (!exports_main(*module)) {
    write_error(
        fmt::format("{}: module {} does not export main/1\n", file.string(), atom_name(module->name)));
    return kProgramFailureStatus;
  }
  return instance.run_main(*module);
}

int evaluate(host::Instance& instance, std::string_view expressions) {
  const Module* module = instance.add(instance.engine().loader().load_expressions(expressions));
  return module == nullptr ? kProgramFailureStatus : instance.run_expressions(*module);
}

// The path itself, unless it is a folder.
std::vector<fs::path> source_files(const fs::path& path) {
  std::error_code error;
  if (!fs::is_directory(path, error)) return {path};
  std::vector<fs::path> files;
  for (fs::recursive_directory_iterator at(path, error); !error && at != fs::recursive_directory_iterator();
       at.increment(error)) {
    if (at->path().extension() == ".erl") files.push_back(at->path());
  }
  if (error || files.empty()) {
    write_error(
        fmt::format("{}: {}\n", path.string(), error ? error.message() : "the folder has no .erl files"));
    return {};
  }
  std::ranges::sort(files);
  return files;
}

// False, with the cause reported, if some path gives none.
bool list_files(const Command& command, std::vector<fs::path>& files) {
  bool has_all = true;
  for (const fs::path& path : command.paths) {
    const std::vector<fs::path> found = source_files(path);
    files.insert(files.end(), found.begin(), found.end());
    has_all = has_all && !found.empty();
  }
  return has_all;
}

int check_files(engine::Engine& engine, std::span<const fs::path> files, bool compiles) {
  int status = 0;
  for (const fs::path& path : files) {
    const engine::SourceFile file = engine.library().classify(path);
    syntax::Options reading = engine.library().reading_options(file);
    reading.wants_warnings = true;
    syntax::Result source = syntax::read_module(path, reading);
    if (source.module == nullptr) status = kFailedStatus;
    if (!compiles) source.module.reset();
    if (const auto* module =
            engine::Engine::report(engine.loader().adopt(std::move(source), file.is_library))) {
      for (ir::Procedure& procedure : module->procedures()) engine.compiler().make_callable(procedure);
    }
  }
  return status;
}

int perform(const Command& command, host::Instance& instance, std::span<const fs::path> files) {
  using enum Command::Action;
  switch (command.action) {
    case kRun: return run_file(instance);
    case kEvaluate: return evaluate(instance, command.expressions);
    case kCheck: return check_files(instance.engine(), files, command.compiles_checked);
    case kWarm: return warm_files(instance.engine(), files);
    case kWarmLibrary: return warm_library(instance.engine());
    case kShowCache: return show_cache(command.engine);
    case kClearCache: return clear_cache(command.engine);
  }
  std::unreachable();
}

[[noreturn]] void carry_out(Command command) {
  engine::Options& options = command.engine;
  options.library = host::library_of("/proc/self/exe");
  if (!host::is_library(options.library)) {
    runtime_failure(
        fmt::format("OTP's sources are not in {}: run tools/build", (options.library / "otp").string()));
  }
  if (command.action == Command::Action::kWarmLibrary)
    options.cache = engine::installed_cache(options.library);
  std::vector<fs::path> files;
  const bool has_all_files = list_files(command, files);
  // A run finds modules beside its FILE, so warming does.
  for (const fs::path& file : files) {
    const fs::path folder = file.has_parent_path() ? file.parent_path() : ".";
    if (std::ranges::find(options.program_folders, folder) == options.program_folders.end())
      options.program_folders.push_back(folder);
  }

  host::Instance instance(command.runtime, options);
  const bool runs = command.action == Command::Action::kRun || command.action == Command::Action::kEvaluate;
  if (runs) running_engine = &instance.engine();
  const int status = std::max(perform(command, instance, files), has_all_files ? 0 : kFailedStatus);
  if (runs) instance.engine().save();
  if (command.reports_statistics) report_statistics(instance.engine());
  if (const int error = flush_standard_output(); error != 0)
    runtime_failure("cannot write to standard output: " + std::generic_category().message(error));
  // Exit waits neither for the optimiser nor for memory to be freed piece by piece.
  std::_Exit(status);
}

// Undoes what a parent may have left, and a filter cannot work with.
void restore_surroundings() {
  std::signal(SIGPIPE, SIG_DFL);
  std::signal(SIGCHLD, SIG_DFL);
  // A limit on the size of files is then an error, as a full disk is.
  std::signal(SIGXFSZ, SIG_IGN);
  // A file that took the number of a closed stream would get its output. Writing to these fails instead.
  for (int descriptor = 0; descriptor <= kStandardError; ++descriptor) {
    if (fcntl(descriptor, F_GETFD) == -1) open("/dev/null", O_RDONLY);
  }
}

// Those that are not ignored. Threads inherit the block, so only end_at_signal() sees them.
sigset_t block_stop_signals() {
  sigset_t stops;
  sigemptyset(&stops);
  for (const int number : {SIGINT, SIGTERM, SIGHUP, SIGQUIT, SIGUSR1, SIGUSR2}) {
    struct sigaction action{};
    if (sigaction(number, nullptr, &action) == 0 && action.sa_handler != SIG_IGN) sigaddset(&stops, number);
  }
  pthread_sigmask(SIG_BLOCK, &stops, nullptr);
  return stops;
}

// Flushes the program's output, and then dies of the signal, so that the shell sees why.
[[noreturn]] void end_at_signal(const sigset_t& stops) {
  int number = 0;
  sigwait(&stops, &number);
  pthread_sigmask(SIG_UNBLOCK, &stops, nullptr);
  alarm(1);  // in case nobody reads the output
  flush_standard_output();
  if (engine::Engine* const engine = running_engine) engine->save();
  std::raise(number);
  std::abort();
}

}  // namespace
}  // namespace clause::cli

int main(int argc, char** argv) {
#ifdef CLAUSE_USES_MIMALLOC
  // Its operator new aborts, and asks no handler.
  mi_register_error(
      [](int error, void* /*context*/) {
        if (error == ENOMEM) clause::runtime_failure("out of memory");
      },
      nullptr);
#endif
  clause::install_gmp_allocator();
  auto command = clause::cli::parse_command_line({argv, static_cast<std::size_t>(argc)});
  if (!command) return command.error();
  clause::cli::restore_surroundings();
  const sigset_t stops = clause::cli::block_stop_signals();
  const clause::Thread worker([&] { clause::cli::carry_out(std::move(*command)); });
  clause::cli::end_at_signal(stops);
}
