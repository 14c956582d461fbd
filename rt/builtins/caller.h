// What a builtin may ask of the process that calls it. Builtins that only compute take a Caller,
// and so do not depend on mailboxes, the executor or the code table.
#pragma once

#include <array>
#include <span>

#include "rt/code/function.h"
#include "rt/heap/heap.h"
#include "rt/term/atom.h"

namespace clause {

// An exception on its way to a handler. Nothing collects in that time, so these are not roots.
struct Exception {
  static constexpr std::size_t kMaxBuiltinArity = 5;

  Term kind = Term::none();  // error, exit or throw
  Term reason = Term::none();
  // The top frame's arguments as a list, and more items for its location, as erlang:error/3 takes them.
  Term arguments = Term::none();
  Term location_items = Term::nil();
  // The whole trace, when raising again.
  Term trace = Term::none();
  // The builtin that failed, which gets a frame of its own unless it raised on its caller's behalf.
  bool blames_builtin = false;
  const Mfa* builtin = nullptr;
  std::array<Term, kMaxBuiltinArity> builtin_arguments;
};

class Caller {
 public:
  // A builtin raises by returning what these return, which is none.
  Term raise(Term kind, Term reason) {
    exception.kind = kind;
    exception.reason = reason;
    exception.arguments = exception.trace = Term::none();
    exception.location_items = Term::nil();
    exception.blames_builtin = false;
    exception.builtin = nullptr;
    return Term::none();
  }
  Term fail(Term reason) {
    raise("error"_atom, reason);
    exception.blames_builtin = true;
    return Term::none();
  }
  // Raises error:{Tag, Value}.
  Term fail(Term tag, Term value);
  Term badarg() { return fail("badarg"_atom); }
  Term badarith() { return fail("badarith"_atom); }
  Term system_limit() { return fail("system_limit"_atom); }

  // Spends reductions for work that grows with the input.
  void charge(std::size_t reductions) { budget.left -= static_cast<std::int64_t>(reductions); }

  // Generated code reaches these at fixed offsets: see rt/abi/abi.h.
  Budget budget;
  Term* arguments = nullptr;   // of a plain call, and those past the registers of a native one
  Function* callee = nullptr;  // of the tail call that is being asked for
  Heap heap{&budget};
  Exception exception;
};

}  // namespace clause
