// What a process can ask of the executor, and group leaders.
#include "rt/builtins/builtin.h"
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
Term garbage_collect_as(Process& process, Term kind) {
  return kind == "major"_atom || kind == "minor"_atom ? garbage_collect(process) : process.badarg();
}

Term bump_reductions(Caller& caller, Term count) {
  if (!count.is_small() || count.as_small() < 0) return caller.badarg();
  caller.charge(static_cast<std::size_t>(std::min<std::int64_t>(count.as_small(), kSliceReductions)));
  return boolean(true);
}

Term yield(Process& process) { return process.suspend(Unwinding::kYielding, boolean(true)); }

Term processes(Process& process) { return list_from(process.heap, process.runtime.processes().living()); }

constexpr Builtin kRows[] = {
    builtin<"erlang", "group_leader", group_leader>(kReads, Type::kPid),
    builtin<"erlang", "group_leader", set_group_leader>(kImpure, Type::kBoolean),
    builtin<"erlang", "garbage_collect", garbage_collect>(kImpure, Type::kBoolean),
    builtin<"erts_internal", "garbage_collect", garbage_collect_as>(kImpure, Type::kBoolean),
    builtin<"erlang", "bump_reductions", bump_reductions>(kImpure, Type::kBoolean),
    builtin<"erlang", "yield", yield>(kImpure, Type::kBoolean),
    builtin<"erlang", "processes", processes>(kReads, Type::kList),
};

}  // namespace

std::span<const Builtin> scheduling_builtins() { return kRows; }

}  // namespace clause
