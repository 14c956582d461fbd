// The node and its surroundings: references, standard output, halting.

#include <cstdlib>

#include "rt/base/standard_streams.h"
#include "rt/builtins/builtin.h"
#include "rt/builtins/options.h"
#include "rt/executor/mail.h"
#include "rt/executor/report.h"
#include "rt/runtime.h"

#include "rt/term/construct.h"
#include "rt/term/identifier.h"
#include "rt/term/map.h"
#include "rt/term/print.h"
#include "rt/term/text.h"

namespace clause {
namespace {

Term this_node(Caller& /*caller*/) { return kLocalNode; }

Term connected_nodes(Caller& /*caller*/) { return Term::nil(); }

// `kinds` is one kind of node, or a list of them.
Term nodes_of_kind(Caller& caller, Term kinds) {
  bool has_this = false;
  const bool are_valid =
      read_options(kinds.is_list() ? kinds : list_of(caller.heap, kinds), [&](Term kind, Term value) {
        const bool is_this = kind == "this"_atom || kind == "known"_atom;
        has_this = has_this || is_this;
        return value.is_none() &&
               (is_this || kind == "visible"_atom || kind == "hidden"_atom || kind == "connected"_atom);
      });
  if (!are_valid) return caller.badarg();
  return has_this ? list_of(caller.heap, kLocalNode) : Term::nil();
}

Term nodes_with_info(Caller& caller, Term kinds, Term options) {
  if (!options.is_map()) return caller.badarg();
  Term info = empty_map(caller.heap);
  for (const auto [key, is_wanted] : MapEntries(options)) {
    if (!is_boolean(is_wanted) || (key != "node_type"_atom && key != "connection_id"_atom))
      return caller.badarg();
    if (is_wanted == boolean(true))
      info = map_put(caller.heap, info, key, key == "node_type"_atom ? "this"_atom : "undefined"_atom);
  }
  const Term nodes = nodes_of_kind(caller, kinds);
  return nodes.is_cons() ? list_of(caller.heap, tuple_of(caller.heap, nodes.head(), info)) : nodes;
}

Term node_of(Caller& caller, Term term) {
  return term.is_pid() || term.is_port() || term.is_reference() ? kLocalNode : caller.badarg();
}

Term make_ref(Process& process) { return make_reference(process.heap, new_reference_number(process)); }

Term unique_integer(Process& process) {
  return Term::small(static_cast<std::int64_t>(process.runtime.take_numbers(1)));
}

// The numbers are positive and monotonic whether or not that is asked for.
Term unique_integer_with(Process& process, Term options) {
  while (options.is_cons() && (options.head() == "positive"_atom || options.head() == "monotonic"_atom)) {
    options = options.tail();
  }
  return options.is_nil() ? unique_integer(process) : process.badarg();
}

Term halt_with_options(Process& process, Term status, Term options) {
  const std::optional<std::string> slogan = string_to_utf8(status);
  bool flushes = true;
  const bool are_valid = read_options(options, [&](Term name, Term value) {
    if (name == "flush"_atom) return (flushes = value == boolean(true)) || value == boolean(false);
    return name == "flush_timeout"_atom &&
           (value == "infinity"_atom || (value.is_small() && value.as_small() >= 0));
  });
  if (!are_valid || (!slogan && status != "abort"_atom && !(status.is_small() && status.as_small() >= 0))) {
    return process.badarg();
  }
  if (status == "abort"_atom) {
    flush_standard_output();
    std::abort();
  }
  if (slogan) write_error(*slogan + "\n");
  const int exit_status = slogan ? 1 : static_cast<int>(status.as_small() & 0xFF);
  if (flushes) {
    process.runtime.services().end_program(*process.worker, exit_status);
  } else {
    process.runtime.executor().stop(exit_status);
  }
  // Nothing ever lets it go on.
  return process.suspend(Unwinding::kBlocking);
}

Term halt(Process& process, Term status) { return halt_with_options(process, status, Term::nil()); }
Term halt_zero(Process& process) { return halt(process, Term::small(0)); }

Term display(Caller& /*caller*/, Term term) {
  write_to_descriptor(kStandardOutput, print_term(term) + "\n");
  return boolean(true);
}

// FILE, then the program's arguments.
Term command_line(Process& process) {
  const RuntimeOptions& options = process.runtime.options();
  ListBuilder words(process.heap);
  words.push(make_string(process.heap, options.program_file));
  for (const std::string& argument : options.program_arguments)
    words.push(make_string(process.heap, argument));
  return words.finish();
}

// See rt/executor/services.h for these.

Term await_service(Process& process, Term service) {
  if (!Services::exists(service)) return process.badarg();
  return process.runtime.services().must_await(process, service)
             ? process.suspend(Unwinding::kBlocking, "ok"_atom)
             : "ok"_atom;
}

Term is_service_started(Process& process, Term service) {
  return Services::exists(service) ? boolean(process.runtime.services().is_started(service))
                                   : process.badarg();
}

Term announce_service(Process& process, Term service) {
  if (!Services::exists(service)) return process.badarg();
  process.runtime.services().announce_start(service);
  return "ok"_atom;
}

Term thaw(Process& process, Term pid) {
  process.runtime.services().thaw(*process.worker, pid);
  return "ok"_atom;
}

// False in an invocation, which no other process can outlive.
Term disown_main(Process& process) {
  if (!process.runs_alone) process.runtime.executor().disown_main();
  return boolean(!process.runs_alone);
}

Term printable_range(Caller& /*caller*/) { return "latin1"_atom; }
Term warning_map(Caller& /*caller*/) { return "warning"_atom; }
Term native_name_encoding(Caller& /*caller*/) { return "utf8"_atom; }
Term supports_unicode_io(Caller& /*caller*/, Term /*pid*/) { return boolean(true); }

constexpr Builtin kRows[] = {
    builtin<"erlang", "node", this_node>(kPure, Type::kOtherAtom),
    builtin<"erlang", "node", node_of>(kPure, Type::kOtherAtom),
    builtin<"erlang", "nodes", connected_nodes>(kPure, Type::kNil),
    builtin<"erlang", "nodes", nodes_of_kind>(kPure, Type::kList),
    builtin<"erlang", "nodes", nodes_with_info>(kPure, Type::kList),
    builtin<"erlang", "make_ref", make_ref>(kImpure, Type::kReference),
    builtin<"erlang", "unique_integer", unique_integer>(kImpure, Type::kSmall),
    builtin<"erlang", "unique_integer", unique_integer_with>(kImpure, Type::kSmall),
    builtin<"erlang", "halt", halt_zero>(kImpure),
    builtin<"erlang", "halt", halt>(kImpure),
    builtin<"erlang", "halt", halt_with_options>(kImpure),
    builtin<"erlang", "display", display>(kImpure, Type::kBoolean),

    builtin<"error_logger", "warning_map", warning_map>(kPure, Type::kOtherAtom),
    builtin<"io", "printable_range", printable_range>(kPure, Type::kOtherAtom),
    builtin<"file", "native_name_encoding", native_name_encoding>(kPure, Type::kOtherAtom),
    builtin<"net_kernel", "dflag_unicode_io", supports_unicode_io>(kPure, Type::kBoolean),

    builtin<"clause_system", "command_line", command_line>(kReads, Type::kCons),
    builtin<"clause_system", "await_service", await_service>(kImpure, Type::kOtherAtom),
    builtin<"clause_system", "is_service_started", is_service_started>(kReads, Type::kBoolean),
    builtin<"clause_system", "announce_service", announce_service>(kImpure, Type::kOtherAtom),
    builtin<"clause_system", "thaw", thaw>(kImpure, Type::kOtherAtom),
    builtin<"clause_system", "disown_main", disown_main>(kImpure, Type::kBoolean),
};

}  // namespace

std::span<const Builtin> system_builtins() { return kRows; }

}  // namespace clause
