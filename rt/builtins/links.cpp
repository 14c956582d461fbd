// Links and exit signals.
#include "rt/builtins/builtin.h"
#include "rt/builtins/cause.h"
#include "rt/builtins/options.h"
#include "rt/executor/mail.h"
#include "rt/executor/watches.h"
#include "rt/runtime.h"
#include "rt/term/construct.h"

namespace clause {
namespace {

Letter::Kind kind_for(bool has_priority) {
  return has_priority ? Letter::Kind::kPriority : Letter::Kind::kPlain;
}

Term link_with(Process& process, Term other, Term options) {
  const std::optional<bool> has_priority = read_priority_option(options);
  if (!has_priority) return bad_option(process);
  if (!other.is_pid() && !other.is_port()) return process.badarg();
  if (*has_priority) process.takes_priority_messages = true;
  if (process.runtime.signals().link(process.pid, other, *has_priority)) return boolean(true);
  if (const Hold hold(process.slot.lock); !process.slot.traps_exits) return process.fail("noproc"_atom);
  deliver(process.runtime, *process.worker, process.pid,
          {tuple_of(process.heap, "EXIT"_atom, other, "noproc"_atom), kind_for(*has_priority)});
  return boolean(true);
}

Term link(Process& process, Term other) { return link_with(process, other, Term::nil()); }

Term unlink(Process& process, Term other) {
  if (!other.is_pid() && !other.is_port()) return process.badarg();
  process.runtime.signals().unlink(process.pid, other);
  return unless_doomed(process, boolean(true));
}

// `has_priority` is [] if the alias is not active.
Term signal_owner(Process& process, Term owner, Term reason, Term has_priority) {
  if (has_priority.is_nil()) return boolean(true);
  return process.runtime.signals().send_exit(process, owner, reason, false,
                                             kind_for(has_priority == boolean(true)));
}

constinit Point after_asking_owner{
    .resume = [](Process& process, Point& /*point*/, const Term* values,
                 Term answer) { return signal_owner(process, values[0], values[1], answer); },
    .frame_size = 2};

// Only its owner knows whether an alias is active, so the signal goes when that has answered.
Term send_exit_to_alias(Process& process, Word reference, Term reason, bool has_priority) {
  ProcessSlot* const slot = slot_of_alias(process.runtime, reference);
  Term owner = Term::none();
  if (slot != nullptr) {
    const Hold hold(slot->lock);
    owner = slot->pid;
  }
  if (owner.is_none()) return boolean(true);
  const auto confirm = [=](Process& subject) {
    return has_alias(subject, reference)
               ? boolean(has_priority && subject.watches.at(reference)->has_priority)
               : Term::nil();
  };
  const Term answer = inspect_process(process, owner, confirm, Term::nil());
  if (!answer.is_none()) return signal_owner(process, owner, reason, answer);
  process.stack.save(after_asking_owner, [=](std::size_t i) { return i == 0 ? owner : reason; });
  return Term::none();
}

// exit(self(), normal) ends the caller, which exit_signal/2 was added not to do.
template <bool kNormalEndsSelf>
Term send_exit_with(Process& process, Term target, Term reason, Term options) {
  const std::optional<bool> has_priority = read_priority_option(options);
  if (!has_priority) return bad_option(process);
  if (target.is_reference())
    return send_exit_to_alias(process, target.reference_number(), reason, *has_priority);
  return target.is_pid() || target.is_port()
             ? process.runtime.signals().send_exit(process, target, reason, kNormalEndsSelf)
             : process.badarg();
}

template <bool kNormalEndsSelf>
Term send_exit(Process& process, Term target, Term reason) {
  return send_exit_with<kNormalEndsSelf>(process, target, reason, Term::nil());
}

Term is_process_alive(Process& process, Term pid) {
  return pid.is_pid() ? process.runtime.signals().ask_if_alive(process, pid) : process.badarg();
}

constexpr Builtin kRows[] = {
    builtin<"erlang", "link", link>(kImpure, Type::kBoolean),
    builtin<"erlang", "link", link_with>(kImpure, Type::kBoolean),
    builtin<"erlang", "unlink", unlink>(kImpure, Type::kBoolean),
    builtin<"erlang", "exit", send_exit<true>>(kImpure, Type::kBoolean),
    builtin<"erlang", "exit_signal", send_exit<false>>(kImpure, Type::kBoolean),
    builtin<"erlang", "exit", send_exit_with<true>>(kImpure, Type::kBoolean),
    builtin<"erlang", "exit_signal", send_exit_with<false>>(kImpure, Type::kBoolean),
    builtin<"erlang", "is_process_alive", is_process_alive>(kImpure, Type::kBoolean),
};

}  // namespace

std::span<const Builtin> links_builtins() { return kRows; }

}  // namespace clause
