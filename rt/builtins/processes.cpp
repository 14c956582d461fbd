// Spawning, sending, monitors, names, and what a process can ask about itself.
#include "rt/builtins/builtin.h"
#include "rt/runtime.h"
#include "rt/term/construct.h"
#include "rt/term/copy.h"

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

Term yield(Process& process) { return process.suspend(Unwinding::kYielding, boolean(true)); }

Term count(std::size_t value) { return Term::small(static_cast<std::int64_t>(value)); }

// None if there is no such item.
Term process_item(Heap& heap, Process& subject, Term item) {
  if (item == "stack_size"_atom) return count(subject.stack.size_words());
  if (item == "heap_size"_atom || item == "total_heap_size"_atom) return count(subject.heap.size_words());
  if (item == "memory"_atom) {
    return count(sizeof(Process) + (subject.heap.size_words() + subject.stack.size_words()) * sizeof(Word));
  }
  if (item == "message_queue_len"_atom) return count(subject.mailbox.messages().size());
  if (item == "reductions"_atom) return count(subject.spent_reductions);
  if (item == "group_leader"_atom) return subject.group_leader;
  if (item == "dictionary"_atom) return copy_term(subject.dictionary.to_list(subject.heap), heap);
  return Term::none();
}

// A process's frames can only be counted once they are saved, so the answer comes from a frame that
// is resumed first.
Term resume_process_info(Process& process, Point& /*point*/, const Term* values, Term /*result*/) {
  Process* const subject = executor_of(process).find(values[0]);
  if (subject == nullptr) return "undefined"_atom;
  const Term value = process_item(process.heap, *subject, values[1]);
  return value.is_none() ? process.badarg() : tuple_of(process.heap, values[1], value);
}

constinit Point process_info_point{.resume = resume_process_info, .frame_size = 2};

Term process_info(Process& process, Term pid, Term item) {
  if (!pid.is_pid()) return process.badarg();
  process.stack.save(process_info_point, [=](std::size_t i) { return i == 0 ? pid : item; });
  return process.suspend(Unwinding::kPausing);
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
    builtin<"erlang", "process_info", process_info>(kImpure),
};

}  // namespace

std::span<const Builtin> processes_builtins() { return kRows; }

}  // namespace clause
