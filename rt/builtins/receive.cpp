// The steps of a `receive`: look at a message, then take it or skip it; wait when there is none.
#include "rt/builtins/builtin.h"
#include "rt/process/process.h"
#include "rt/term/construct.h"

namespace clause {
namespace {

constexpr std::int64_t kMaxTimeoutMilliseconds = 0xFFFF'FFFF;

Term peek(Process& process) { return process.mailbox.peek(); }

// [Message], or [] if there is none.
Term peek_as_list(Process& process) {
  const Term message = peek(process);
  return message.is_none() ? Term::nil() : list_of(process.heap, message);
}

Term skip(Process& process) {
  process.mailbox.skip();
  process.charge(1);
  return Term::nil();
}

Term take(Process& process) {
  process.mailbox.take();
  process.deadline.reset();
  return Term::nil();
}

// True: look for messages again. False: the time is up.
Term wait(Process& process, Term timeout) {
  if (timeout == "infinity"_atom) return process.suspend(Unwinding::kWaiting, boolean(true));
  const bool is_valid =
      timeout.is_small() && timeout.as_small() >= 0 && timeout.as_small() <= kMaxTimeoutMilliseconds;
  if (is_valid && timeout != Term::small(0)) {
    const Clock::time_point now = Clock::now();
    if (!process.deadline) process.deadline = now + std::chrono::milliseconds(timeout.as_small());
    if (now < *process.deadline) return process.suspend(Unwinding::kWaiting, boolean(true));
  }
  process.deadline.reset();
  process.mailbox.restart();
  return is_valid ? boolean(false) : process.fail("timeout_value"_atom);
}

constexpr Builtin kRows[] = {
    builtin<"$clause", "peek_message", peek>(kReads),
    builtin<"$clause", "skip_message", skip>(kImpure, Type::kNil),
    builtin<"$clause", "take_message", take>(kImpure, Type::kNil),
    builtin<"$clause", "wait_for_message", wait>(kImpure, Type::kBoolean),
    // The same steps for erlib/prim_eval.erl.
    builtin<"clause_system", "peek_message", peek_as_list>(kReads, Type::kList),
    builtin<"clause_system", "skip_message", skip>(kImpure, Type::kNil),
    builtin<"clause_system", "take_message", take>(kImpure, Type::kNil),
    builtin<"clause_system", "wait_for_message", wait>(kImpure, Type::kBoolean),
};

}  // namespace

std::span<const Builtin> receive_builtins() { return kRows; }

}  // namespace clause
