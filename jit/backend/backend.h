// From Clause IR to machine code, through LLVM and ORC. This header is all that the rest of
// Clause sees of either.
//
// Threads: any. Any number may compile at once. LLVM is not touched until one does.
#pragma once

#include <functional>
#include <memory>
#include <string>

#include "jit/backend/machine_code.h"

namespace clause::backend {

// The stages that can be shown: LLVM IR as emitted, the same after LLVM's passes, and assembly.
inline constexpr std::array<std::string_view, 3> kStages = {"llvm", "llvm-optimised", "assembly"};

struct Options {
  bool verifies = false;
  // Called after each stage, if set. Making the text is slow, so it is made only on request.
  std::function<void(std::string_view stage, const Function&, const std::function<std::string()>& text)>
      observe;
};

class Backend {
 public:
  explicit Backend(Options options);
  ~Backend();

  MachineCode compile_baseline(const ir::Body& body);
  // Fills in the tables of `code`.
  MachineCode compile_optimised(const ir::Graph& graph, Style style, OptimisedCode& code);

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace clause::backend
