#include "rt/builtins/process_flags.h"

#include "rt/builtins/builtin.h"
#include "rt/builtins/cause.h"
#include "rt/builtins/sizes.h"
#include "rt/runtime.h"
#include "rt/term/map.h"

namespace clause {
namespace {

constexpr std::size_t kMaxHeapWords = std::size_t{1} << 49;
constexpr std::size_t kMaxSavedCalls = 10'000;

// OTP reads a heap size back as the next in its series, which starts like Fibonacci's and then grows by
// fifths.
Term round_heap_size(Term wanted, Term least) {
  constexpr std::int64_t kLastSum = 833'026;
  std::int64_t previous = 12;
  std::int64_t size = 38;
  while (size < std::max(wanted.as_small(), least.as_small()))
    previous = std::exchange(size, size + (size < kLastSum ? previous + 1 : size / 5));
  return Term::small(size);
}

struct PlainFlag {
  Term name;
  Term ProcessFlags::* member;
  bool (*accepts)(Term value);
  bool is_heap_size = false;
};

bool is_word_count(Term value) { return size_up_to(value, kMaxHeapWords).has_value(); }

constexpr PlainFlag kPlainFlags[] = {
    {"async_dist"_atom, &ProcessFlags::async_dist, is_boolean},
    {"error_handler"_atom, &ProcessFlags::error_handler, [](Term value) { return value.is_atom(); }},
    {"fullsweep_after"_atom, &ProcessFlags::fullsweep_after,
     [](Term value) { return size_up_to(value, kMaxSmall).has_value(); }},
    {"message_queue_data"_atom, &ProcessFlags::message_queue_data,
     [](Term value) { return value == "on_heap"_atom || value == "off_heap"_atom; }},
    {"min_bin_vheap_size"_atom, &ProcessFlags::min_bin_vheap_size, is_word_count, true},
    {"min_heap_size"_atom, &ProcessFlags::min_heap_size, is_word_count, true},
    {"priority"_atom, &ProcessFlags::priority,
     [](Term value) {
       return value == "low"_atom || value == "normal"_atom || value == "high"_atom || value == "max"_atom;
     }},
    {"save_calls"_atom, &ProcessFlags::save_calls,
     [](Term value) { return size_up_to(value, kMaxSavedCalls).has_value(); }},
    {"sensitive"_atom, &ProcessFlags::sensitive, is_boolean},
};

const PlainFlag* find_plain_flag(Term name) {
  const PlainFlag* const found = std::ranges::find(kPlainFlags, name, &PlainFlag::name);
  return found == std::end(kPlainFlags) ? nullptr : found;
}

constexpr std::pair<Term, bool HeapLimit::*> kLimitSwitches[] = {
    {"kill"_atom, &HeapLimit::kills},
    {"error_logger"_atom, &HeapLimit::reports},
    {"include_shared_binaries"_atom, &HeapLimit::counts_binaries},
};

std::optional<HeapLimit> read_heap_limit(HeapLimit limit, Term value) {
  const std::optional<std::size_t> size =
      size_up_to(value.is_map() ? map_find(value, "size"_atom) : value, kMaxSmall);
  if (!size) return std::nullopt;
  limit.size_words = *size;
  for (const auto& [key, member] : kLimitSwitches) {
    const Term given = value.is_map() ? map_find(value, key) : Term::none();
    if (given.is_none()) continue;
    if (!is_boolean(given)) return std::nullopt;
    limit.*member = given == boolean(true);
  }
  return limit;
}

Term heap_limit_term(Heap& heap, const HeapLimit& limit) {
  std::vector<MapEntry> entries = {{"size"_atom, size_term(limit.size_words)}};
  for (const auto& [key, member] : kLimitSwitches) entries.push_back({key, boolean(limit.*member)});
  return map_from_entries(heap, entries);
}

Term set_trap_exit(Process& process, Term value) {
  if (!is_boolean(value)) return process.badarg();
  const Hold hold(process.slot.lock);
  return boolean(std::exchange(process.slot.traps_exits, value == boolean(true)));
}

Term process_flag(Process& process, Term name, Term value) {
  if (name == "trap_exit"_atom) return set_trap_exit(process, value);
  // For net_kernel:monitor_nodes. No node ever comes or goes, so no subscription is kept.
  if ((is_tuple_of_size(name, 2) ? name.as_tuple()[0] : name) == "monitor_nodes"_atom)
    return value == boolean(true) || value == boolean(false) ? Term::small(0) : process.badarg();
  ProcessFlags flags = process.flags();
  const Term old = flag_value(process.heap, flags, name);
  if (old.is_none()) return bad_option(process);
  if (!set_flag(flags, spawn_flags(process.runtime), name, value) ||
      (name == "max_heap_size"_atom && !are_consistent(flags)))
    return process.badarg();
  process.ensure_extras().flags = flags;
  return old;
}

// Gives an atom for an error, which OTP's erlang.erl turns into an exception.
Term flag_of_other(Process& process, Term pid, Term name, Term value) {
  if (!pid.is_pid()) return "badtype"_atom;
  if (name != "save_calls"_atom || !find_plain_flag(name)->accepts(value)) return "badarg"_atom;
  const auto change = [=](Process& subject) {
    return std::exchange(subject.ensure_extras().flags.save_calls, value);
  };
  return inspect_process(process, pid, change, "badtype"_atom);
}

constexpr Builtin kRows[] = {
    builtin<"erlang", "process_flag", process_flag>(kImpure),
    builtin<"erts_internal", "process_flag", flag_of_other>(kImpure),
};

}  // namespace

bool set_flag(ProcessFlags& flags, const ProcessFlags& defaults, Term name, Term value) {
  if (name == "max_heap_size"_atom) {
    const std::optional<HeapLimit> limit = read_heap_limit(defaults.heap_limit, value);
    if (limit) flags.heap_limit = *limit;
    return limit.has_value();
  }
  const PlainFlag* const flag = find_plain_flag(name);
  if (flag == nullptr || !flag->accepts(value)) return false;
  flags.*flag->member = flag->is_heap_size ? round_heap_size(value, defaults.*flag->member) : value;
  return true;
}

Term flag_value(Heap& heap, const ProcessFlags& flags, Term name) {
  if (name == "max_heap_size"_atom) return heap_limit_term(heap, flags.heap_limit);
  const PlainFlag* const flag = find_plain_flag(name);
  return flag == nullptr ? Term::none() : flags.*flag->member;
}

bool are_consistent(const ProcessFlags& flags) {
  const std::size_t limit = flags.heap_limit.size_words;
  return limit == 0 || std::cmp_greater_equal(limit, flags.min_heap_size.as_small());
}

ProcessFlags spawn_flags(Runtime& runtime) {
  Runtime::BuiltinState& state = runtime.builtin_state();
  if (!state.has_spawn_flags) return kDefaultProcessFlags;
  const Hold hold(state.mutex);
  return state.spawn_flags;
}

Term unsupported(Caller& caller, Term function, std::int64_t arity) {
  return caller.fail("unsupported_builtin"_atom,
                     tuple_of(caller.heap, "erlang"_atom, function, Term::small(arity)));
}

std::span<const Builtin> process_flags_builtins() { return kRows; }

}  // namespace clause
