// What programs may ask about a process or the system, item by item.
//
// An item that OTP has and Clause lacks raises {unsupported_builtin, MFA}. Any other is a bad argument.
#include <fmt/format.h>

#include <ctime>

#include "rt/builtins/builtin.h"
#include "rt/builtins/sizes.h"
#include "rt/executor/mail.h"
#include "rt/process/exception.h"
#include "rt/runtime.h"
#include "rt/term/construct.h"
#include "rt/term/text.h"

namespace clause {
namespace {

// Each has a space on both sides of every name.
constexpr std::string_view kMissingProcessItems =
    " async_dist backtrace binary catchlevel current_location dictionary error_handler fullsweep_after "
    "garbage_collection garbage_collection_info initial_call label last_calls max_heap_size "
    "message_queue_data min_bin_vheap_size min_heap_size monitored_by monitors parent priority "
    "priority_messages sequential_trace_token status suspending trace ";
constexpr std::string_view kMissingProcessFlags =
    " async_dist error_handler fullsweep_after max_heap_size message_queue_data min_bin_vheap_size "
    "min_heap_size priority save_calls sensitive ";
constexpr std::string_view kMissingSystemItems =
    " alloc_util_allocators allocated_areas allocator allocator_sizes async_dist build_type c_compiler_used "
    "check_io compat_rel cpu_quota cpu_topology creation debug_compiled delayed_node_table_gc "
    "dirty_cpu_schedulers dirty_cpu_schedulers_online dirty_io_schedulers dist dist_buf_busy_limit "
    "dist_ctrl driver_version dynamic_trace dynamic_trace_probes eager_check_io emu_flavor emu_type "
    "end_time ets_count ets_limit fullsweep_after garbage_collection halt_flush_timeout heap_sizes "
    "heap_type info kernel_poll loaded logical_processors logical_processors_available "
    "logical_processors_online max_heap_size message_queue_data min_bin_vheap_size min_heap_size "
    "modified_timing_level multi_scheduling multi_scheduling_blockers nif_version "
    "normal_multi_scheduling_blockers os_monotonic_time_source os_system_time_source os_version "
    "outstanding_system_requests_limit port_parallelism "
    "procs scheduler_bind_type scheduler_bindings smp_support start_time system_architecture system_logger "
    "system_version thread_pool_size threads time_correction time_offset time_warp_mode tolerant_timeofday "
    "trace_control_word update_cpu_info version ";
constexpr std::string_view kMissingStatistics =
    " active_tasks active_tasks_all context_switches exact_reductions garbage_collection io "
    "microstate_accounting reductions run_queue run_queue_lengths run_queue_lengths_all "
    "scheduler_wall_time scheduler_wall_time_all total_active_tasks total_active_tasks_all "
    "total_run_queue_lengths total_run_queue_lengths_all ";
constexpr std::string_view kMissingSystemFlags =
    " cpu_topology dirty_cpu_schedulers_online erts_alloc fullsweep_after max_heap_size "
    "microstate_accounting min_bin_vheap_size min_heap_size multi_scheduling "
    "outstanding_system_requests_limit scheduler_bind_type scheduler_wall_time schedulers_online "
    "system_logger time_offset trace_control_word ";

// An item is an atom, or a tuple that starts with one.
Term refuse(Caller& caller, Term item, std::string_view missing, Term function, std::int64_t arity) {
  const Term name = item.is_tuple() && item.as_tuple().size() > 1 ? item.as_tuple()[0] : item;
  if (!name.is_atom() || !missing.contains(fmt::format(" {} ", atom_name(name)))) return caller.badarg();
  return caller.fail("unsupported_builtin"_atom,
                     tuple_of(caller.heap, "erlang"_atom, function, Term::small(arity)));
}

Term current_function(Heap& heap, Process& subject) {
  const Term trace = current_stack_trace(heap, subject);
  return trace.is_nil() ? "undefined"_atom : tuple_from(heap, trace.head().as_tuple().first(3));
}

Term messages(Process& subject) {
  admit_all_messages(subject);
  return list_from(subject.heap, subject.mailbox.messages());
}

Term message_queue_len(Process& subject) {
  admit_all_messages(subject);
  return size_term(subject.mailbox.messages().size());
}

Term registered_name(Process& subject) {
  const Hold hold(subject.slot.lock);
  return subject.slot.name.is_none() ? Term::nil() : subject.slot.name;
}

Term trap_exit(Process& subject) {
  const Hold hold(subject.slot.lock);
  return boolean(subject.slot.traps_exits);
}

Term heap_size(Process& subject) { return size_term(subject.heap.size_words()); }

struct ProcessItem {
  Term name;
  Term (*read)(Process& subject);  // onto the subject's heap
};

constexpr ProcessItem kProcessItems[] = {
    {"current_function"_atom, [](Process& subject) { return current_function(subject.heap, subject); }},
    {"current_stacktrace"_atom, [](Process& subject) { return current_stack_trace(subject.heap, subject); }},
    {"dictionary"_atom, [](Process& subject) { return subject.dictionary.to_list(subject.heap); }},
    {"group_leader"_atom, [](Process& subject) { return subject.slot.group_leader.load(); }},
    {"heap_size"_atom, heap_size},
    {"links"_atom,
     [](Process& subject) {
       return list_from(subject.heap, subject.runtime.signals().links_of(subject.pid));
     }},
    {"memory"_atom,
     [](Process& subject) {
       return size_term(sizeof(ProcessSlot) +
                        (subject.heap.size_words() + subject.stack.size_words()) * sizeof(Word));
     }},
    {"message_queue_len"_atom, message_queue_len},
    {"messages"_atom, messages},
    {"reductions"_atom,
     [](Process& subject) {
       return Term::small(subject.granted_reductions - subject.budget.left - subject.budget.withheld);
     }},
    {"registered_name"_atom, registered_name},
    {"stack_size"_atom, [](Process& subject) { return size_term(subject.stack.size_words()); }},
    {"total_heap_size"_atom, heap_size},
    {"trap_exit"_atom, trap_exit},
};

Term read_items(Process& subject, std::span<const ProcessItem> items, bool as_list) {
  ListBuilder answers(subject.heap);
  for (const ProcessItem& item : items) {
    const Term value = item.read(subject);
    if (!as_list && item.name == "registered_name"_atom && value.is_nil()) return value;
    answers.push(tuple_of(subject.heap, item.name, value));
  }
  return as_list ? answers.finish() : answers.finish().head();
}

Term process_info(Process& process, Term pid, Term names) {
  if (!pid.is_pid()) return process.badarg();
  const bool as_list = list_length(names).has_value();
  std::vector<ProcessItem> items;
  for (Term rest = as_list ? names : list_of(process.heap, names); rest.is_cons(); rest = rest.tail()) {
    const auto* const item = std::ranges::find(kProcessItems, rest.head(), &ProcessItem::name);
    if (item == std::end(kProcessItems))
      return refuse(process, rest.head(), kMissingProcessItems, "process_info"_atom, 2);
    items.push_back(*item);
  }
  // Frames can only be read once they are saved, but every proc_lib process asks for its own name.
  if (pid == process.pid && names == "registered_name"_atom) return read_items(process, items, false);
  return inspect_process(process, pid, [=](Process& subject) { return read_items(subject, items, as_list); });
}

Term system_info(Process& process, Term item) {
  Heap& heap = process.heap;
  if (item == "otp_release"_atom) return make_string(heap, "29");
  if (item == "machine"_atom) return make_string(heap, "BEAM");  // libraries test for this one
  if (item == "wordsize"_atom) return Term::small(sizeof(Word));
  if (is_tuple_of_size(item, 2) && item.as_tuple()[0] == "wordsize"_atom &&
      (item.as_tuple()[1] == "internal"_atom || item.as_tuple()[1] == "external"_atom)) {
    return Term::small(sizeof(Word));
  }
  if (item == "endian"_atom) return std::endian::native == std::endian::little ? "little"_atom : "big"_atom;
  if (item == "os_type"_atom) return tuple_of(heap, "unix"_atom, "linux"_atom);
  if (item == "atom_count"_atom) return size_term(atom_count());
  if (item == "atom_limit"_atom) return Term::small(kMaxAtoms);
  if (item == "backtrace_depth"_atom) return size_term(process.runtime.builtin_state().stack_trace_depth);
  if (item == "schedulers"_atom || item == "schedulers_online"_atom)
    return size_term(process.runtime.executor().worker_count());
  if (item == "scheduler_id"_atom) return size_term(1 + process.worker->index);
  if (item == "process_count"_atom) return size_term(process.runtime.processes().count());
  if (item == "process_limit"_atom) return size_term(process.runtime.processes().limit());
  if (item == "port_count"_atom) return size_term(process.runtime.ports().count());
  if (item == "port_limit"_atom) return size_term(process.runtime.ports().limit());
  return refuse(process, item, kMissingSystemItems, "system_info"_atom, 1);
}

Term process_flag(Process& process, Term flag, Term value) {
  if (flag != "trap_exit"_atom) return refuse(process, flag, kMissingProcessFlags, "process_flag"_atom, 2);
  if (!is_boolean(value)) return process.badarg();
  const Hold hold(process.slot.lock);
  return boolean(std::exchange(process.slot.traps_exits, value == boolean(true)));
}

Term system_flag(Process& process, Term flag, Term value) {
  if (flag != "backtrace_depth"_atom)
    return refuse(process, flag, kMissingSystemFlags, "system_flag"_atom, 2);
  if (!value.is_small() || value.as_small() < 0) return process.badarg();
  const std::size_t depth = std::min(static_cast<std::size_t>(value.as_small()), kMaxStackTraceDepth);
  return size_term(process.runtime.builtin_state().stack_trace_depth.exchange(depth));
}

// {Total, SinceLastCall}
Term reading(Heap& heap, std::int64_t total, std::atomic<std::int64_t>& last) {
  return tuple_of(heap, Term::small(total), Term::small(total - last.exchange(total)));
}

Term statistics(Process& process, Term item) {
  Runtime::BuiltinState& state = process.runtime.builtin_state();
  if (item == "runtime"_atom) {
    return reading(process.heap, std::clock() * 1'000 / CLOCKS_PER_SEC, state.runtime_milliseconds);
  }
  if (item == "wall_clock"_atom) {
    const auto elapsed = std::chrono::floor<std::chrono::milliseconds>(Clock::now() - state.started);
    return reading(process.heap, elapsed.count(), state.wall_clock_milliseconds);
  }
  return refuse(process, item, kMissingStatistics, "statistics"_atom, 1);
}

constexpr Builtin kRows[] = {
    builtin<"erlang", "process_info", process_info>(kImpure),
    builtin<"erlang", "process_flag", process_flag>(kImpure),
    builtin<"erlang", "system_info", system_info>(kReads),
    builtin<"erlang", "system_flag", system_flag>(kImpure),
    builtin<"erlang", "statistics", statistics>(kImpure, Type::kTuple),
};

}  // namespace

std::span<const Builtin> introspection_builtins() { return kRows; }

}  // namespace clause
