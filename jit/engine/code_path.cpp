#include "jit/engine/code_path.h"

#include "jit/engine/engine.h"
#include "rt/executor/mail.h"
#include "rt/runtime.h"
#include "rt/term/construct.h"
#include "rt/term/resource.h"
#include "rt/term/text.h"

namespace clause::engine {
namespace {

// A version that has been read and not yet loaded.
struct Prepared final : Resource {
  explicit Prepared(const Module* version) : module(version) {}

  std::atomic<const Module*> module;
};

Engine& engine_of(Process& process) { return static_cast<Engine&>(process.runtime.code().source()); }

Term get_path(Process& process) {
  ListBuilder list(process.heap);
  for (const std::string& folder : engine_of(process).library().path())
    list.push(make_string(process.heap, folder));
  return list.finish();
}

Term set_path(Process& process, Term list) {
  std::vector<std::string> folders;
  for (; list.is_cons(); list = list.tail()) {
    std::optional<std::string> folder = string_to_utf8(list.head());
    if (!folder) return process.badarg();
    folders.push_back(std::move(*folder));
  }
  engine_of(process).library().set_path(folders);
  return boolean(true);
}

Term root_folder(Process& process) {
  return make_string(process.heap, engine_of(process).library().otp_root().native());
}

// A file's name from the root, where it is relative to the folder that the program started in.
Term absolute_name(Process& process, Term name) {
  const std::optional<std::string> file = string_to_utf8(name);
  return file ? make_string(process.heap, engine_of(process).library().absolute(*file).native())
              : process.badarg();
}

Term find_source(Process& process, Term name) {
  if (!name.is_atom()) return process.badarg();
  const Library& library = engine_of(process).library();
  const std::optional<SourceFile> file = library.find_module(atom_name(name));
  return file ? make_string(process.heap, library.absolute(file->path).native()) : "non_existing"_atom;
}

// {Prepared, Name, Md5, HasOnLoad}, or `error` after writing the diagnostics. `source` is a module or a file.
Term prepare(Process& process, Term source) {
  const std::optional<std::string> file = string_to_utf8(source);
  if (!source.is_atom() && !file) return process.badarg();
  process.runtime.executor().before_long_pause(process);
  Loader& loader = engine_of(process).loader();
  const Module* const module =
      Engine::report(file ? loader.load_file(*file) : loader.load_module(source).value_or(Loaded()));
  if (module == nullptr) return "error"_atom;
  return tuple_of(process.heap,
                  make_resource<Prepared>(process.heap, new_reference_number(process), 0, module),
                  module->name, module->md5, boolean(module->on_load != nullptr));
}

// False if some old version has not been purged. Each can be loaded once.
Term install(Process& process, Term list) {
  std::vector<const Module*> modules;
  std::vector<Prepared*> taken;
  for (; list.is_cons(); list = list.tail()) {
    Prepared* const prepared = taken.emplace_back(resource_of<Prepared>(list.head()));
    if (prepared == nullptr || modules.emplace_back(prepared->module.exchange(nullptr)) == nullptr)
      return process.badarg();
  }
  if (process.runtime.code().add(modules)) return boolean(true);
  for (std::size_t i = 0; i < taken.size(); ++i) taken[i]->module = modules[i];
  return boolean(false);
}

// As a call would load it.
Term load_if_absent(Process& process, Term name) {
  return name.is_atom() ? boolean(find_or_load_module(process, name) != nullptr) : process.badarg();
}

constexpr Builtin kRows[] = {
    builtin<"clause_code", "get_path", get_path>(kReads, Type::kList),
    builtin<"clause_code", "set_path", set_path>(kImpure, Type::kBoolean),
    builtin<"clause_code", "root_folder", root_folder>(kReads, Type::kList),
    builtin<"clause_code", "absolute_name", absolute_name>(kReads, Type::kList),
    builtin<"clause_code", "find_source", find_source>(kReads),
    builtin<"clause_code", "prepare", prepare>(kImpure),
    builtin<"clause_code", "install", install>(kImpure, Type::kBoolean),
    builtin<"clause_code", "load_if_absent", load_if_absent>(kImpure, Type::kBoolean),
};

}  // namespace

std::span<const Builtin> code_path_builtins() { return kRows; }

}  // namespace clause::engine
