#include "jit/engine/engine.h"

#include "jit/engine/code_path.h"
#include "rt/executor/report.h"
#include "rt/term/text.h"

namespace clause::engine {

Engine::Engine(CodeTable& code, Options options)
    : options_(std::move(options)),
      loader_(options_, code, compiler_),
      compiler_(options_, loader_, history_, [this] { save(); }) {
  static std::once_flag once;
  std::call_once(once, add_builtins, code_path_builtins());
  code.set_source(*this);
}

StoredModule* Engine::report(const Loaded& loaded) {
  for (const syntax::Diagnostic& diagnostic : loaded.diagnostics) write_error(diagnostic.render());
  if (loaded.module != nullptr) loaded.module->is_handed_out = true;
  return loaded.module;
}

Module* Engine::find(Term name) {
  const std::optional<Loaded> loaded = loader_.load_module(name);
  if (!loaded) return nullptr;
  if (loaded->module != nullptr) return report(*loaded);
  for (const syntax::Diagnostic& diagnostic : loaded->diagnostics) {
    if (const auto [text, is_new] = reported_.insert(diagnostic.render()); is_new) write_error(*text);
  }
  return nullptr;
}

void Engine::begin_program(const Module& main) {
  if (history_.is_open()) return;
  cache::ByteWriter program;
  const auto add = [&](const std::filesystem::path& path) {
    program.text(library().absolute(path).native());
  };
  add(string_to_utf8(main.source_file).value_or(""));
  std::ranges::for_each(options_.module_folders, add);
  history_.open(program.take());
  compiler_.catch_up();
}

void Engine::save() {
  const std::scoped_lock lock(saving_);
  // The history names modules, so they go first.
  for (const StoredModule* module : loader_.modules()) std::ignore = loader_.save(*module);
  history_.save(compiler_.unfinished());
}

}  // namespace clause::engine
