// Sending, and registered names.
#include "rt/builtins/builtin.h"
#include "rt/builtins/options.h"
#include "rt/executor/mail.h"
#include "rt/runtime.h"
#include "rt/term/identifier.h"

namespace clause {
namespace {

Term self(Process& process) { return process.pid; }

Term find_name(Process& process, Term name) {
  return process.runtime.signals().find_name(*process.worker, name);
}

Term send_message(Process& sender, Term destination, Term message) {
  if (unless_doomed(sender, message).is_none()) return Term::none();
  Term pid = destination;
  if (destination.is_reference()) {
    send_to_alias(sender, destination.reference_number(), message);
    return message;
  }
  if (destination.is_atom()) pid = find_name(sender, destination);
  if (is_tuple_of_size(destination, 2)) {
    // With a node, a name that leads nowhere is no error.
    const std::span<const Term> address = destination.as_tuple();
    if (!address[0].is_atom() || !address[1].is_atom()) return sender.badarg();
    pid = address[1] == kLocalNode ? find_name(sender, address[0]) : Term::none();
    if (pid.is_none()) return message;
  }
  if (!pid.is_pid()) return sender.badarg();
  send(sender, pid, message);
  return message;
}

Term send_with_options(Process& sender, Term destination, Term message, Term options) {
  const bool are_valid = read_options(options, [](Term name, Term value) {
    return value.is_none() &&
           (name == "nosuspend"_atom || name == "noconnect"_atom || name == "priority"_atom);
  });
  if (!are_valid) return sender.badarg();
  return send_message(sender, destination, message).is_none() ? Term::none() : "ok"_atom;
}

Term whereis(Process& process, Term name) {
  if (!name.is_atom()) return process.badarg();
  const Term pid = find_name(process, name);
  return pid.is_none() ? "undefined"_atom : pid;
}

Term register_name(Process& process, Term name, Term pid) {
  const bool is_done = name.is_atom() && name != "undefined"_atom && pid.is_pid() &&
                       process.runtime.signals().register_name(name, pid);
  return is_done ? boolean(true) : process.badarg();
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
    builtin<"erlang", "whereis", whereis>(kReads),
    builtin<"erlang", "register", register_name>(kImpure, Type::kBoolean),
    builtin<"erlang", "unregister", unregister_name>(kImpure, Type::kBoolean),
    builtin<"erlang", "registered", registered>(kReads, Type::kList),
};

}  // namespace

std::span<const Builtin> messages_builtins() { return kRows; }

}  // namespace clause
