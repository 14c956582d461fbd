#include "rt/builtins/portions.h"

#include "rt/base/check.h"
#include "rt/term/construct.h"

namespace clause {
namespace {

Term pass_result_on(Process& /*process*/, Point& /*point*/, const Term* /*values*/, Term result) {
  return result;
}

// The name, and then the arguments.
constinit Point builtin_call{.resume = pass_result_on, .frame_size = 1 + Exception::kMaxBuiltinArity};

}  // namespace

void detail::save_call_if_suspending(Process& process, const Mfa& name, std::span<const Term> arguments) {
  if (process.unwinding == Unwinding::kRaising) return;
  process.stack.save(builtin_call, [&](std::size_t i) {
    if (i == 0) return Term::from_pointer(&name);
    return i <= arguments.size() ? arguments[i - 1] : Term::nil();
  });
}

void detail::blame_saved_call(Process& process) {
  const SavedStack::Frame frame = process.stack.pop();
  check(&frame.point == &builtin_call, "a builtin that runs in portions is not a long_builtin");
  process.exception.builtin = frame.values[0].as_pointer<Mfa>();
  std::copy_n(frame.values + 1, Exception::kMaxBuiltinArity, process.exception.builtin_arguments.begin());
}

Term extend_open_list(Heap& heap, Term open, Term piece) {
  if (piece.is_nil()) return open;
  Term last = piece;
  while (last.tail().is_cons()) last = last.tail();
  return cons(heap, close_open_list(heap, open, piece), last);
}

}  // namespace clause
