// Links object files into running code with ORC, packed together in memory.
// Threads: any.
#pragma once

#include <memory>
#include <span>
#include <string>

namespace llvm {
class MemoryBuffer;
}

namespace clause::backend {

class Linker {
 public:
  explicit Linker(bool writes_perf_map);
  ~Linker();

  // Gives the address of `symbol`, which no other object defines.
  void* link(std::unique_ptr<llvm::MemoryBuffer> object, const std::string& symbol,
             std::span<const std::pair<std::string, const void*>> imports);

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace clause::backend
