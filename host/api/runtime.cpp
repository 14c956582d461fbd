// clause.h: runtimes, modules, and running Erlang.
#include <dlfcn.h>

#include "host/api/arena.h"
#include "host/api/call_thread.h"
#include "host/instance.h"
#include "rt/executor/report.h"
#include "rt/process/exception.h"

struct CLAUSE_Runtime {  // NOLINT(readability-identifier-naming)
  clause::host::CallThread thread;
  // Made, used and destroyed on that thread. Arenas hold it weakly.
  std::shared_ptr<clause::host::Instance> instance;
};

namespace clause::host {
namespace {

namespace fs = std::filesystem;

// Found at load time: the library's own name may be relative, and the host may change its folder.
const fs::path default_library = [] {
  Dl_info own{};
  dladdr(reinterpret_cast<const void*>(&library_of), &own);
  return library_of(own.dli_fname);
}();

// A newer host's struct is understood as long as it asks for nothing that is unknown here.
bool is_understood(const CLAUSE_Options& options) {
  constexpr std::size_t kMaxSize = 4096;
  if (options.size < sizeof options || options.size > kMaxSize) return false;
  const std::span unknown(reinterpret_cast<const char*>(&options + 1), options.size - sizeof options);
  return std::ranges::all_of(unknown, [](char byte) { return byte == 0; });
}

std::optional<RuntimeOptions> runtime_options(const CLAUSE_Options& given) {
  RuntimeOptions options{.schedulers = given.schedulers};
  if (given.max_processes != 0) options.max_processes = given.max_processes;
  if (given.max_heap_bytes != 0) options.max_heap_bytes = given.max_heap_bytes;
  const bool is_valid = options.schedulers <= RuntimeOptions::kMaxSchedulers &&
                        options.max_processes >= ProcessTable::kMinLimit &&
                        options.max_processes <= ProcessTable::kMaxLimit;
  return is_valid ? std::optional(options) : std::nullopt;
}

std::span<const char* const> until_null(const char* const* list) {
  std::size_t count = 0;
  while (list != nullptr && list[count] != nullptr) ++count;
  return {list, count};
}

fs::path absolute_path(const char* path) {
  std::error_code error;
  return fs::absolute(path, error);
}

engine::Options engine_options(const CLAUSE_Options& given) {
  engine::Options options{
      .library = given.library == nullptr ? default_library : absolute_path(given.library),
      .cache = {.folder = given.cache_folder == nullptr ? cache::user_cache_folder() : given.cache_folder},
      .verifies = kDebugBuild};
  for (const char* folder : until_null(given.module_folders))
    options.module_folders.push_back(absolute_path(folder));
  for (const char* folder : until_null(given.include_folders))
    options.include_folders.push_back(absolute_path(folder));
  for (const char* define : until_null(given.defines)) options.defines.emplace_back(define);
  return options;
}

CLAUSE_Status create_runtime(const CLAUSE_Options& given, CLAUSE_Runtime*& created) noexcept {
  const std::optional<RuntimeOptions> options = is_understood(given) ? runtime_options(given) : std::nullopt;
  if (!options) return CLAUSE_BAD_ARGUMENT;
  const engine::Options compiling = engine_options(given);
  if (!is_library(compiling.library)) return CLAUSE_NO_LIBRARY;
  for (const fs::path& folder : compiling.module_folders) {
    if (std::error_code error; !fs::is_directory(folder, error)) return CLAUSE_NOT_FOUND;
  }
  auto runtime = std::make_unique<CLAUSE_Runtime>();
  runtime->thread.run([&] { runtime->instance = std::make_shared<Instance>(*options, compiling); });
  created = runtime.release();
  return CLAUSE_OK;
}

CLAUSE_Status add_module(Instance& instance, syntax::Result source) {
  if (source.module == nullptr) return CLAUSE_COMPILE_ERROR;
  // Optimised code may have inlined it.
  if (instance.runtime().code().find_published(source.module->name) != nullptr) return CLAUSE_ALREADY_LOADED;
  instance.add(instance.engine().loader().adopt(std::move(source), false));
  return CLAUSE_OK;
}

void report(const syntax::Diagnostic& diagnostic, CLAUSE_DiagnosticHandler* handler, void* context) {
  const std::string text = diagnostic.render();
  if (handler == nullptr) {
    write_error(text);
    return;
  }
  const CLAUSE_Diagnostic shown{.file = diagnostic.file.c_str(),
                                .message = diagnostic.message.c_str(),
                                .report = text.c_str(),
                                .line = diagnostic.line,
                                .column = diagnostic.column,
                                .is_error = diagnostic.severity == syntax::Diagnostic::Severity::kError};
  handler(context, &shown);
}

// Without `text`, the file is read.
CLAUSE_Status load(CLAUSE_Runtime* runtime, const char* file, std::optional<std::string_view> text,
                   CLAUSE_DiagnosticHandler* handler, void* context) noexcept {
  if (runtime == nullptr || file == nullptr) return CLAUSE_BAD_ARGUMENT;
  CLAUSE_Status status = CLAUSE_OK;
  std::vector<syntax::Diagnostic> diagnostics;
  runtime->thread.run([&] {
    syntax::Options reading = runtime->instance->library().reading_options({file});
    reading.wants_warnings = handler != nullptr;
    syntax::Result source =
        text ? syntax::read_module_text(*text, file, reading) : syntax::read_module(file, reading);
    diagnostics = std::exchange(source.diagnostics, {});
    status = add_module(*runtime->instance, std::move(source));
  });
  for (const syntax::Diagnostic& diagnostic : diagnostics) report(diagnostic, handler, context);
  return status;
}

CLAUSE_Status run_main(Instance& instance, Term name, std::span<const char* const> arguments,
                       int& exit_status) {
  const Module* const module = instance.runtime().code().load(name);
  if (module == nullptr || !exports_main(*module)) return CLAUSE_NOT_FOUND;
  instance.runtime().set_command_line(std::string(atom_name(name)), {arguments.begin(), arguments.end()});
  exit_status = instance.run_main(*module);
  instance.release_processes();
  instance.runtime().set_command_line({}, {});
  return CLAUSE_OK;
}

CLAUSE_Status invoke(CLAUSE_Arena& arena, const Mfa& function, std::span<const Term> arguments,
                     CLAUSE_Outcome& outcome) {
  Instance& instance = *arena.runtime().instance;
  const SliceEnd end = instance.invoke(function, arguments, arena.heap());
  if (const std::optional<int> status = instance.runtime().executor().take_exit_status()) {
    instance.release_processes();
    outcome.value = arena.wrap(Term::small(*status));
    return CLAUSE_HALTED;
  }
  using enum SliceEnd::Reason;
  if (end.reason == kRaised) {
    outcome = {.value = arena.wrap(end.value.as_tuple()[caught::kReason]),
               .exception_class = arena.wrap(end.value.as_tuple()[caught::kClass]),
               .stack_trace = arena.wrap(stack_trace_of(arena.heap(), end.value))};
    return CLAUSE_RAISED;
  }
  if (end.reason != kReturned && end.reason != kSignalled) return CLAUSE_BUSY;
  outcome.value = arena.wrap(end.value);
  return end.reason == kReturned ? CLAUSE_OK : CLAUSE_EXITED;
}

}  // namespace
}  // namespace clause::host

