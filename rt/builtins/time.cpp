// Clocks. The native unit is the nanosecond.
#include <chrono>

#include "rt/builtins/builtin.h"
#include "rt/runtime.h"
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

// Read once, so that it is the same from call to call.
Term time_offset(Caller& caller) {
  static const std::int64_t offset = nanoseconds_now<system_clock>() - nanoseconds_now<steady_clock>();
  return make_integer(caller.heap, offset);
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
    builtin<"os", "system_time", native_time<system_clock>>(kReads, Type::kInteger),
    builtin<"os", "system_time", time_in_unit<system_clock>>(kReads, Type::kInteger),
    builtin<"os", "perf_counter", native_time<steady_clock>>(kReads, Type::kInteger),
    builtin<"os", "timestamp", timestamp>(kReads, Type::kTuple),
};

}  // namespace

std::span<const Builtin> time_builtins() { return kRows; }

}  // namespace clause
