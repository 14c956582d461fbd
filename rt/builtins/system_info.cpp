// erlang:system_info/1 and erlang:system_flag/2.
//
// An item that describes a part of the BEAM which Clause lacks raises {unsupported_builtin, MFA}. One that
// OTP lacks too is a bad argument.
#include <fmt/format.h>

#include "rt/builtins/builtin.h"
#include "rt/builtins/cause.h"
#include "rt/builtins/process_flags.h"
#include "rt/builtins/sizes.h"
#include "rt/ets/registry.h"
#include "rt/process/exception.h"
#include "rt/runtime.h"
#include "rt/term/number.h"
#include "rt/term/text.h"

namespace clause {
namespace {

// The release whose behaviour Clause has. Libraries choose what to call by these.
constexpr std::int64_t kOtpRelease = 29;
constexpr std::string_view kRuntimeVersion = "17.0.1";

// Each has a space on both sides of every name.
constexpr std::string_view kMissingItems =
    " alloc_util_allocators allocated_areas allocator allocator_sizes check_io cpu_quota cpu_topology "
    "delayed_node_table_gc dist dist_buf_busy_limit driver_version eager_check_io embedded_3pps end_time "
    "ets_limit halt_flush_timeout heap_sizes info loaded nif_version outstanding_system_requests_limit procs "
    "thread_pool_size trace_control_word update_cpu_info ";
constexpr std::string_view kMissingFlags =
    " cpu_topology dirty_cpu_schedulers_online erts_alloc microstate_accounting multi_scheduling "
    "outstanding_system_requests_limit scheduler_bind_type scheduler_wall_time schedulers_online "
    "trace_control_word ";

// An item is an atom, or a tuple that starts with one.
Term refuse(Caller& caller, Term item, std::string_view missing, Term function, std::int64_t arity) {
  const Term name = item.is_tuple() && item.as_tuple().size() > 1 ? item.as_tuple()[0] : item;
  const bool is_known = name.is_atom() && missing.contains(fmt::format(" {} ", atom_name(name)));
  return is_known ? unsupported(caller, function, arity) : bad_option(caller);
}

constexpr std::pair<Term, Term> kFixedItems[] = {
    {"async_dist"_atom, boolean(false)},
    {"atom_limit"_atom, size_term(kMaxAtoms)},
    {"build_type"_atom, "opt"_atom},
    {"compat_rel"_atom, Term::small(kOtpRelease)},
    {"creation"_atom, Term::small(0)},
    {"debug_compiled"_atom, boolean(false)},
    {"dirty_cpu_schedulers"_atom, Term::small(0)},
    {"dirty_cpu_schedulers_online"_atom, Term::small(0)},
    {"dirty_io_schedulers"_atom, Term::small(0)},
    {"dist_ctrl"_atom, Term::nil()},
    {"dynamic_trace"_atom, "none"_atom},
    {"dynamic_trace_probes"_atom, boolean(false)},
    {"emu_flavor"_atom, "jit"_atom},
    {"emu_type"_atom, "opt"_atom},
    {"endian"_atom, std::endian::native == std::endian::little ? "little"_atom : "big"_atom},
    {"heap_type"_atom, "private"_atom},
    {"kernel_poll"_atom, boolean(true)},
    {"message_queue_data"_atom, kDefaultProcessFlags.message_queue_data},
    {"modified_timing_level"_atom, "undefined"_atom},
    {"multi_scheduling_blockers"_atom, Term::nil()},
    {"normal_multi_scheduling_blockers"_atom, Term::nil()},
    {"port_parallelism"_atom, boolean(false)},
    {"scheduler_bind_type"_atom, "unbound"_atom},
    {"smp_support"_atom, boolean(true)},
    {"threads"_atom, boolean(true)},
    {"time_correction"_atom, boolean(false)},
    {"time_offset"_atom, "volatile"_atom},
    {"time_warp_mode"_atom, "multi_time_warp"_atom},
    {"tolerant_timeofday"_atom, "disabled"_atom},
    {"wordsize"_atom, Term::small(sizeof(Word))},
};

template <typename Source>
Term time_source(Heap& heap, Term clock_id) {
  const std::chrono::nanoseconds now = Source::now().time_since_epoch();
  return list_of(heap, tuple_of(heap, "function"_atom, "clock_gettime"_atom),
                 tuple_of(heap, "clock_id"_atom, clock_id),
                 tuple_of(heap, "resolution"_atom, Term::small(std::nano::den)),
                 tuple_of(heap, "parallel"_atom, "yes"_atom),
                 tuple_of(heap, "time"_atom, make_integer(heap, now.count())));
}

// Here and below, none if it is no such item.
Term platform_item(Process& process, Term item) {
  Heap& heap = process.heap;
  switch (item.word()) {
    case "otp_release"_atom.word(): return make_string(heap, std::to_string(kOtpRelease));
    case "version"_atom.word(): return make_string(heap, kRuntimeVersion);
    case "machine"_atom.word(): return make_string(heap, "BEAM");  // libraries test for this one
    case "system_version"_atom.word():
      return make_string(
          heap, fmt::format("Erlang/OTP {0} [erts-{1}] [clause] [64-bit] [smp:{2}:{2}] [jit]\n", kOtpRelease,
                            kRuntimeVersion, process.runtime.executor().worker_count()));
    case "system_architecture"_atom.word(): return make_string(heap, CLAUSE_ARCHITECTURE);
    case "c_compiler_used"_atom.word():
      return tuple_of(heap, "clang"_atom,
                      tuple_of(heap, Term::small(__clang_major__), Term::small(__clang_minor__),
                               Term::small(__clang_patchlevel__)));
    case "os_type"_atom.word(): return tuple_of(heap, "unix"_atom, "linux"_atom);
    case "os_version"_atom.word(): {
      const Builtin* const version = find_builtin({"os"_atom, "version"_atom, 0});
      return version == nullptr ? Term::none() : version->apply(process, {});
    }
    case "logical_processors"_atom.word():
    case "logical_processors_online"_atom.word(): return size_term(std::thread::hardware_concurrency());
    case "logical_processors_available"_atom.word(): return size_term(usable_processors());
    case "os_monotonic_time_source"_atom.word(): return time_source<Clock>(heap, "CLOCK_MONOTONIC"_atom);
    case "os_system_time_source"_atom.word():
      return time_source<std::chrono::system_clock>(heap, "CLOCK_REALTIME"_atom);
    default: return Term::none();
  }
}

Term runtime_item(Process& process, Term item) {
  Runtime& runtime = process.runtime;
  const std::size_t workers = runtime.executor().worker_count();
  switch (item.word()) {
    case "schedulers"_atom.word():
    case "schedulers_online"_atom.word(): return size_term(workers);
    case "scheduler_id"_atom.word(): return size_term(1 + process.worker->index);
    case "scheduler_bindings"_atom.word():
      return tuple_from(process.heap, std::vector(workers, "unbound"_atom));
    case "multi_scheduling"_atom.word(): return workers == 1 ? "disabled"_atom : "enabled"_atom;
    case "atom_count"_atom.word(): return size_term(atom_count());
    case "process_count"_atom.word(): return size_term(runtime.processes().count());
    case "process_limit"_atom.word(): return size_term(runtime.processes().limit());
    case "ets_count"_atom.word(): return size_term(runtime.tables().all().size());
    case "port_count"_atom.word(): return size_term(runtime.ports().count());
    case "port_limit"_atom.word(): return size_term(runtime.ports().limit());
    case "backtrace_depth"_atom.word(): return size_term(runtime.builtin_state().stack_trace_depth);
    case "system_logger"_atom.word(): return runtime.builtin_state().system_logger;
    case "start_time"_atom.word():
      return make_integer(
          process.heap, std::chrono::nanoseconds(runtime.builtin_state().started.time_since_epoch()).count());
    default: return Term::none();
  }
}

constexpr Term kCollectorFlags[] = {"max_heap_size"_atom, "min_bin_vheap_size"_atom, "min_heap_size"_atom,
                                    "fullsweep_after"_atom};

bool is_collector_flag(Term name) { return std::ranges::count(kCollectorFlags, name) != 0; }

Term collector_item(Process& process, Term item) {
  Heap& heap = process.heap;
  const ProcessFlags flags = spawn_flags(process.runtime);
  if (item == "max_heap_size"_atom) return flag_value(heap, flags, item);
  if (is_collector_flag(item)) return tuple_of(heap, item, flag_value(heap, flags, item));
  if (item != "garbage_collection"_atom) return Term::none();
  ListBuilder list(heap);
  list.push(tuple_of(heap, "max_heap_size"_atom, size_term(flags.heap_limit.size_words)));
  for (const Term name : std::span(kCollectorFlags).subspan(1))
    list.push(tuple_of(heap, name, flag_value(heap, flags, name)));
  return list.finish();
}

Term system_info(Process& process, Term item) {
  if (is_tuple_of_size(item, 2) && item.as_tuple()[0] == "wordsize"_atom &&
      (item.as_tuple()[1] == "internal"_atom || item.as_tuple()[1] == "external"_atom))
    item = "wordsize"_atom;
  for (const auto read : {runtime_item, platform_item, collector_item}) {
    if (const Term value = read(process, item); !value.is_none()) return value;
  }
  for (const auto& [name, value] : kFixedItems) {
    if (name == item) return value;
  }
  return refuse(process, item, kMissingItems, "system_info"_atom, 1);
}

Term set_collector_flag(Process& process, Term name, Term value) {
  Runtime::BuiltinState& state = process.runtime.builtin_state();
  const Hold hold(state.mutex);
  ProcessFlags flags = state.spawn_flags;
  const Term old = flag_value(process.heap, flags, name);
  // What a limit leaves out stays as it is, but the least sizes may go down again.
  const ProcessFlags defaults{.heap_limit = flags.heap_limit};
  if (!set_flag(flags, defaults, name, value) || !are_consistent(flags)) return process.badarg();
  state.spawn_flags = flags;
  state.has_spawn_flags = true;
  return old;
}

Term system_flag(Process& process, Term name, Term value) {
  Runtime::BuiltinState& state = process.runtime.builtin_state();
  if (is_collector_flag(name)) return set_collector_flag(process, name, value);
  if (name == "backtrace_depth"_atom) {
    const std::optional<std::size_t> depth = size_up_to(value, kMaxSmall);
    return depth ? size_term(state.stack_trace_depth.exchange(std::min(*depth, kMaxStackTraceDepth)))
                 : process.badarg();
  }
  if (name == "system_logger"_atom) {
    const bool is_valid = value.is_pid() || value == "logger"_atom || value == "undefined"_atom;
    return is_valid ? state.system_logger.exchange(value) : process.badarg();
  }
  if (name == "time_offset"_atom) return value == "finalize"_atom ? "volatile"_atom : process.badarg();
  // These cannot be changed, but may be set to what they are.
  const bool is_accounting = name == "scheduler_wall_time"_atom || name == "microstate_accounting"_atom;
  if (is_accounting && value == boolean(false)) return value;
  if (name == "schedulers_online"_atom && value == runtime_item(process, name)) return value;
  return refuse(process, name, kMissingFlags, "system_flag"_atom, 2);
}

constexpr Builtin kRows[] = {
    builtin<"erlang", "system_info", system_info>(kReads),
    builtin<"erlang", "system_flag", system_flag>(kImpure),
};

}  // namespace

std::span<const Builtin> system_info_builtins() { return kRows; }

}  // namespace clause
