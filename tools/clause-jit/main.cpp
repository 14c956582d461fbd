// clause-jit: runs or checks Erlang source.
#include <fcntl.h>
#include <fmt/format.h>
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
#include "tools/clause-jit/command_line.h"

namespace clause::cli {
namespace {

namespace fs = std::filesystem;

constexpr int kCheckFailedStatus = 1;

int run_file(host::Instance& instance) {
  const fs::path file = instance.runtime().options().program_file;
  syntax::Options reading = instance.library().reading_options(file);
  reading.is_program = true;
  const Module* module = instance.load(syntax::read_module(file, reading));
  if (module == nullptr) return kProgramFailureStatus;
  if (!host::exports_main(*module)) {
    write_error(
        fmt::format("{}: module {} does not export main/1\n", file.string(), atom_name(module->name)));
    return kProgramFailureStatus;
  }
  return instance.run_main(*module);
}

int evaluate(host::Instance& instance, std::string_view expressions) {
  const Module* module =
      instance.load(syntax::read_expressions(expressions, instance.library().reading_options({})));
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

int check_paths(engine::Engine& engine, const Command& command) {
  int status = 0;
  for (const fs::path& path : command.checked_paths) {
    const std::vector<fs::path> files = source_files(path);
    if (files.empty()) status = kCheckFailedStatus;
    for (const fs::path& file : files) {
      syntax::Options reading = engine.library().reading_options(file);
      reading.wants_warnings = true;
      const engine::SourceModule* module =
          engine.adopt(syntax::read_module(file, reading), engine.library().owns(file));
      if (module == nullptr) status = kCheckFailedStatus;
      if (module != nullptr && command.compiles_checked) engine.compile_all(*module);
    }
  }
  return status;
}

[[noreturn]] void carry_out(Command command) {
  command.engine.library = host::library_of("/proc/self/exe");
  if (!host::is_library(command.engine.library)) {
    runtime_failure(fmt::format("OTP's sources are not in {}: run tools/build",
                                (command.engine.library / "otp").string()));
  }
  host::Instance instance(command.runtime, command.engine);
  int status = 0;
  switch (command.action) {
    case Command::Action::kRun: status = run_file(instance); break;
    case Command::Action::kEvaluate: status = evaluate(instance, command.expressions); break;
    case Command::Action::kCheck: status = check_paths(instance.engine(), command); break;
  }
  if (const int error = flush_standard_output(); error != 0)
    runtime_failure("cannot write to standard output: " + std::generic_category().message(error));
  // Exit waits neither for the optimiser nor for memory to be freed piece by piece.
  std::_Exit(status);
}

// Undoes what a parent may have left, and a filter cannot work with.
void restore_surroundings() {
  std::signal(SIGPIPE, SIG_DFL);
  std::signal(SIGCHLD, SIG_DFL);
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
  std::raise(number);
  std::abort();
}

}  // namespace
}  // namespace clause::cli

int main(int argc, char** argv) {
  std::set_new_handler([] { clause::runtime_failure("out of memory"); });
  clause::install_gmp_allocator();
  auto command = clause::cli::parse_command_line({argv, static_cast<std::size_t>(argc)});
  if (!command) return command.error();
  clause::cli::restore_surroundings();
  const sigset_t stops = clause::cli::block_stop_signals();
  const clause::Thread worker([&] { clause::cli::carry_out(std::move(*command)); });
  clause::cli::end_at_signal(stops);
}
