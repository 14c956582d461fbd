// open_port/2: its names and its options.
#include <fmt/format.h>

#include "drivers/drivers.h"
#include "drivers/pipe/fd_driver.h"
#include "drivers/pipe/spawn_driver.h"
#include "rt/builtins/cause.h"
#include "rt/builtins/options.h"
#include "rt/builtins/sizes.h"
#include "rt/runtime.h"

namespace clause::drivers {
namespace {

constexpr std::size_t kMaxInt = std::numeric_limits<int>::max();

class OpenOptions {
 public:
  bool read(Term list) {
    const bool is_valid = read_options(list, [this](Term name, Term value) {
      return value.is_none() ? read_flag(name) : read_setting(name, value);
    });
    if (!reads && !writes) reads = writes = true;
    return is_valid;
  }

  Framing framing;
  bool reads = false;
  bool writes = false;
  bool reports_status = false;
  bool merges_errors = false;
  bool uses_standard_streams = true;
  bool reads_on_demand = false;
  std::optional<PortSettings::BusyLimits> busy_limits = PortSettings::BusyLimits();
  std::optional<std::string> folder;
  std::optional<std::string> first_argument;
  std::optional<std::vector<std::string>> arguments;
  std::vector<std::pair<std::string, std::optional<std::string>>> variables;

 private:
  bool read_flag(Term name) {
    if (name == "stream"_atom) framing.header_bytes = framing.line_bytes = 0;
    if (name == "use_stdio"_atom || name == "nouse_stdio"_atom) {
      uses_standard_streams = name == "use_stdio"_atom;
      return true;
    }
    const std::initializer_list<std::pair<Term, bool*>> flags = {{"binary"_atom, &framing.is_binary},
                                                                 {"eof"_atom, &framing.reports_end},
                                                                 {"in"_atom, &reads},
                                                                 {"out"_atom, &writes},
                                                                 {"exit_status"_atom, &reports_status},
                                                                 {"stderr_to_stdout"_atom, &merges_errors},
                                                                 {"clause_on_demand"_atom, &reads_on_demand}};
    for (const auto& [known, flag] : flags) {
      if (name == known) return *flag = true;
    }
    return name == "stream"_atom || name == "hide"_atom || name == "overlapped_io"_atom;
  }

  bool read_setting(Term name, Term value) {
    if (name == "packet"_atom || name == "line"_atom) {
      const std::size_t size = size_up_to(value, kMaxInt).value_or(0);
      const bool is_line = name == "line"_atom;
      framing.header_bytes = is_line ? 0 : size;
      framing.line_bytes = is_line ? size : 0;
      return is_line ? size != 0 : size == 1 || size == 2 || size == 4;
    }
    if (name == "cd"_atom) return (folder = native_text(value)).has_value();
    if (name == "arg0"_atom) return (first_argument = native_text(value)).has_value();
    if (name == "args"_atom) return read_arguments(value);
    if (name == "env"_atom) return read_options(value, std::bind_front(&OpenOptions::read_variable, this));
    if (name == "busy_limits_port"_atom) return read_limits(value, busy_limits);
    // Commands act at once, so no queue of them is there to limit or to run in parallel.
    if (std::optional<PortSettings::BusyLimits> unused; name == "busy_limits_msgq"_atom)
      return read_limits(value, unused);
    return name == "parallelism"_atom && is_boolean(value);
  }

  bool read_arguments(Term list) {
    std::vector<std::string>& all = arguments.emplace();
    for (; list.is_cons(); list = list.tail()) {
      std::optional<std::string> text = native_text(list.head());
      if (!text) return false;
      all.push_back(std::move(*text));
    }
    return list.is_nil();
  }

  // As on OTP, an empty value removes a variable too.
  bool read_variable(Term name, Term value) {
    const bool removes = value == boolean(false) || value.is_nil();
    const std::optional<std::string> name_text = name.is_cons() ? native_text(name) : std::nullopt;
    const std::optional<std::string> value_text = value.is_cons() ? native_text(value) : std::nullopt;
    if (!name_text || name_text->contains('=') || (!removes && !value_text)) return false;
    variables.emplace_back(*name_text, value_text);
    return true;
  }

  static bool read_limits(Term value, std::optional<PortSettings::BusyLimits>& limits) {
    limits.reset();
    if (!is_tuple_of_size(value, 2)) return value == "disabled"_atom;
    const std::size_t low = size_up_to(value.as_tuple()[0], kMaxSmall).value_or(0);
    const std::size_t high = size_up_to(value.as_tuple()[1], kMaxSmall).value_or(0);
    limits = {std::min(low, high), high};
    return low != 0 && high != 0;
  }
};

Term open_with(Process& process, PosixResult<std::unique_ptr<Driver>> driver, PortSettings settings) {
  if (!driver) return process.fail(posix_reason(driver.error()));
  const Term port =
      open_port(process.runtime, *process.worker, process.pid, std::move(*driver), std::move(settings));
  return port.is_none() ? process.system_limit() : port;
}

Term open_descriptors(Process& process, Term input, Term output, const OpenOptions& options) {
  if (!size_up_to(input, kMaxInt) || !size_up_to(output, kMaxInt) || options.arguments ||
      options.first_argument)
    return process.badarg();
  FdSettings settings{.framing = options.framing, .reads_on_demand = options.reads_on_demand};
  if (options.reads) settings.input = static_cast<int>(input.as_small());
  if (options.writes) settings.output = static_cast<int>(output.as_small());
  return open_with(process, make_fd_driver(settings),
                   {.name = fmt::format("{}/{}", input.as_small(), output.as_small())});
}

Term open_program(Process& process, Term kind, Term name, const OpenOptions& options) {
  const std::optional<std::string> text = native_text(name);
  const bool uses_shell = kind == "spawn"_atom;
  if (!text || (uses_shell ? options.arguments || options.first_argument : kind != "spawn_executable"_atom))
    return process.badarg();

  Program program{.file = uses_shell ? "/bin/sh" : *text,
                  .arguments = uses_shell ? std::vector<std::string>{"-c", "exec " + *text}
                                          : options.arguments.value_or(std::vector<std::string>()),
                  .environment = copy_environment(),
                  .folder = options.folder,
                  .has_input_pipe = options.writes,
                  .has_output_pipe = options.reads,
                  .merges_errors = options.merges_errors,
                  .uses_standard_streams = options.uses_standard_streams};
  program.arguments.insert(program.arguments.begin(), options.first_argument.value_or(program.file));
  for (const auto& [variable, value] : options.variables) {
    program.environment.erase(variable);
    if (value) program.environment.emplace(variable, *value);
  }
  // Starting a program takes longer than many slices.
  process.runtime.executor().before_long_pause(process);
  process.charge(kSliceReductions);
  return open_with(process,
                   make_spawn_driver(process.runtime, program, options.framing, options.reports_status),
                   {.name = *text, .busy_limits = options.busy_limits});
}

Term open_port_builtin(Process& process, Term name, Term option_list) {
  OpenOptions options;
  if (!options.read(option_list)) return bad_option(process);
  if (is_tuple_of_size(name, 3) && name.as_tuple()[0] == "fd"_atom)
    return open_descriptors(process, name.as_tuple()[1], name.as_tuple()[2], options);
  return is_tuple_of_size(name, 2) ? open_program(process, name.as_tuple()[0], name.as_tuple()[1], options)
                                   : process.badarg();
}

constexpr Builtin kRows[] = {
    builtin<"erlang", "open_port", open_port_builtin>(kImpure, Type::kPort),
};

}  // namespace

std::span<const Builtin> open_port_builtins() { return kRows; }

}  // namespace clause::drivers