using namespace clause;

const char* CLAUSE_status_text_v1(CLAUSE_Status status) {
  switch (status) {
    case CLAUSE_OK: return "ok";
    case CLAUSE_BUSY: return "the function would have waited";
    case CLAUSE_RAISED: return "the function raised an exception";
    case CLAUSE_EXITED: return "an exit signal ended the call";
    case CLAUSE_HALTED: return "the function called halt";
    case CLAUSE_BAD_ARGUMENT: return "an argument is null or not valid";
    case CLAUSE_BAD_TERM: return "not a term of this arena";
    case CLAUSE_WRONG_TYPE: return "the term is of another type";
    case CLAUSE_OUT_OF_RANGE: return "the number does not fit";
    case CLAUSE_NOT_FOUND: return "no such module, main/1 or folder";
    case CLAUSE_NO_LIBRARY: return "the library folder does not lead to OTP's sources";
    case CLAUSE_COMPILE_ERROR: return "the module cannot be read or has errors";
    case CLAUSE_ALREADY_LOADED: return "a module of that name is already loaded";
  }
  return "unknown status";
}

CLAUSE_Status CLAUSE_create_runtime_v1(const CLAUSE_Options* options, CLAUSE_Runtime** runtime) {
  static constexpr CLAUSE_Options kDefaults{.size = sizeof(CLAUSE_Options)};
  if (runtime == nullptr) return CLAUSE_BAD_ARGUMENT;
  return host::create_runtime(options != nullptr ? *options : kDefaults, *runtime);
}

