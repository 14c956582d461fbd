// A compiled entrance that is not yet at any address, and the memory where it comes to run.
//
// Code reaches everything outside itself through words that its fix-ups name. So code that was just compiled
// and code from the cache are installed alike, and installing needs no LLVM.
#pragma once

#include <string>

#include "jit/backend/exit.h"
#include "rt/base/descriptor.h"
#include "rt/base/locks.h"
#include "rt/base/virtual_memory.h"

namespace clause::backend {

// Only code that is optimised for the host needs more of the processor than the runtime does.
enum class Style : std::uint8_t { kBaseline, kOptimised, kOptimisedForHost };

struct Target {
  enum class Kind : std::uint8_t {
    // `value` is the address, the row, the Function or the term.
    kEntryPoint,
    kBuiltin,
    kFunction,
    kLiteral,
    // The start of a table of the procedure's Layout.
    kPoints,
    kBlockCounts,
    kFeedback,
    // The start of a table of the OptimisedCode.
    kExits,
    kListPoints,
  };

  template <typename Pointee>
  static Target of(Kind kind, Pointee* pointer) {
    return {kind, reinterpret_cast<Word>(pointer)};
  }

  Kind kind;
  Word value = 0;
};

// Every address that a kEntryPoint may be.
std::span<const Word> entry_points();

struct Fixup {
  std::uint32_t offset;  // of a word in the code
  Target target;
};

struct MachineCode {
  std::string bytes;
  std::uint32_t alignment = 1;
  std::uint32_t entry_offset = 0;
  std::vector<Fixup> fixups;
};

// Threads: any.
class CodeSpace {
 public:
  // The map is /tmp/perf-PID.map, which names the code for Linux perf.
  explicit CodeSpace(bool writes_perf_map);
  CodeSpace(const CodeSpace&) = delete;
  CodeSpace& operator=(const CodeSpace&) = delete;
  ~CodeSpace();

  // Gives the entry. `tables` is null for baseline code. The code lives as long as the space.
  const void* install(const MachineCode& code, const ir::Procedure& procedure, const OptimisedCode* tables);

 private:
  CodePages allocate(std::size_t bytes, std::size_t alignment) CLAUSE_REQUIRES(mutex_);

  Mutex mutex_;
  std::vector<std::pair<CodePages, std::size_t>> slabs_ CLAUSE_GUARDED_BY(mutex_);
  std::size_t used_bytes_ CLAUSE_GUARDED_BY(mutex_) = 0;  // of the last
  OwnedDescriptor perf_map_;
};

}  // namespace clause::backend
