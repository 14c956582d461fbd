// From Clause IR to running machine code, through LLVM and ORC. This header is all that the rest of
// Clause sees of either.
//
// Threads: any. One function of each tier is compiled at a time.
#pragma once

#include <functional>
#include <memory>
#include <string>

#include "jit/backend/exit.h"

namespace clause::backend {

// The stages that can be shown: LLVM IR as emitted, the same after LLVM's passes, and assembly.
inline constexpr std::array<std::string_view, 3> kStages = {"llvm", "llvm-optimised", "assembly"};

struct Options {
  bool verifies = false;
  // Names the code for Linux perf, in /tmp/perf-PID.map.
  bool writes_perf_map = false;
  // Called after each stage, if set. Making the text is slow, so it is made only on request.
  std::function<void(std::string_view stage, const Function&, const std::function<std::string()>& text)>
      observe;
};

class Backend {
 public:
  explicit Backend(Options options);
  ~Backend();

  // The code lives as long as the Backend.
  ir::BaselineCode compile_baseline(const ir::Body& body);
  // Fills in `code`, which must stay where it is.
  void compile_optimised(const ir::Graph& graph, OptimisedCode& code);

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace clause::backend
