// Clocks. The native unit is the nanosecond.
#include <chrono>

#include "rt/builtins/builtin.h"
#include "rt/builtins/options.h"
#include "rt/executor/mail.h"
#include "rt/runtime.h"
#include "rt/term/compare.h"
#include "rt/term/construct.h"
#include "rt/term/number.h"

namespace clause {
namespace {

constexpr std::int64_t kNanosecondsPerSecond = 1'000'000'000;

template <typename Clock>
std::int64_t nanoseconds_now() {
  return std::chrono::nanoseconds(Clock::now().time_since_epoch()).count();
}

// Zero if `unit` is no time unit.
std::int64_t parts_per_second(Term unit) {
  if (unit == "second"_atom || unit == "seconds"_atom) return 1;
  if (unit == "millisecond"_atom || unit == "milli_seconds"_atom) return 1'000;
  if (unit == "microsecond"_atom || unit == "micro_seconds"_atom) return 1'000'000;
  if (unit == "nanosecond"_atom || unit == "nano_seconds"_atom || unit == "native"_atom ||
      unit == "perf_counter"_atom) {
    return kNanosecondsPerSecond;
  }
  return unit.is_small() && unit.as_small() > 0 ? unit.as_small() : 0;
}

// The same as a term, and of a unit of any size.
Term rate_of(Term unit) {
  return unit.is_bignum() && !IntegerView(unit).is_negative() ? unit : Term::small(parts_per_second(unit));
}

// Rounds down.
Term convert_time_unit(Caller& caller, Term time, Term from, Term to) {
  const Term divisor = rate_of(from);
  const Term factor = rate_of(to);
  if (!time.is_integer() || divisor == Term::small(0) || factor == Term::small(0)) return caller.badarg();
  Term scaled = arithmetic::multiply(caller.heap, time, factor);
  if (IntegerView(time).is_negative())
    scaled =
        arithmetic::subtract(caller.heap, scaled, arithmetic::subtract(caller.heap, divisor, Term::small(1)));
  const Term result = arithmetic::quotient(caller.heap, scaled, divisor);
  return result.is_atom() ? caller.system_limit() : result;
}

template <typename Clock>
Term native_time(Caller& caller) {
  return make_integer(caller.heap, nanoseconds_now<Clock>());
}

template <typename Clock>
Term time_in_unit(Caller& caller, Term unit) {
  const std::int64_t parts = parts_per_second(unit);
  if (parts != 0 && kNanosecondsPerSecond % parts == 0) {
    return make_integer(caller.heap, nanoseconds_now<Clock>() / (kNanosecondsPerSecond / parts));
  }
  return convert_time_unit(caller, native_time<Clock>(caller), "native"_atom, unit);
}

using std::chrono::steady_clock;
using std::chrono::system_clock;

Term make_timestamp(Heap& heap, std::int64_t microseconds) {
  constexpr std::int64_t kMillion = 1'000'000;
  return tuple_of(heap, Term::small(microseconds / kMillion / kMillion),
                  Term::small(microseconds / kMillion % kMillion), Term::small(microseconds % kMillion));
}

Term timestamp(Caller& caller) {
  return make_timestamp(caller.heap, nanoseconds_now<system_clock>() / 1'000);
}

// Each result is later than the one before.
Term now(Process& process) {
  std::atomic<std::int64_t>& latest = process.runtime.builtin_state().now_microseconds;
  const std::int64_t reading = nanoseconds_now<system_clock>() / 1'000;
  std::int64_t last = latest;
  while (!latest.compare_exchange_weak(last, std::max(reading, last + 1))) {
  }
  return make_timestamp(process.heap, std::max(reading, last + 1));
}

// It is the same from call to call, until the system's clock is set.
Term time_offset(Caller& caller) {
  constexpr std::int64_t kSmallestStepNanoseconds = 1'000'000;
  static std::atomic<std::int64_t> offset = nanoseconds_now<system_clock>() - nanoseconds_now<steady_clock>();
  while (true) {
    // The offset lies between these two, however long the thread was held up.
    const std::int64_t before = nanoseconds_now<steady_clock>();
    const std::int64_t system = nanoseconds_now<system_clock>();
    const std::int64_t least = system - nanoseconds_now<steady_clock>();
    const std::int64_t known = offset;
    if (known > least - kSmallestStepNanoseconds && known < system - before + kSmallestStepNanoseconds)
      return make_integer(caller.heap, known);
    offset = least;
  }
}

Function& clock_watcher(Process& process) {
  return export_function(process, {"clause_system"_atom, "watch_clock"_atom, 1});
}

// One turn of the clock service, which never returns. `told` is the offset that its monitors know.
Term watch_clock(Process& process, Term told) {
  const Term offset = time_offset(process);
  if (!exactly_equal(offset, told)) {
    std::vector<std::pair<Term, Word>> monitors;
    {
      const Hold hold(process.slot.lock);
      for (const Watch& watch : process.slot.watchers) {
        if (watch.is_for_clock) monitors.emplace_back(watch.watcher, watch.reference);
      }
    }
    for (const auto& [watcher, reference] : monitors)
      deliver(process.runtime, *process.worker, watcher, {offset, Letter::Kind::kDown, reference});
  }
  fetch_inbox(process);
  process.deadline = Clock::now() + std::chrono::seconds(1);
  process.save_call(clock_watcher(process), {&offset, 1});
  return process.suspend(Unwinding::kWaiting);
}

Term time_offset_in_unit(Caller& caller, Term unit) {
  return convert_time_unit(caller, time_offset(caller), "native"_atom, unit);
}

constexpr Builtin kRows[] = {
    builtin<"erlang", "monotonic_time", native_time<steady_clock>>(kReads, Type::kInteger),
    builtin<"erlang", "monotonic_time", time_in_unit<steady_clock>>(kReads, Type::kInteger),
    builtin<"erlang", "system_time", native_time<system_clock>>(kReads, Type::kInteger),
    builtin<"erlang", "system_time", time_in_unit<system_clock>>(kReads, Type::kInteger),
    builtin<"erlang", "timestamp", timestamp>(kReads, Type::kTuple),
    builtin<"erlang", "now", now>(kImpure, Type::kTuple),
    builtin<"erlang", "time_offset", time_offset>(kReads, Type::kInteger),
    builtin<"erlang", "time_offset", time_offset_in_unit>(kReads, Type::kInteger),
    builtin<"erlang", "convert_time_unit", convert_time_unit>(kPure, Type::kInteger),
    builtin<"clause_system", "watch_clock", watch_clock>(kImpure),
    builtin<"os", "system_time", native_time<system_clock>>(kReads, Type::kInteger),
    builtin<"os", "system_time", time_in_unit<system_clock>>(kReads, Type::kInteger),
    builtin<"os", "perf_counter", native_time<steady_clock>>(kReads, Type::kInteger),
    builtin<"os", "timestamp", timestamp>(kReads, Type::kTuple),
};

}  // namespace

Term clock_service(Process& caller) {
  Runtime::BuiltinState& state = caller.runtime.builtin_state();
  Function& body = clock_watcher(caller);
  const Hold hold(state.mutex);
  if (state.clock_service.is_pid() && caller.runtime.signals().is_alive(state.clock_service))
    return state.clock_service;
  Process* const service = caller.runtime.executor().create(body, std::array{time_offset(caller)});
  if (service == nullptr) return Term::none();
  state.clock_service = service->pid;
  caller.runtime.executor().enqueue(*caller.worker, *service);
  return state.clock_service;
}

std::span<const Builtin> time_builtins() { return kRows; }

}  // namespace clause
