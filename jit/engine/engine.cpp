#include "jit/engine/engine.h"

#include "rt/executor/report.h"

namespace clause::engine {

Engine::Engine(CodeTable& code, Options options) : options_(std::move(options)), code_(code) {
  code.set_source(*this);
}

SourceModule* Engine::adopt(syntax::Result source, bool is_library) {
  for (const syntax::Diagnostic& diagnostic : source.diagnostics) write_error(diagnostic.render());
  if (source.module == nullptr) return nullptr;
  return modules_
      .emplace_back(std::make_unique<SourceModule>(compiler_, code_, std::move(source), is_library))
      .get();
}

Module* Engine::find(Term name) {
  const std::optional<std::filesystem::path> file = library_.find_module(atom_name(name));
  if (!file || broken_modules_.contains(name)) return nullptr;
  SourceModule* const module =
      adopt(syntax::read_module(*file, library_.reading_options(*file)), library_.owns(*file));
  if (module == nullptr) broken_modules_.insert(name);
  return module;
}

void Engine::compile_all(const SourceModule& module) {
  for (Function* function : module.functions) {
    for (ir::Procedure* member : module.family_of(static_cast<ir::Procedure&>(*function)))
      compiler_.make_callable(*member);
  }
}

}  // namespace clause::engine
