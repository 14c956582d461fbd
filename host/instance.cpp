#include "host/instance.h"

#include "drivers/drivers.h"
#include "rt/base/check.h"
#include "rt/base/standard_streams.h"

namespace clause::host {

namespace fs = std::filesystem;

fs::path library_of(const fs::path& binary) {
  std::error_code error;
  return fs::canonical(binary, error).parent_path().parent_path() / "lib/clause";
}

bool is_library(const fs::path& folder) {
  std::error_code error;
  return fs::is_directory(folder / "otp/lib", error);
}

Instance::Instance(const RuntimeOptions& runtime_options, const engine::Options& engine_options)
    : runtime_(runtime_options), engine_(runtime_.code(), engine_options) {
  drivers::install(runtime_);
}

const Module* Instance::add(const engine::Loaded& loaded) {
  const Module* const module = engine::Engine::report(loaded);
  if (module != nullptr) runtime_.code().add(*module);
  return module;
}

// Calls clause_main:Function(Module) in the main process.
int Instance::run(Term function, const Module& module) {
  engine_.begin_program(module);
  Process& main = create({"clause_main"_atom, function, 1}, module.name);
  main.slot.group_leader = standard_output();
  return runtime_.executor().run(main);
}

SliceEnd Instance::invoke(const Mfa& function, std::span<const Term> arguments, Heap& heap) {
  Executor& executor = runtime_.executor();
  const SliceEnd end = executor.invoke(executor.first_worker(), function, arguments, heap, standard_output());
  flush_standard_output();
  return end;
}

void Instance::release_processes() {
  Executor& executor = runtime_.executor();
  const bool had_logger = runtime_.services().is_started("logger"_atom);
  executor.release_processes();
  Heap heap;
  if (had_logger)
    executor.invoke(executor.first_worker(), {"clause_boot"_atom, "forget_logger"_atom, 0}, {}, heap);
  standard_output_ = Term::none();
}

Process& Instance::create(const Mfa& function, Term argument) {
  Process* const process = runtime_.executor().create(runtime_.code().export_of(function), {&argument, 1});
  check(process != nullptr, "an invocation frees its own place among the processes");
  return *process;
}

Term Instance::start_io_server(Term name, Term descriptor) {
  Process& server = create({"clause_stdio"_atom, "run"_atom, 1}, descriptor);
  server.slot.group_leader = server.pid;
  runtime_.signals().register_name(name, server.pid);
  runtime_.executor().add_server(server);
  return server.pid;
}

Term Instance::standard_output() {
  if (standard_output_.is_none()) {
    standard_output_ = start_io_server("user"_atom, Term::small(kStandardOutput));
    start_io_server("standard_error"_atom, Term::small(kStandardError));
  }
  return standard_output_;
}

}  // namespace clause::host
