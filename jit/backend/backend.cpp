#include "jit/backend/backend.h"

#include <llvm/IR/Verifier.h>
#include <llvm/Support/MemoryBuffer.h>

#include <map>
#include <mutex>

#include "jit/backend/code_generator.h"
#include "jit/backend/emitter.h"
#include "jit/backend/linker.h"

#include "rt/base/check.h"

namespace clause::backend {
namespace {

std::string text_of(const llvm::Module& module) {
  std::string text;
  llvm::raw_string_ostream(text) << module;
  return text;
}

void require_valid(const llvm::Module& module) {
  std::string faults;
  llvm::raw_string_ostream stream(faults);
  if (llvm::verifyModule(module, &stream)) internal_error(faults + text_of(module));
}

}  // namespace

struct Backend::State {
  // What one thread needs to compile.
  struct Workshop {
    explicit Workshop(Style style) : generator(style) {}

    CodeGenerator generator;
    Linker linker;
  };

  std::unique_ptr<Workshop> take_workshop(Style style) {
    std::unique_lock lock(mutex);
    std::vector<std::unique_ptr<Workshop>>& free = idle[style];
    if (free.empty()) {
      lock.unlock();
      return std::make_unique<Workshop>(style);
    }
    std::unique_ptr<Workshop> workshop = std::move(free.back());
    free.pop_back();
    return workshop;
  }

  template <typename Emit>
  MachineCode compile_in(Workshop& workshop, Style style, const Function& function, Emit emit) const {
    CodeGenerator& generator = workshop.generator;
    const std::unique_ptr<llvm::Module> module = generator.new_module();
    const auto show = [&](std::string_view stage, const std::function<std::string()>& text) {
      if (options.observe) options.observe(stage, function, text);
    };

    // Not its own name, which may hold any character.
    const std::string symbol = "function";
    Imports imports;
    emit(*module, symbol, imports);
    if (options.verifies) require_valid(*module);
    show(kStages[0], [&] { return text_of(*module); });
    if (style != Style::kBaseline) {
      generator.optimise(*module);
      show(kStages[1], [&] { return text_of(*module); });
    }
    show(kStages[2], [&] { return generator.assembly(*module); });
    return workshop.linker.link(generator.object_file(*module), symbol, imports);
  }

  template <typename Emit>
  MachineCode compile(Style style, const Function& function, Emit emit) {
    std::unique_ptr<Workshop> workshop = take_workshop(style);
    MachineCode code = compile_in(*workshop, style, function, emit);
    const std::scoped_lock lock(mutex);
    idle[style].push_back(std::move(workshop));
    return code;
  }

  Options options;
  std::mutex mutex;
  std::map<Style, std::vector<std::unique_ptr<Workshop>>> idle;
};

Backend::Backend(Options options) : state_(std::make_unique<State>(std::move(options))) {}
Backend::~Backend() = default;

MachineCode Backend::compile_baseline(const ir::Body& body) {
  const auto emit = [&](llvm::Module& module, const std::string& symbol, Imports& imports) {
    emit_baseline(body, module, symbol, imports);
  };
  return state_->compile(Style::kBaseline, *body.graph->function, emit);
}

MachineCode Backend::compile_optimised(const ir::Graph& graph, Style style, OptimisedCode& code) {
  const auto emit = [&](llvm::Module& module, const std::string& symbol, Imports& imports) {
    emit_optimised(graph, module, symbol, imports, code);
  };
  return state_->compile(style, *graph.function, emit);
}

}  // namespace clause::backend
