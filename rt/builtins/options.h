// Reading the option lists that builtins take.
#pragma once

#include "rt/process/process.h"
#include "rt/term/construct.h"

namespace clause {

// Calls `accept(name, value)` for each {Name, Value}, and with none as the value for anything else.
// False if that refuses one, or the list is not proper.
template <typename Accept>
bool read_options(Term list, Accept accept) {
  for (; list.is_cons(); list = list.tail()) {
    const Term option = list.head();
    const bool is_pair = is_tuple_of_size(option, 2);
    if (!accept(is_pair ? option.as_tuple()[0] : option, is_pair ? option.as_tuple()[1] : Term::none()))
      return false;
  }
  return list.is_nil();
}

struct MonitorOptions {
  Watch::Alias alias = Watch::Alias::kNo;
  Term tag = Term::none();
  bool is_for_port = false;
  bool is_for_clock = false;
  bool has_priority = false;
};

// Of a list that may only hold `priority`: whether it does. Nothing, if it is no such list.
inline std::optional<bool> read_priority_option(Term list) {
  const bool is_valid =
      read_options(list, [](Term name, Term value) { return name == "priority"_atom && value.is_none(); });
  return is_valid ? std::optional(list.is_cons()) : std::nullopt;
}

// time.cpp: the process that tells its monitors of changes to the time offset. None at the limit of
// processes.
Term clock_service(Process& caller);

// monitors.cpp
std::optional<MonitorOptions> read_monitor_options(Term list);
// Gives the reference. `item` is a pid, a port or a name.
Term monitor_process(Process& watcher, Term item, const MonitorOptions& options);

}  // namespace clause
