// Monitors and aliases.
#include "rt/builtins/builtin.h"
#include "rt/builtins/cause.h"
#include "rt/builtins/options.h"
#include "rt/executor/mail.h"
#include "rt/executor/watches.h"
#include "rt/port/requests.h"
#include "rt/runtime.h"
#include "rt/term/identifier.h"

namespace clause {

std::optional<MonitorOptions> read_monitor_options(Term list) {
  MonitorOptions options;
  const bool is_valid = read_options(list, [&](Term name, Term value) {
    if (name == "priority"_atom && value.is_none()) return options.has_priority = true;
    if (name == "tag"_atom) return !(options.tag = value).is_none();
    options.alias = value == "explicit_unalias"_atom  ? Watch::Alias::kUntilUnalias
                    : value == "demonitor"_atom       ? Watch::Alias::kUntilDemonitor
                    : value == "reply_demonitor"_atom ? Watch::Alias::kUntilReply
                                                      : Watch::Alias::kNo;
    return name == "alias"_atom && options.alias != Watch::Alias::kNo;
  });
  return is_valid ? std::optional(options) : std::nullopt;
}

Term monitor_process(Process& watcher, Term item, const MonitorOptions& options) {
  Watch& watch = add_watch(watcher, options.alias, options.has_priority);
  watch.is_for_clock = options.is_for_clock;
  watch.is_for_port = options.is_for_port;
  if (!options.tag.is_none()) watch.tag = Message::copy_of({options.tag});
  const Term reference = make_reference(watcher.heap, watch.reference);
  start_monitor(watcher, watch, item);
  return reference;
}

namespace {

Term monitor_clock(Process& process, Term item, Term option_list) {
  std::optional<MonitorOptions> options = read_monitor_options(option_list);
  if (!options) return bad_option(process);
  if (item != "clock_service"_atom) return process.badarg();
  options->is_for_clock = true;
  const Term service = clock_service(process);
  return service.is_none() ? process.system_limit() : monitor_process(process, service, *options);
}

Term monitor_with(Process& process, Term type, Term item, Term option_list) {
  if (type == "time_offset"_atom) return monitor_clock(process, item, option_list);
  if (is_tuple_of_size(item, 2) && item.as_tuple()[0].is_atom() && item.as_tuple()[1] == kLocalNode)
    item = item.as_tuple()[0];
  std::optional<MonitorOptions> options = read_monitor_options(option_list);
  if (!options) return bad_option(process);
  if (type != "port"_atom && type != "process"_atom) return badarg_because(process, "badtype"_atom);
  if (!item.is_atom() && !(type == "port"_atom ? item.is_port() : item.is_pid())) return process.badarg();
  if (item.is_atom() && find_name_or_start(process, item) == Services::kMustAwait)
    return retry_when_unblocked(process, "monitor"_atom, {type, item, option_list});
  options->is_for_port = type == "port"_atom;
  return monitor_process(process, item, *options);
}

Term monitor(Process& process, Term type, Term item) {
  return monitor_with(process, type, item, Term::nil());
}

// Removes the oldest {_, Reference, _, _, _}.
void flush_down(Process& process, Word reference) {
  Mailbox& mailbox = process.mailbox;
  for (mailbox.skip_older_than(reference); !mailbox.peek().is_none(); mailbox.skip()) {
    process.charge(1);
    const Term second = is_tuple_of_size(mailbox.peek(), 5) ? mailbox.peek().as_tuple()[1] : Term::nil();
    if (second.is_reference() && second.reference_number() == reference) {
      take_message(process);
      break;
    }
  }
  mailbox.restart();
}

Term demonitor_with(Process& process, Term reference, Term options) {
  bool flushes = false;
  bool informs = false;
  const bool are_valid = read_options(options, [&](Term name, Term value) {
    (name == "flush"_atom ? flushes : informs) = true;
    return value.is_none() && (name == "flush"_atom || name == "info"_atom);
  });
  if (!are_valid || !reference.is_reference()) return process.badarg();
  if (stop_monitor(process, reference.reference_number())) return boolean(true);
  if (flushes) flush_down(process, reference.reference_number());
  return boolean(!informs);
}

Term demonitor(Process& process, Term reference) { return demonitor_with(process, reference, Term::nil()); }

Term alias_with(Process& process, Term options) {
  Watch::Alias alias = Watch::Alias::kUntilUnalias;
  bool has_priority = false;
  const bool are_valid = read_options(options, [&](Term name, Term value) {
    if (name == "priority"_atom && value.is_none()) return has_priority = true;
    alias = name == "reply"_atom ? Watch::Alias::kUntilReply : Watch::Alias::kUntilUnalias;
    return value.is_none() && (name == "reply"_atom || name == "explicit_unalias"_atom);
  });
  return are_valid ? make_reference(process.heap, add_watch(process, alias, has_priority).reference)
                   : process.badarg();
}

Term alias(Process& process) { return alias_with(process, Term::nil()); }

Term unalias(Process& process, Term reference) {
  return reference.is_reference() ? boolean(stop_alias(process, reference.reference_number()))
                                  : process.badarg();
}

constexpr Builtin kRows[] = {
    builtin<"erlang", "monitor", monitor>(kImpure, Type::kReference),
    builtin<"erlang", "monitor", monitor_with>(kImpure, Type::kReference),
    builtin<"erlang", "demonitor", demonitor>(kImpure, Type::kBoolean),
    builtin<"erlang", "demonitor", demonitor_with>(kImpure, Type::kBoolean),
    builtin<"erlang", "alias", alias>(kImpure, Type::kReference),
    builtin<"erlang", "alias", alias_with>(kImpure, Type::kReference),
    builtin<"erlang", "unalias", unalias>(kImpure, Type::kBoolean),
};

}  // namespace

std::span<const Builtin> monitors_builtins() { return kRows; }

}  // namespace clause
