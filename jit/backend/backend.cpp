#include "jit/backend/backend.h"

#include <fmt/format.h>
#include <llvm/IR/Verifier.h>
#include <llvm/Support/MemoryBuffer.h>

#include <mutex>
#include <optional>

#include "jit/backend/code_generator.h"
#include "jit/backend/emitter.h"
#include "jit/backend/linker.h"
#include "jit/ir/printer.h"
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
  struct Tier {
    bool optimises;
    std::mutex mutex;
    std::optional<CodeGenerator> generator;  // set up at first use
  };

  template <typename Emit>
  void* compile(Tier& tier, const Function& function, Emit emit) {
    const std::scoped_lock lock(tier.mutex);
    if (!tier.generator) tier.generator.emplace(tier.optimises);
    const std::unique_ptr<llvm::Module> module = tier.generator->new_module();
    const auto show = [&](std::string_view stage, const std::function<std::string()>& text) {
      if (options.observe) options.observe(stage, function, text);
    };

    const std::string symbol = fmt::format("{} [{} {}]", ir::print(function.name),
                                           tier.optimises ? "optimised" : "baseline", ++count);
    Imports imports;
    emit(*module, symbol, imports);
    if (options.verifies) require_valid(*module);
    show(kStages[0], [&] { return text_of(*module); });
    if (tier.optimises) {
      tier.generator->optimise(*module);
      show(kStages[1], [&] { return text_of(*module); });
    }
    show(kStages[2], [&] { return tier.generator->assembly(*module); });
    return linker.link(tier.generator->object_file(*module), symbol, imports);
  }

  Options options;
  Linker linker{options.writes_perf_map};
  Tier baseline{false};
  Tier optimised{true};
  std::atomic<std::uint64_t> count = 0;
};

Backend::Backend(Options options) : state_(std::make_unique<State>(std::move(options))) {}
Backend::~Backend() = default;

ir::BaselineCode Backend::compile_baseline(const ir::Body& body) {
  const auto emit = [&](llvm::Module& module, const std::string& symbol, Imports& imports) {
    emit_baseline(body, module, symbol, imports);
  };
  return reinterpret_cast<ir::BaselineCode>(state_->compile(state_->baseline, *body.graph->function, emit));
}

void Backend::compile_optimised(const ir::Graph& graph, OptimisedCode& code) {
  const auto emit = [&](llvm::Module& module, const std::string& symbol, Imports& imports) {
    emit_optimised(graph, module, symbol, imports, code);
  };
  code.entry = state_->compile(state_->optimised, *graph.function, emit);
}

}  // namespace clause::backend
