// Timers that send a message: starting, reading and cancelling them.
#include "rt/builtins/builtin.h"
#include "rt/builtins/cause.h"
#include "rt/builtins/options.h"
#include "rt/executor/mail.h"
#include "rt/runtime.h"

namespace clause {
namespace {

using std::chrono::milliseconds;

// The last reading of the monotonic clock that a timer can be set for.
constexpr std::int64_t kLastMillisecond =
    std::chrono::floor<milliseconds>(kNever.time_since_epoch()).count() - 1;

bool read_flag(Term value, bool& flag) {
  flag = value == boolean(true);
  return flag || value == boolean(false);
}

std::optional<Clock::time_point> read_deadline(Term time, bool is_absolute) {
  if (!time.is_small() || time.as_small() < 0) return std::nullopt;
  const Clock::time_point origin = is_absolute ? Clock::time_point() : Clock::now();
  if (time.as_small() > kLastMillisecond - std::chrono::ceil<milliseconds>(origin.time_since_epoch()).count())
    return std::nullopt;
  return origin + milliseconds(time.as_small());
}

template <bool Wraps>
Term start_with(Process& process, Term time, Term destination, Term message, Term options) {
  bool is_absolute = false;
  const bool are_valid = read_options(
      options, [&](Term name, Term value) { return name == "abs"_atom && read_flag(value, is_absolute); });
  if (!are_valid) return bad_option(process);
  const std::optional<Clock::time_point> deadline = read_deadline(time, is_absolute);
  if (!deadline) return badarg_because(process, "time"_atom);
  if (!destination.is_pid() && !destination.is_atom()) return process.badarg();
  const Term reference = make_reference(process.heap, new_reference_number(process));
  auto timer = std::make_unique<MessageTimers::Timer>();
  timer->deadline = *deadline;
  timer->reference = reference.reference_number();
  timer->destination = destination;
  timer->message =
      Message::copy_of({Wraps ? tuple_of(process.heap, "timeout"_atom, reference, message) : message});
  process.runtime.executor().start_timer(std::move(timer));
  return reference;
}

template <bool Wraps>
Term start(Process& process, Term time, Term destination, Term message) {
  return start_with<Wraps>(process, time, destination, message, Term::nil());
}

template <bool Cancels>
Term inspect_with(Process& process, Term reference, Term options) {
  bool is_asynchronous = false;
  bool informs = true;
  const bool are_valid = read_options(options, [&](Term name, Term value) {
    if (name == "async"_atom) return read_flag(value, is_asynchronous);
    return Cancels && name == "info"_atom && read_flag(value, informs);
  });
  if (!are_valid || !reference.is_reference()) return process.badarg();
  MessageTimers& timers = process.runtime.executor().message_timers();
  const std::optional<Clock::time_point> deadline =
      Cancels ? timers.cancel(process.runtime, reference.reference_number())
              : timers.read(process.runtime, reference.reference_number());
  if (!informs) return "ok"_atom;
  Term left = boolean(false);
  if (deadline)
    left = Term::small(std::max(std::chrono::ceil<milliseconds>(*deadline - Clock::now()), {}).count());
  if (!is_asynchronous) return left;
  send(process, process.pid,
       tuple_of(process.heap, Cancels ? "cancel_timer"_atom : "read_timer"_atom, reference, left));
  return "ok"_atom;
}

template <bool Cancels>
Term inspect(Process& process, Term reference) {
  return inspect_with<Cancels>(process, reference, Term::nil());
}

constexpr Builtin kRows[] = {
    builtin<"erlang", "send_after", start<false>>(kImpure, Type::kReference),
    builtin<"erlang", "send_after", start_with<false>>(kImpure, Type::kReference),
    builtin<"erlang", "start_timer", start<true>>(kImpure, Type::kReference),
    builtin<"erlang", "start_timer", start_with<true>>(kImpure, Type::kReference),
    builtin<"erlang", "read_timer", inspect<false>>(kImpure),
    builtin<"erlang", "read_timer", inspect_with<false>>(kImpure),
    builtin<"erlang", "cancel_timer", inspect<true>>(kImpure),
    builtin<"erlang", "cancel_timer", inspect_with<true>>(kImpure),
};

}  // namespace

std::span<const Builtin> timers_builtins() { return kRows; }

}  // namespace clause
