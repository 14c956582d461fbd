// LLVM's optimiser and code generator, set up once for one tier and used for many small modules.
// Threads: one at a time.
#pragma once

#include <llvm/ADT/SmallVector.h>

#include <memory>
#include <string>

#include "jit/backend/machine_code.h"

namespace llvm {
class MemoryBuffer;
class Module;
class TargetMachine;
}  // namespace llvm

namespace clause::backend {

class CodeGenerator {
 public:
  explicit CodeGenerator(Style style);
  ~CodeGenerator();

  // It must be destroyed before the next is asked for.
  std::unique_ptr<llvm::Module> new_module();
  void optimise(llvm::Module& module);
  std::unique_ptr<llvm::MemoryBuffer> object_file(llvm::Module& module);
  std::string assembly(const llvm::Module& module);

 private:
  struct Optimiser;
  struct Session;

  std::unique_ptr<llvm::TargetMachine> target_;
  std::unique_ptr<Optimiser> optimiser_;
  std::unique_ptr<Session> session_;
};

}  // namespace clause::backend
