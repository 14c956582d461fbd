// Links an object file with ORC into one piece that can run at any address.
// Threads: one at a time.
#pragma once

#include <memory>
#include <span>
#include <string>

#include "jit/backend/machine_code.h"

namespace llvm {
class MemoryBuffer;
}

namespace clause::backend {

class Linker {
 public:
  Linker();
  ~Linker();

  // `symbol` is the entry. `imports` has every symbol that the object does not define.
  MachineCode link(std::unique_ptr<llvm::MemoryBuffer> object, const std::string& symbol,
                   std::span<const std::pair<std::string, Target>> imports);

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace clause::backend
