// Makes the machine code of one entrance, or fetches it from the cache. When to do so is the Compiler's
// business. Threads: any.
#pragma once

#include <deque>

#include "jit/backend/backend.h"
#include "jit/engine/history.h"
#include "jit/passes/copy_body.h"

namespace clause::engine {

// Every name that Options::dumped_stages may hold.
std::vector<std::string> stage_names();

// LLVM's optimising passes take more than linear time, so such a function stays in baseline code.
bool is_too_large_to_optimise(const ir::Body& body);

class CodeMaker {
 public:
  using OnDeoptimise = std::function<void(ir::Entrance&, const backend::OptimisedCode&)>;

  CodeMaker(const Options& options, Loader& loader, History& history, OnDeoptimise on_deoptimise);

  // These give code that is ready to run. Those that only look in the cache may give null.
  ir::BaselineCode baseline(ir::Procedure& procedure);
  // Generic code guesses nothing. It is the same for every program, and is kept with its module.
  const void* cached_generic(ir::Entrance& entrance);
  const void* compile_generic(ir::Entrance& entrance);
  // Speculative code relies on the profile. Each sets the entrance's count of compilations.
  const void* cached_speculative(ir::Entrance& entrance);
  const void* compile_speculative(ir::Entrance& entrance);

  // Adds what its module lacks of its baseline and generic code, and installs nothing.
  void compile_ahead(ir::Procedure& procedure);

  void note_lowered(const ir::Body& body) const;

 private:
  void dump(std::string_view stage, const Function& function, const std::function<std::string()>& text) const;
  backend::MachineCode compile_baseline(ir::Procedure& procedure);
  backend::MachineCode optimise(ir::Entrance& entrance, bool has_profile, backend::OptimisedCode& tables);
  const ir::Body* body_to_inline(ir::Procedure& callee, bool has_profile);
  Function* likely_target(Export& remote);
  backend::OptimisedCode& new_tables(ir::Entrance& entrance);
  const void* compile_optimised(ir::Entrance& entrance, bool has_profile);
  const void* install_optimised(ir::Entrance& entrance, std::optional<std::string_view> record);

  const Options& options_;
  Loader& loader_;
  History& history_;
  const OnDeoptimise on_deoptimise_;
  backend::Backend backend_;
  backend::CodeSpace space_{options_.writes_perf_map};

  Mutex mutex_;
  std::deque<backend::OptimisedCode> tables_ CLAUSE_GUARDED_BY(mutex_);
};

}  // namespace clause::engine
