// Spawning, sending, monitors, names, and giving way.
#include "rt/builtins/builtin.h"
#include "rt/runtime.h"
#include "rt/term/construct.h"

namespace clause {
namespace {

Executor& executor_of(Process& process) { return process.runtime.executor(); }

Term self(Process& process) { return process.pid; }

Term start(Process& parent, std::span<const Term> apply_arguments) {
  const Mfa apply{"erlang"_atom, "apply"_atom, static_cast<std::uint32_t>(apply_arguments.size())};
  Process& child = executor_of(parent).spawn(export_function(parent, apply), apply_arguments);
  child.group_leader = parent.group_leader;
  return child.pid;
}

Term spawn_fun(Process& process, Term fun) {
  return fun.is_fun() ? start(process, std::array{fun, Term::nil()}) : process.badarg();
}

Term spawn_named(Process& process, Term module, Term function, Term arguments) {
  if (!module.is_atom() || !function.is_atom() || !list_length(arguments)) return process.badarg();
  return start(process, std::array{module, function, arguments});
}

Term whereis(Process& process, Term name) {
  if (!name.is_atom()) return process.badarg();
  const auto found = executor_of(process).names().find(name);
  return found == executor_of(process).names().end() ? "undefined"_atom : found->second;
}

Term register_name(Process& process, Term name, Term pid) {
  Process* const target = executor_of(process).find(pid);
  if (!name.is_atom() || name == "undefined"_atom || target == nullptr ||
      !target->registered_name.is_none() || !executor_of(process).names().emplace(name, pid).second) {
    return process.badarg();
  }
  target->registered_name = name;
  return boolean(true);
}

Term send(Process& process, Term destination, Term message) {
  const Term pid = destination.is_atom() ? whereis(process, destination) : destination;
  if (!pid.is_pid()) return process.badarg();
  if (Process* receiver = executor_of(process).find(pid)) executor_of(process).send(*receiver, message);
  return message;
}

Term monitor(Process& process, Term type, Term target) {
  if (type != "process"_atom || (!target.is_pid() && !target.is_atom())) return process.badarg();
  const Monitor made{process.runtime.next_number(), process.pid, target.is_atom() ? target : Term::none()};
  if (Process* watched = executor_of(process).find(target.is_atom() ? whereis(process, target) : target)) {
    watched->monitors.push_back(made);
    process.watched.emplace(made.reference, watched->pid);
  } else {
    executor_of(process).send_down(made, target, "noproc"_atom);
  }
  return make_reference(process.heap, made.reference);
}

Term demonitor_with_options(Process& process, Term reference, Term options) {
  bool flushes = false;
  bool informs = false;
  for (; options.is_cons(); options = options.tail()) {
    if (options.head() != "flush"_atom && options.head() != "info"_atom) return process.badarg();
    (options.head() == "flush"_atom ? flushes : informs) = true;
  }
  if (!options.is_nil() || !reference.is_reference()) return process.badarg();

  const Word number = reference.reference_number();
  if (const auto found = process.watched.find(number); found != process.watched.end()) {
    std::erase_if(executor_of(process).find(found->second)->monitors,
                  [=](const Monitor& made) { return made.reference == number; });
    process.watched.erase(found);
    return boolean(true);
  }
  for (Mailbox& mailbox = process.mailbox; flushes && !mailbox.peek().is_none(); mailbox.skip()) {
    const Term tag = is_tuple_of_size(mailbox.peek(), 5) ? mailbox.peek().as_tuple()[1] : Term::nil();
    if (tag.is_reference() && tag.reference_number() == number) {
      mailbox.take();
      break;
    }
  }
  process.mailbox.restart();
  return boolean(!informs);
}

Term demonitor(Process& process, Term reference) {
  return demonitor_with_options(process, reference, Term::nil());
}

Term is_process_alive(Process& process, Term pid) {
  return pid.is_pid() ? boolean(executor_of(process).find(pid) != nullptr) : process.badarg();
}

Term group_leader(Process& process) { return process.group_leader; }

Term set_group_leader(Process& process, Term leader, Term pid) {
  Process* const member = executor_of(process).find(pid);
  if (!leader.is_pid() || member == nullptr) return process.badarg();
  member->group_leader = leader;
  return boolean(true);
}

Term garbage_collect(Process& process) {
  process.heap.request_full_collection();
  return process.suspend(Unwinding::kPausing, boolean(true));
}

// A full collection does all that a minor one would.
Term garbage_collect_as(Process& process, Term kind) {
  return kind == "major"_atom || kind == "minor"_atom ? garbage_collect(process) : process.badarg();
}

Term yield(Process& process) { return process.suspend(Unwinding::kYielding, boolean(true)); }

Term bump_reductions(Caller& caller, Term count) {
  if (!count.is_small() || count.as_small() < 0) return caller.badarg();
  caller.charge(static_cast<std::size_t>(std::min<std::int64_t>(count.as_small(), kSliceReductions)));
  return boolean(true);
}

constexpr Builtin kRows[] = {
    builtin<"erlang", "self", self>(kPure, Type::kPid),
    builtin<"erlang", "spawn", spawn_fun>(kImpure, Type::kPid),
    builtin<"erlang", "spawn", spawn_named>(kImpure, Type::kPid),
    builtin<"erlang", "whereis", whereis>(kReads),
    builtin<"erlang", "register", register_name>(kImpure, Type::kBoolean),
    builtin<"erlang", "send", send>(kImpure),
    builtin<"erlang", "!", send>(kImpure),
    builtin<"erlang", "monitor", monitor>(kImpure, Type::kReference),
    builtin<"erlang", "demonitor", demonitor>(kImpure, Type::kBoolean),
    builtin<"erlang", "demonitor", demonitor_with_options>(kImpure, Type::kBoolean),
    builtin<"erlang", "is_process_alive", is_process_alive>(kReads, Type::kBoolean),
    builtin<"erlang", "group_leader", group_leader>(kReads, Type::kPid),
    builtin<"erlang", "group_leader", set_group_leader>(kImpure, Type::kBoolean),
    builtin<"erlang", "garbage_collect", garbage_collect>(kImpure, Type::kBoolean),
    builtin<"erlang", "yield", yield>(kImpure, Type::kBoolean),
    builtin<"erlang", "bump_reductions", bump_reductions>(kImpure, Type::kBoolean),
    builtin<"erts_internal", "garbage_collect", garbage_collect_as>(kImpure, Type::kBoolean),
};

}  // namespace

std::span<const Builtin> processes_builtins() { return kRows; }

}  // namespace clause
