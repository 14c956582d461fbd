// The steps of a `receive`: look at a message, then take it or skip it; wait when there is none.
#include "rt/abi/abi.h"
#include "rt/builtins/builtin.h"
#include "rt/executor/mail.h"
#include "rt/executor/signals.h"
#include "rt/term/construct.h"

namespace clause {
namespace {

constexpr std::int64_t kMaxTimeoutMilliseconds = 0xFFFF'FFFF;

Term peek(Process& process) {
  if (process.takes_priority_messages) [[unlikely]] {
    admit_all_messages(process);
    process.mailbox.look_again_if_overtaken();
    return process.mailbox.peek();
  }
  while (process.mailbox.peek().is_none() && admit_next_message(process)) {
  }
  return process.mailbox.peek();
}

// Looking through a long mailbox makes no call, so this is its safepoint.
Term skip(Process& process) {
  process.mailbox.skip();
  process.charge(1);
  return process.budget.left < 0 ? process.suspend(Unwinding::kPausing) : Term::nil();
}

Term take(Process& process) {
  take_message(process);
  process.deadline = kNever;
  return unless_doomed(process, Term::nil());
}

}  // namespace

Term CLAUSE_receive_v1(Process& process, Term step, Term argument) {
  if (step == "peek"_atom) return peek(process);
  if (step == "skip"_atom) return skip(process);
  if (step == "take"_atom) return take(process);
  if (step == "skip_older"_atom) {
    process.mailbox.skip_older_than(argument.reference_number());
  } else {
    // "ignore", for a receive with no clauses: what has come so far must not end its wait.
    fetch_inbox(process);
  }
  return Term::nil();
}

Term CLAUSE_wait_frame_v1(Process& process, Term timeout) {
  const bool is_finite =
      timeout.is_small() && timeout.as_small() >= 0 && timeout.as_small() <= kMaxTimeoutMilliseconds;
  bool waits = timeout == "infinity"_atom;
  if (is_finite && timeout != Term::small(0)) {
    const Clock::time_point now = Clock::now();
    if (process.deadline == kNever) process.deadline = now + std::chrono::milliseconds(timeout.as_small());
    waits = now < process.deadline;
  }
  if (waits) return process.suspend(Unwinding::kWaiting, boolean(true));
  process.deadline = kNever;
  process.mailbox.restart();
  return is_finite ? boolean(false) : process.fail("timeout_value"_atom);
}

namespace {

// [Message], or [] if there is none.
Term peek_as_list(Process& process) {
  const Term message = peek(process);
  return message.is_none() ? Term::nil() : list_of(process.heap, message);
}

constexpr Builtin kRows[] = {
    builtin<"$clause", "peek_message", CLAUSE_receive_v1>(kReads).named("CLAUSE_receive_v1"),
    builtin<"$clause", "receive", CLAUSE_receive_v1>(kImpure, Type::kNil).named("CLAUSE_receive_v1"),
    builtin<"$clause", "wait_for_message", CLAUSE_wait_frame_v1>(kImpure, Type::kBoolean)
        .named("CLAUSE_wait_frame_v1"),
    // The same steps for erlib/prim_eval.erl.
    builtin<"clause_system", "peek_message", peek_as_list>(kReads, Type::kList),
    builtin<"clause_system", "skip_message", skip>(kImpure, Type::kNil),
    builtin<"clause_system", "take_message", take>(kImpure, Type::kNil),
    builtin<"clause_system", "wait_for_message", CLAUSE_wait_frame_v1>(kImpure, Type::kBoolean),
};

}  // namespace

std::span<const Builtin> receive_builtins() { return kRows; }

}  // namespace clause
