// Sending, and registered names.
#include "rt/builtins/builtin.h"
#include "rt/builtins/cause.h"
#include "rt/builtins/options.h"
#include "rt/executor/mail.h"
#include "rt/port/requests.h"
#include "rt/runtime.h"
#include "rt/term/identifier.h"

namespace clause {
namespace {

Term self(Process& process) { return process.pid; }

// None if it raises or the sender is doomed, and `false` if the destination is a busy port, or a service that
// is starting.
[[gnu::always_inline]] inline Term try_to_send(Process& sender, Term destination, Term message, bool may_wait,
                                               bool has_priority = false) {
  if (unless_doomed(sender, message).is_none()) return Term::none();
  Term pid = destination;
  if (destination.is_reference()) {
    send_to_alias(sender, destination.reference_number(), message, has_priority);
    return boolean(true);
  }
  if (destination.is_atom()) pid = find_name_or_start(sender, destination);
  if (is_tuple_of_size(destination, 2)) {
    // With a node, a name that leads nowhere is no error.
    const std::span<const Term> address = destination.as_tuple();
    if (!address[0].is_atom() || !address[1].is_atom()) return sender.badarg();
    pid = address[1] == kLocalNode ? find_name_or_start(sender, address[0]) : Term::none();
    if (pid.is_none()) return boolean(true);
  }
  if (!pid.is_pid()) {
    if (pid == Services::kMustAwait && pid != destination) return boolean(false);
    return pid.is_port() ? boolean(send_to_port(sender, pid, message, may_wait)) : sender.badarg();
  }
  send(sender, pid, message);
  return boolean(true);
}

Term send_message(Process& sender, Term destination, Term message) {
  const Term is_sent = try_to_send(sender, destination, message, true);
  if (is_sent == boolean(true)) return message;
  return is_sent.is_none() ? is_sent : retry_when_unblocked(sender, "send"_atom, {destination, message});
}

Term send_with_options(Process& sender, Term destination, Term message, Term options) {
  bool may_wait = true;
  bool has_priority = false;
  const bool are_valid = read_options(options, [&](Term name, Term value) {
    may_wait = may_wait && name != "nosuspend"_atom;
    has_priority = has_priority || name == "priority"_atom;
    return value.is_none() &&
           (name == "nosuspend"_atom || name == "noconnect"_atom || name == "priority"_atom);
  });
  if (!are_valid) return bad_option(sender);
  const Term is_sent = try_to_send(sender, destination, message, may_wait, has_priority);
  if (is_sent != boolean(false)) return is_sent.is_none() ? is_sent : "ok"_atom;
  return sender.blocker != nullptr || may_wait
             ? retry_when_unblocked(sender, "send"_atom, {destination, message, options})
             : "nosuspend"_atom;
}

Term whereis(Process& process, Term name) {
  if (!name.is_atom()) return process.badarg();
  const Term pid = find_name_or_start(process, name);
  if (pid == Services::kMustAwait) return retry_when_unblocked(process, "whereis"_atom, {name});
  return pid.is_none() ? "undefined"_atom : pid;
}

Term register_name(Process& process, Term name, Term pid) {
  // A service's names are taken, whether or not it has started.
  if (process.runtime.services().find_missing_name(process, name) == Services::kMustAwait)
    return retry_when_unblocked(process, "register"_atom, {name, pid});
  if (!name.is_atom() || name == "undefined"_atom || (!pid.is_pid() && !pid.is_port()))
    return process.badarg();
  Signals& signals = process.runtime.signals();
  if (signals.register_name(name, pid)) return boolean(true);
  if (pid.is_pid() && !signals.is_alive(pid)) return badarg_because(process, "notalive"_atom);
  const Term holder = signals.find_name(*process.worker, name);
  return holder.is_none() || holder == pid ? badarg_because(process, "registered_name"_atom)
                                           : process.badarg();
}

Term unregister_name(Process& process, Term name) {
  return name.is_atom() && process.runtime.signals().unregister_name(name) ? boolean(true) : process.badarg();
}

Term registered(Process& process) { return list_from(process.heap, process.runtime.signals().names()); }

constexpr Builtin kRows[] = {
    builtin<"erlang", "self", self>(kPure, Type::kPid),
    builtin<"erlang", "send", send_message>(kImpure),
    builtin<"erlang", "!", send_message>(kImpure),
    builtin<"erlang", "send", send_with_options>(kImpure, Type::kOtherAtom),
    builtin<"erlang", "whereis", whereis>(kImpure),
    builtin<"erlang", "register", register_name>(kImpure, Type::kBoolean),
    builtin<"erlang", "unregister", unregister_name>(kImpure, Type::kBoolean),
    builtin<"erlang", "registered", registered>(kReads, Type::kList),
};

}  // namespace

std::span<const Builtin> messages_builtins() { return kRows; }

}  // namespace clause
