// hibernate/0,3: shrinking a process, which then waits for any message.
//
// Each step is a frame of its own, since a process can only be collected while all its frames are saved.
#include "rt/builtins/builtin.h"
#include "rt/builtins/process_items.h"
#include "rt/executor/mail.h"
#include "rt/term/construct.h"

namespace clause {
namespace {

void save(Process& process, Point& point, std::span<const Term> values = {}) {
  process.stack.save(point, [=](std::size_t i) { return values[i]; });
}

Term wait_for_mail(Process& process, Point& point, const Term* /*values*/, Term /*result*/) {
  admit_all_messages(process);
  if (!process.mailbox.messages().empty()) return "ok"_atom;
  save(process, point);
  return process.suspend(Unwinding::kWaiting);
}

constinit Point asleep{.resume = wait_for_mail};
constinit Point deeply_asleep{.resume = wait_for_mail};

// The executor resumes the new frames next.
Term shrink(Process& process) {
  process.stack.finish_unwinding();
  process.shrink();
  return Term::nil();
}

Term fall_asleep(Process& process, Point& /*point*/, const Term* /*values*/, Term /*result*/) {
  save(process, asleep);
  return shrink(process);
}

Term fall_deeply_asleep(Process& process, Point& /*point*/, const Term* values, Term /*result*/) {
  const std::array call{values[0], values[1], values[2]};
  process.stack.clear();
  save(process, deeply_asleep);
  process.save_call(export_function(process, {"erlang"_atom, "apply"_atom, 3}), call);
  return shrink(process);
}

constinit Point falling_asleep{.resume = fall_asleep};
constinit Point falling_deeply_asleep{.resume = fall_deeply_asleep, .frame_size = 3};

Term hibernate(Process& process) {
  save(process, falling_asleep);
  return process.suspend(Unwinding::kPausing);
}

Term hibernate_and_call(Process& process, Term module, Term function, Term arguments) {
  if (!module.is_atom() || !function.is_atom() || !list_length(arguments)) return process.badarg();
  save(process, falling_deeply_asleep, std::array{module, function, arguments});
  return process.suspend(Unwinding::kPausing);
}

constexpr Builtin kRows[] = {
    builtin<"erlang", "hibernate", hibernate>(kImpure, Type::kOtherAtom),
    builtin<"erlang", "hibernate", hibernate_and_call>(kImpure),
};

}  // namespace

bool is_in_deep_hibernation(const Process& process) {
  bool is_found = false;
  process.stack.for_each_frame([&](const Point& point, const Term* /*values*/) {
    is_found = &point == &deeply_asleep;
    return !is_found && point.function == nullptr;
  });
  return is_found;
}

std::span<const Builtin> hibernation_builtins() { return kRows; }

}  // namespace clause
