// Using a port. Opening one is the drivers' business.
#include "rt/builtins/builtin.h"
#include "rt/builtins/cause.h"
#include "rt/builtins/options.h"
#include "rt/builtins/sizes.h"
#include "rt/port/requests.h"
#include "rt/runtime.h"
#include "rt/term/iolist.h"
#include "rt/term/text.h"

namespace clause {
namespace {

// These builtins take a port's name too.
Term resolve(Process& process, Term port) {
  return port.is_atom() ? process.runtime.signals().find_name(*process.worker, port) : port;
}

Term port_command_with(Process& process, Term port, Term data, Term options) {
  bool forces = false;
  bool refuses_to_wait = false;
  const bool are_valid = read_options(options, [&](Term name, Term value) {
    (name == "force"_atom ? forces : refuses_to_wait) = true;
    return value.is_none() && (name == "force"_atom || name == "nosuspend"_atom);
  });
  if (unless_doomed(process, port).is_none()) return Term::none();
  if (!are_valid) return bad_option(process);
  Handover outcome = Handover::kRefused;
  if (PortCall call(process, resolve(process, port)); call.is_open()) {
    if (forces) return process.fail("notsup"_atom);
    outcome = command_port(call, process, data, !refuses_to_wait);
  }
  if (outcome == Handover::kRefused) return process.badarg();
  if (outcome == Handover::kDone) return unless_doomed(process, boolean(true));
  return refuses_to_wait ? boolean(false)
                         : retry_when_unblocked(process, "port_command"_atom, {port, data, options});
}

Term port_command(Process& process, Term port, Term data) {
  return port_command_with(process, port, data, Term::nil());
}

Term port_close(Process& process, Term port) {
  PortCall call(process, resolve(process, port));
  if (!call.is_open()) return process.badarg();
  call.close("normal"_atom);
  return boolean(true);
}

Term port_connect(Process& process, Term port, Term pid) {
  PortCall call(process, resolve(process, port));
  if (!call.is_open() || !pid.is_pid()) return process.badarg();
  // The owner changes first, so that the port closes with one that ends just after it is linked.
  const Term old_owner = call.port().owner();
  call.set_owner(pid);
  if (process.runtime.signals().link(pid, call.port().id)) return boolean(true);
  call.set_owner(old_owner);
  return process.badarg();
}

Term port_call_with(Process& process, Term port, Term operation, Term request) {
  PortCall call(process, resolve(process, port));
  if (!call.is_open() || !operation.is_small() || !std::in_range<std::uint32_t>(operation.as_small()))
    return process.badarg();
  const Term answer =
      call.driver().control(call, process, static_cast<std::uint32_t>(operation.as_small()), request);
  return answer.is_none() ? process.badarg() : answer;
}

Term port_call(Process& process, Term port, Term request) {
  return port_call_with(process, port, Term::small(0), request);
}

Term port_control(Process& process, Term port, Term operation, Term data) {
  return iodata_size(data) ? port_call_with(process, port, operation, data) : process.badarg();
}

Term ports(Process& process) {
  ListBuilder list(process.heap);
  for (const std::shared_ptr<Port>& port : process.runtime.ports().all()) {
    if (!port->settings.is_hidden) list.push(port->id);
  }
  return list.finish();
}

Term watchers_of(Heap& heap, const Port& port) {
  ListBuilder list(heap);
  for (const auto& [reference, watcher] : port.runtime.signals().relations_of_port(port.id).watchers)
    list.push(watcher);
  return list.finish();
}

// None if there is no such item, and [] for the name of a port that has none.
Term read_item(Heap& heap, const PortCall& call, Term item) {
  const Port& port = call.port();
  Signals& signals = port.runtime.signals();
  if (item == "name"_atom) return make_byte_list(heap, port.settings.name);
  if (item == "links"_atom) return list_from(heap, signals.links_of(port.id));
  if (item == "id"_atom) return size_term(port.id.identity());
  if (item == "connected"_atom) return port.owner();
  if (item == "input"_atom) return size_term(call.input_bytes());
  if (item == "output"_atom) return size_term(call.output_bytes());
  if (item == "queue_size"_atom) return size_term(call.driver().queued_bytes());
  if (item == "memory"_atom) return size_term(sizeof port + call.driver().queued_bytes());
  if (item == "monitors"_atom) return Term::nil();
  if (item == "monitored_by"_atom) return watchers_of(heap, port);
  if (item == "locking"_atom) return "port_level"_atom;
  if (item == "parallelism"_atom) return boolean(false);
  if (item == "os_pid"_atom) return call.driver().os_pid().transform(Term::small).value_or("undefined"_atom);
  if (item != "registered_name"_atom) return Term::none();
  const Term name = signals.relations_of_port(port.id).name;
  return name.is_none() ? Term::nil() : name;
}

Term port_info_item(Process& process, Term port, Term item) {
  if (!port.is_port() && !port.is_atom()) return process.badarg();
  const PortCall call(process, resolve(process, port));
  if (!call.is_open()) return port.is_port() ? "undefined"_atom : process.badarg();
  const Term value = read_item(process.heap, call, item);
  if (value.is_none()) return process.badarg();
  return item == "registered_name"_atom && value.is_nil() ? value : tuple_of(process.heap, item, value);
}

Term port_info(Process& process, Term port) {
  ListBuilder items(process.heap);
  for (const Term item : {"registered_name"_atom, "name"_atom, "links"_atom, "id"_atom, "connected"_atom,
                          "input"_atom, "output"_atom, "os_pid"_atom}) {
    const Term pair = port_info_item(process, port, item);
    if (pair.is_nil()) continue;
    if (!pair.is_tuple()) return pair;
    items.push(pair);
  }
  return items.finish();
}

constexpr Builtin kRows[] = {
    builtin<"erlang", "port_command", port_command>(kImpure, Type::kBoolean),
    builtin<"erlang", "port_command", port_command_with>(kImpure, Type::kBoolean),
    builtin<"erlang", "port_close", port_close>(kImpure, Type::kBoolean),
    builtin<"erlang", "port_connect", port_connect>(kImpure, Type::kBoolean),
    builtin<"erlang", "port_control", port_control>(kImpure),
    builtin<"erlang", "port_call", port_call>(kImpure),
    builtin<"erlang", "port_call", port_call_with>(kImpure),
    builtin<"erlang", "port_info", port_info>(kReads),
    builtin<"erlang", "port_info", port_info_item>(kReads),
    builtin<"erlang", "ports", ports>(kReads, Type::kList),
};

}  // namespace

std::span<const Builtin> ports_builtins() { return kRows; }

}  // namespace clause
