// What a process can ask of the executor, and group leaders.
#include "rt/builtins/builtin.h"
#include "rt/builtins/cause.h"
#include "rt/builtins/options.h"
#include "rt/executor/mail.h"
#include "rt/runtime.h"
#include "rt/term/construct.h"

namespace clause {
namespace {

Term group_leader(Process& process) { return process.slot.group_leader; }

Term set_group_leader(Process& process, Term leader, Term pid) {
  const auto change = [=](ProcessSlot& slot) { slot.group_leader = leader; };
  const bool is_done = leader.is_pid() && pid.is_pid() && process.runtime.processes().with_slot(pid, change);
  return is_done ? boolean(true) : process.badarg();
}

Term garbage_collect(Process& process) {
  process.heap.request_full_collection();
  return process.suspend(Unwinding::kPausing, boolean(true));
}

// A full collection does all that a minor one would.
bool is_collection_kind(Term kind) { return kind == "major"_atom || kind == "minor"_atom; }

Term garbage_collect_as(Process& process, Term kind) {
  return is_collection_kind(kind) ? garbage_collect(process) : process.badarg();
}

Term collect_process(Process& process, Term pid) {
  if (pid == process.pid) return garbage_collect(process);
  const auto shrink = [](Process& subject) {
    subject.shrink();
    return boolean(true);
  };
  return pid.is_pid() ? inspect_process(process, pid, shrink, boolean(false)) : process.badarg();
}

Term send_collection_result(Process& process, Term request, Term result) {
  send(process, process.pid, tuple_of(process.heap, "garbage_collect"_atom, request, result));
  return "async"_atom;
}

constinit Point after_collection{
    .resume = [](Process& process, Point& /*point*/, const Term* request,
                 Term result) { return send_collection_result(process, *request, result); },
    .frame_size = 1};

// With {async, Request} the caller waits all the same, and then finds the result in its mailbox.
Term collect_process_with(Process& process, Term pid, Term options) {
  Term request = Term::none();
  const bool are_valid = read_options(options, [&](Term name, Term value) {
    if (name == "async"_atom) return !(request = value).is_none();
    return name == "type"_atom && is_collection_kind(value);
  });
  if (!are_valid) return badarg_because(process, "bad_option"_atom);
  if (!pid.is_pid()) return process.badarg();
  const Term result = collect_process(process, pid);
  if (request.is_none()) return result;
  if (!result.is_none()) return send_collection_result(process, request, result);
  process.stack.save(after_collection, [=](std::size_t) { return request; });
  return result;
}

Term bump_reductions(Caller& caller, Term count) {
  if (!count.is_small() || count.as_small() < 0) return caller.badarg();
  caller.charge(static_cast<std::size_t>(std::min<std::int64_t>(count.as_small(), kSliceReductions)));
  return boolean(true);
}

Term yield(Process& process) { return process.suspend(Unwinding::kYielding, boolean(true)); }

Term processes(Process& process) { return list_from(process.heap, process.runtime.processes().living()); }

// The step of OTP's iterator, which starts from 0. The first gives all processes, and the second none.
Term next_processes(Process& process, Term position) {
  if (position == Term::small(0)) return tuple_of(process.heap, Term::small(1), processes(process));
  return position == Term::small(1) ? "none"_atom : process.badarg();
}

constexpr Builtin kRows[] = {
    builtin<"erlang", "group_leader", group_leader>(kReads, Type::kPid),
    builtin<"erlang", "group_leader", set_group_leader>(kImpure, Type::kBoolean),
    builtin<"erlang", "garbage_collect", garbage_collect>(kImpure, Type::kBoolean),
    builtin<"erlang", "garbage_collect", collect_process>(kImpure, Type::kBoolean),
    builtin<"erlang", "garbage_collect", collect_process_with>(kImpure),
    builtin<"erts_internal", "processes_next", next_processes>(kReads),
    builtin<"erts_internal", "garbage_collect", garbage_collect_as>(kImpure, Type::kBoolean),
    builtin<"erlang", "bump_reductions", bump_reductions>(kImpure, Type::kBoolean),
    builtin<"erlang", "yield", yield>(kImpure, Type::kBoolean),
    builtin<"erlang", "processes", processes>(kReads, Type::kList),
};

}  // namespace

std::span<const Builtin> scheduling_builtins() { return kRows; }

}  // namespace clause
