// Links and exit signals.
#include "rt/builtins/builtin.h"
#include "rt/executor/mail.h"
#include "rt/runtime.h"
#include "rt/term/construct.h"

namespace clause {
namespace {

Term link(Process& process, Term other) {
  if (!other.is_pid()) return process.badarg();
  if (process.runtime.signals().link(process, other)) return boolean(true);
  if (const Hold hold(process.slot.lock); !process.slot.traps_exits) return process.fail("noproc"_atom);
  send(process, process.pid, tuple_of(process.heap, "EXIT"_atom, other, "noproc"_atom));
  return boolean(true);
}

Term unlink(Process& process, Term other) {
  if (!other.is_pid()) return process.badarg();
  process.runtime.signals().unlink(process.pid, other);
  return boolean(true);
}

// exit(self(), normal) ends the caller, which exit_signal/2 was added not to do.
template <bool kNormalEndsSelf>
Term send_exit(Process& process, Term target, Term reason) {
  if (target.is_reference()) return boolean(true);
  return target.is_pid() ? process.runtime.signals().send_exit(process, target, reason, kNormalEndsSelf)
                         : process.badarg();
}

Term is_process_alive(Process& process, Term pid) {
  return pid.is_pid() ? boolean(process.runtime.signals().is_alive(pid)) : process.badarg();
}

constexpr Builtin kRows[] = {
    builtin<"erlang", "link", link>(kImpure, Type::kBoolean),
    builtin<"erlang", "unlink", unlink>(kImpure, Type::kBoolean),
    builtin<"erlang", "exit", send_exit<true>>(kImpure, Type::kBoolean),
    builtin<"erlang", "exit_signal", send_exit<false>>(kImpure, Type::kBoolean),
    builtin<"erlang", "is_process_alive", is_process_alive>(kReads, Type::kBoolean),
};

}  // namespace

std::span<const Builtin> links_builtins() { return kRows; }

}  // namespace clause