void CLAUSE_destroy_runtime_v1(CLAUSE_Runtime* runtime) {
  if (runtime == nullptr) return;
  runtime->thread.run([&] { runtime->instance.reset(); });
  delete runtime;
}

CLAUSE_Status CLAUSE_load_file_v1(CLAUSE_Runtime* runtime, const char* file,
                                  CLAUSE_DiagnosticHandler* handler, void* context) {
  return host::load(runtime, file, std::nullopt, handler, context);
}

CLAUSE_Status CLAUSE_load_text_v1(CLAUSE_Runtime* runtime, const char* file, const char* text, size_t size,
                                  CLAUSE_DiagnosticHandler* handler, void* context) {
  if (text == nullptr) return CLAUSE_BAD_ARGUMENT;
  return host::load(runtime, file, std::string_view(text, size), handler, context);
}

CLAUSE_Arena* CLAUSE_create_arena_v1(CLAUSE_Runtime* runtime) {
  if (runtime == nullptr) return nullptr;
  const std::shared_ptr<host::Instance>& instance = runtime->instance;
  return new (std::nothrow)
      CLAUSE_Arena(*runtime, std::shared_ptr<const ProcessTable>(instance, &instance->runtime().processes()));
}

CLAUSE_Status CLAUSE_main_v1(CLAUSE_Runtime* runtime, const char* module, const char* const* arguments,
                             size_t count, int* exit_status) {
  const Term name = host::atom_from_host(module);
  if (runtime == nullptr || name.is_none() || exit_status == nullptr || (arguments == nullptr && count != 0))
    return CLAUSE_BAD_ARGUMENT;
  const std::span words(arguments, count);
  if (std::ranges::find(words, nullptr) != words.end()) return CLAUSE_BAD_ARGUMENT;
  CLAUSE_Status status = CLAUSE_OK;
  runtime->thread.run([&] { status = host::run_main(*runtime->instance, name, words, *exit_status); });
  return status;
}

CLAUSE_Status CLAUSE_invoke_v1(CLAUSE_Arena* arena, const char* module, const char* function,
                               const CLAUSE_Term* arguments, size_t count, CLAUSE_Outcome* outcome) {
  const Mfa name{host::atom_from_host(module), host::atom_from_host(function),
                 static_cast<std::uint32_t>(count)};
  if (!is_usable(arena) || name.module.is_none() || name.function.is_none() || count > kMaxArity ||
      (arguments == nullptr && count != 0)) {
    return CLAUSE_BAD_ARGUMENT;
  }
  CLAUSE_Status status = CLAUSE_BAD_TERM;
  arena->runtime().thread.run([&] {
    const std::optional<std::vector<Term>> terms = arena->unwrap_all(arguments, count);
    if (!terms) return;
    CLAUSE_Outcome ended{};
    status = host::invoke(*arena, name, *terms, ended);
    if (outcome != nullptr) *outcome = ended;
  });
  return status;
}
