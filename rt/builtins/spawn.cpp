// Starting processes. A link or a monitor is made before the new process can run.
#include "rt/builtins/builtin.h"
#include "rt/builtins/options.h"
#include "rt/runtime.h"
#include "rt/term/fun.h"

namespace clause {
namespace {

constexpr std::size_t kSpawnReductions = 10;

struct SpawnOptions {
  bool links = false;
  std::optional<MonitorOptions> monitor;
};

// The options that tune OTP's scheduler and collector are checked, and have nothing to tune here.
bool is_tuning(Term name, Term value) {
  if (name == "priority"_atom)
    return value == "low"_atom || value == "normal"_atom || value == "high"_atom || value == "max"_atom;
  if (name == "message_queue_data"_atom) return value == "on_heap"_atom || value == "off_heap"_atom;
  const bool is_size =
      name == "fullsweep_after"_atom || name == "min_heap_size"_atom || name == "min_bin_vheap_size"_atom;
  return is_size && value.is_small() && value.as_small() >= 0;
}

std::optional<SpawnOptions> read_spawn_options(Term list) {
  SpawnOptions options;
  const bool is_valid = read_options(list, [&](Term name, Term value) {
    if (name == "link"_atom && value.is_none()) return options.links = true;
    if (name != "monitor"_atom) return is_tuning(name, value);
    options.monitor = read_monitor_options(value.is_none() ? Term::nil() : value);
    return options.monitor.has_value();
  });
  return is_valid ? std::optional(options) : std::nullopt;
}

Term start(Process& parent, Function& function, std::span<const Term> arguments,
           const SpawnOptions& options) {
  Executor& executor = parent.runtime.executor();
  Process* const child = executor.create(function, arguments);
  if (child == nullptr) return parent.system_limit();
  parent.charge(kSpawnReductions);
  child->slot.group_leader.store(parent.slot.group_leader.load(std::memory_order_relaxed),
                                 std::memory_order_relaxed);
  const Term pid = child->pid;
  if (options.links) parent.runtime.signals().link(parent, pid);
  const Term result =
      options.monitor ? tuple_of(parent.heap, pid, monitor_process(parent, pid, *options.monitor)) : pid;
  executor.enqueue(*parent.worker, *child);
  return result;
}

Function& apply(Process& process, std::uint32_t arity) {
  return export_function(process, {"erlang"_atom, "apply"_atom, arity});
}

Term start_fun(Process& parent, Term fun, const std::optional<SpawnOptions>& options) {
  if (!fun.is_fun() || !options) return parent.badarg();
  // The wrong arity is an error in the new process.
  if (fun_arity(fun) != 0) return start(parent, apply(parent, 2), std::array{fun, Term::nil()}, *options);
  return start(parent, fun_function(fun), {&fun, 1}, *options);
}

Term start_named(Process& parent, Term module, Term function, Term arguments,
                 const std::optional<SpawnOptions>& options) {
  if (!module.is_atom() || !function.is_atom() || !list_length(arguments) || !options) return parent.badarg();
  return start(parent, apply(parent, 3), std::array{module, function, arguments}, *options);
}

enum class Tie : std::uint8_t { kNone, kLink, kMonitor };

constexpr SpawnOptions options_for(Tie tie) {
  return {tie == Tie::kLink, tie == Tie::kMonitor ? std::optional(MonitorOptions()) : std::nullopt};
}

template <Tie kTie>
Term spawn_fun(Process& parent, Term fun) {
  if (kTie == Tie::kMonitor && fun.is_fun() && fun_arity(fun) != 0) return parent.badarg();
  return start_fun(parent, fun, options_for(kTie));
}

template <Tie kTie>
Term spawn_named(Process& parent, Term module, Term function, Term arguments) {
  return start_named(parent, module, function, arguments, options_for(kTie));
}

Term spawn_fun_with(Process& parent, Term fun, Term options) {
  return start_fun(parent, fun, read_spawn_options(options));
}

Term spawn_named_with(Process& parent, Term module, Term function, Term arguments, Term options) {
  return start_named(parent, module, function, arguments, read_spawn_options(options));
}

// OTP's own erlang.erl reduces the forms that name a node to these.
constexpr Builtin kRows[] = {
    builtin<"erlang", "spawn", spawn_fun<Tie::kNone>>(kImpure, Type::kPid),
    builtin<"erlang", "spawn", spawn_named<Tie::kNone>>(kImpure, Type::kPid),
    builtin<"erlang", "spawn_link", spawn_fun<Tie::kLink>>(kImpure, Type::kPid),
    builtin<"erlang", "spawn_link", spawn_named<Tie::kLink>>(kImpure, Type::kPid),
    builtin<"erlang", "spawn_monitor", spawn_fun<Tie::kMonitor>>(kImpure, Type::kTuple),
    builtin<"erlang", "spawn_monitor", spawn_named<Tie::kMonitor>>(kImpure, Type::kTuple),
    builtin<"erlang", "spawn_opt", spawn_fun_with>(kImpure, Type::kPid | Type::kTuple),
    builtin<"erlang", "spawn_opt", spawn_named_with>(kImpure, Type::kPid | Type::kTuple),
};

}  // namespace

std::span<const Builtin> spawn_builtins() { return kRows; }

}  // namespace clause
