// Links and exit signals.
#include "rt/builtins/builtin.h"
#include "rt/executor/mail.h"
#include "rt/executor/watches.h"
#include "rt/runtime.h"
#include "rt/term/construct.h"

namespace clause {
namespace {

Term link(Process& process, Term other) {
  if (!other.is_pid() && !other.is_port()) return process.badarg();
  if (process.runtime.signals().link(process.pid, other)) return boolean(true);
  if (const Hold hold(process.slot.lock); !process.slot.traps_exits) return process.fail("noproc"_atom);
  send(process, process.pid, tuple_of(process.heap, "EXIT"_atom, other, "noproc"_atom));
  return boolean(true);
}

Term unlink(Process& process, Term other) {
  if (!other.is_pid() && !other.is_port()) return process.badarg();
  process.runtime.signals().unlink(process.pid, other);
  return unless_doomed(process, boolean(true));
}

Term resume_exit(Process& process, Point& /*point*/, const Term* reason, Term owner) {
  return owner.is_pid() ? process.runtime.signals().send_exit(process, owner, *reason, false) : boolean(true);
}

constinit Point after_finding_owner{.resume = resume_exit, .frame_size = 1};

// Only its owner knows whether an alias is active, so the signal goes when that has answered.
Term send_exit_to_alias(Process& process, Word reference, Term reason) {
  ProcessSlot* const slot = slot_of_alias(process.runtime, reference);
  Term owner = Term::none();
  if (slot != nullptr) {
    const Hold hold(slot->lock);
    owner = slot->pid;
  }
  const auto confirm = [=](Process& subject) { return has_alias(subject, reference) ? owner : Term::nil(); };
  if (owner.is_none() || !inspect_process(process, owner, confirm).is_none()) return boolean(true);
  process.stack.save(after_finding_owner, [=](std::size_t) { return reason; });
  return Term::none();
}

// exit(self(), normal) ends the caller, which exit_signal/2 was added not to do.
template <bool kNormalEndsSelf>
Term send_exit(Process& process, Term target, Term reason) {
  if (target.is_reference()) return send_exit_to_alias(process, target.reference_number(), reason);
  return target.is_pid() || target.is_port()
             ? process.runtime.signals().send_exit(process, target, reason, kNormalEndsSelf)
             : process.badarg();
}

Term is_process_alive(Process& process, Term pid) {
  return pid.is_pid() ? process.runtime.signals().ask_if_alive(process, pid) : process.badarg();
}

constexpr Builtin kRows[] = {
    builtin<"erlang", "link", link>(kImpure, Type::kBoolean),
    builtin<"erlang", "unlink", unlink>(kImpure, Type::kBoolean),
    builtin<"erlang", "exit", send_exit<true>>(kImpure, Type::kBoolean),
    builtin<"erlang", "exit_signal", send_exit<false>>(kImpure, Type::kBoolean),
    builtin<"erlang", "is_process_alive", is_process_alive>(kImpure, Type::kBoolean),
};

}  // namespace

std::span<const Builtin> links_builtins() { return kRows; }

}  // namespace clause
