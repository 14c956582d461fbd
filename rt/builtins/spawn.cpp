// Starting processes. A link or a monitor is made before the new process can run.
#include "rt/builtins/builtin.h"
#include "rt/builtins/cause.h"
#include "rt/builtins/options.h"
#include "rt/builtins/process_flags.h"
#include "rt/executor/mail.h"
#include "rt/runtime.h"
#include "rt/term/fun.h"

namespace clause {
namespace {

constexpr std::size_t kSpawnReductions = 10;

struct SpawnOptions {
  bool links = false;
  bool link_has_priority = false;
  std::optional<MonitorOptions> monitor;
  std::optional<ProcessFlags> flags;
};

bool read_spawn_option(Runtime& runtime, SpawnOptions& options, Term name, Term value) {
  if (name == "link"_atom) {
    const std::optional<bool> has_priority = read_priority_option(value.is_none() ? Term::nil() : value);
    options.link_has_priority = has_priority.value_or(false);
    return options.links = has_priority.has_value();
  }
  if (name == "monitor"_atom) {
    options.monitor = read_monitor_options(value.is_none() ? Term::nil() : value);
    return options.monitor.has_value();
  }
  if (value.is_none() || name == "error_handler"_atom || name == "sensitive"_atom ||
      name == "save_calls"_atom)
    return false;
  const ProcessFlags defaults = spawn_flags(runtime);
  if (!options.flags) options.flags = defaults;
  return set_flag(*options.flags, defaults, name, value);
}

std::optional<SpawnOptions> read_spawn_options(Runtime& runtime, Term list) {
  SpawnOptions options;
  const bool is_valid = read_options(
      list, [&](Term name, Term value) { return read_spawn_option(runtime, options, name, value); });
  return is_valid && (!options.flags || are_consistent(*options.flags)) ? std::optional(options)
                                                                        : std::nullopt;
}

// What a new process does first.
struct FirstCall {
  Function& function;
  std::span<const Term> arguments;
  const Mfa* shown_as = nullptr;  // null for a fun
};

// A process that is not queued yet, and the reference of its monitor or none.
struct Child {
  Process* process = nullptr;  // null at the limit of processes
  Term monitor = Term::none();
};

Child create_child(Process& parent, const FirstCall& call, const SpawnOptions& options) {
  Runtime& runtime = parent.runtime;
  Process* const child = runtime.executor().create(call.function, call.arguments);
  if (child == nullptr) return {};
  parent.charge(kSpawnReductions);
  parent.charge_for_copy(child->heap.size_words());
  child->parent = parent.pid;
  child->initial_call = call.shown_as;
  if (options.flags || runtime.builtin_state().has_spawn_flags.load(std::memory_order_relaxed))
    child->ensure_extras().flags = options.flags ? *options.flags : spawn_flags(runtime);
  child->slot.group_leader.store(parent.slot.group_leader.load(std::memory_order_relaxed),
                                 std::memory_order_relaxed);
  if (options.link_has_priority) parent.takes_priority_messages = true;
  if (options.links) runtime.signals().link(parent.pid, child->pid, options.link_has_priority);
  return {child, options.monitor ? monitor_process(parent, child->pid, *options.monitor) : Term::none()};
}

Term start(Process& parent, const FirstCall& call, const SpawnOptions& options) {
  const Child child = create_child(parent, call, options);
  if (child.process == nullptr) return parent.system_limit();
  const Term pid = child.process->pid;
  parent.runtime.executor().enqueue(*parent.worker, *child.process);
  return options.monitor ? tuple_of(parent.heap, pid, child.monitor) : pid;
}

Function& apply(Process& process, std::uint32_t arity) {
  return export_function(process, {"erlang"_atom, "apply"_atom, arity});
}

Term start_fun(Process& parent, Term fun, const std::optional<SpawnOptions>& options) {
  if (!options) return bad_option(parent);
  if (!fun.is_fun()) return parent.badarg();
  // The wrong arity is an error in the new process.
  if (fun_arity(fun) != 0) return start(parent, {apply(parent, 2), std::array{fun, Term::nil()}}, *options);
  return start(parent, {fun_function(fun), {&fun, 1}}, *options);
}

// Null if these make no call.
const Mfa* name_of_call(Process& parent, Term module, Term function, Term arguments) {
  const std::optional<std::size_t> arity = list_length(arguments);
  if (!module.is_atom() || !function.is_atom() || !arity) return nullptr;
  return &export_function(parent, {module, function, static_cast<std::uint32_t>(*arity)}).name;
}

Term start_named(Process& parent, Term module, Term function, Term arguments,
                 const std::optional<SpawnOptions>& options) {
  const Mfa* const name = name_of_call(parent, module, function, arguments);
  if (!options) return bad_option(parent);
  if (name == nullptr) return parent.badarg();
  return start(parent, {apply(parent, 3), std::array{module, function, arguments}, name}, *options);
}

enum class Tie : std::uint8_t { kNone, kLink, kMonitor };

constexpr SpawnOptions options_for(Tie tie) {
  return {.links = tie == Tie::kLink,
          .monitor = tie == Tie::kMonitor ? std::optional(MonitorOptions()) : std::nullopt};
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
  return start_fun(parent, fun, read_spawn_options(parent.runtime, options));
}

Term spawn_named_with(Process& parent, Term module, Term function, Term arguments, Term options) {
  return start_named(parent, module, function, arguments, read_spawn_options(parent.runtime, options));
}

struct RequestOptions : SpawnOptions {
  Term reply_tag = "spawn_reply"_atom;
  bool tells_success = true;
  bool tells_error = true;
  bool are_valid = true;
};

// Nothing, if the list is not proper. It reads on past a bad option, since the rest say how to report that.
std::optional<RequestOptions> read_request_options(Runtime& runtime, Term list) {
  RequestOptions options;
  const bool is_proper = read_options(list, [&](Term name, Term value) {
    const bool tells_success = value == "yes"_atom || value == "success_only"_atom;
    const bool tells_error = value == "yes"_atom || value == "error_only"_atom;
    if (name == "reply"_atom && (tells_success || tells_error || value == "no"_atom)) {
      options.tells_success = tells_success;
      options.tells_error = tells_error;
    } else if (name == "reply_tag"_atom && !value.is_none()) {
      options.reply_tag = value;
    } else if (!read_spawn_option(runtime, options, name, value)) {
      options.are_valid = false;
    }
    return true;
  });
  if (options.flags && !are_consistent(*options.flags)) options.are_valid = false;
  return is_proper ? std::optional(options) : std::nullopt;
}

// Gives the request's reference, or an atom that OTP's erlang.erl turns into an exception.
Term spawn_request(Process& parent, Term module, Term function, Term arguments, Term option_list) {
  const Mfa* const name = name_of_call(parent, module, function, arguments);
  if (name == nullptr) return "badarg"_atom;
  const std::optional<RequestOptions> options = read_request_options(parent.runtime, option_list);
  if (!options) return "badopt"_atom;
  const Child child =
      options->are_valid
          ? create_child(parent, {apply(parent, 3), std::array{module, function, arguments}, name}, *options)
          : Child();
  const Term request =
      child.monitor.is_none() ? make_reference(parent.heap, new_reference_number(parent)) : child.monitor;
  const auto reply = [&](Term status, Term detail) {
    send(parent, parent.pid, tuple_of(parent.heap, options->reply_tag, request, status, detail));
  };
  if (child.process == nullptr) {
    if (options->tells_error) reply("error"_atom, options->are_valid ? "system_limit"_atom : "badopt"_atom);
    return request;
  }
  if (options->tells_success) reply("ok"_atom, child.process->pid);
  parent.runtime.executor().enqueue(*parent.worker, *child.process);
  return request;
}

// A request on this node is answered at once, so it is always too late.
Term abandon_request(Caller& caller, Term request) {
  return request.is_reference() ? boolean(false) : caller.badarg();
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
    builtin<"erts_internal", "spawn_request", spawn_request>(kImpure),
    builtin<"erlang", "spawn_request_abandon", abandon_request>(kPure, Type::kBoolean),
};

}  // namespace

std::span<const Builtin> spawn_builtins() { return kRows; }

}  // namespace clause
