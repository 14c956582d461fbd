// Anything that can be called: an Erlang function in either tier, a builtin or an export.
//
// There are two ways in, and every function has both:
//   plain   the C convention. Arguments, heap top and reductions are in the Process. A tail call
//           returns Term::tail_call() to the caller's loop. Builtins and baseline code are plain.
//   native  arguments, heap top and reductions are in registers, and a tail call is a jump.
//           Optimised code is native.
// The other entry is an adaptor that all functions share, which is why both receive the Function.
// Either returns Term::none() when the process raises or suspends: see rt/process/saved_stack.h.
//
// Threads: a better tier replaces the entries while other threads call through them.
#pragma once

#include <atomic>
#include <cstdint>

#include "rt/term/term.h"

namespace clause {

class Process;
struct Module;
struct Function;

inline constexpr std::uint32_t kMaxArity = 255;

struct Mfa {
  Term module;
  Term function;
  std::uint32_t arity;

  friend bool operator==(const Mfa&, const Mfa&) = default;
};

inline std::size_t hash_value(const Mfa& name) {
  return hash_value(name.module) * 31 + hash_value(name.function) + name.arity;
}

using PlainEntry = Term (*)(Process&, Function&);

enum class FunctionKind : std::uint8_t {
  kNamed,
  kClosure,  // the body of a fun expression: it receives the fun itself after its arguments
  kBuiltin,
  kExport,  // stands for whatever M:F/A is now: see code_table.h
};

struct Function {
  std::atomic<const void*> native = nullptr;
  std::atomic<PlainEntry> plain = nullptr;
  Mfa name;
  FunctionKind kind = FunctionKind::kNamed;
  // If not 0, its ModuleSource is told once this many more slices have ended at its entry.
  std::atomic<std::uint32_t> slices_until_busy = 0;
  // The version of the module that defines it. Builtins and exports have none.
  const Module* module = nullptr;
  // Tells a module's functions apart, the same in every run. Funs print and sort by it.
  std::uint32_t index = 0;
  std::uint32_t captured_count = 0;  // of a closure

  std::uint32_t parameter_count() const { return name.arity + (kind == FunctionKind::kClosure ? 1 : 0); }
};

}  // namespace clause
