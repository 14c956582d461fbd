#include "rt/process/process.h"

#include <array>

#include "rt/heap/collector.h"
#include "rt/runtime.h"

namespace clause {
namespace {

Term resume_call(Process& process, Point& point, const Term* values, Term /*result*/) {
  std::copy_n(values + 1, point.frame_size - 1, process.arguments);
  // The call gets past its own reduction check, so a process always advances.
  process.budget.left = std::max<std::int64_t>(process.budget.left, 1);
  return process.tail_call(*values[0].as_pointer<Function>());
}

// By the number of arguments, of which a closure has one more than its arity.
constinit std::array<Point, kMaxArity + 2> call_points = [] {
  std::array<Point, kMaxArity + 2> points;
  for (std::uint32_t count = 0; Point& point : points) point = {.resume = resume_call, .frame_size = ++count};
  return points;
}();

}  // namespace

void Process::save_call(Function& function, std::span<const Term> call_arguments) {
  stack.save(call_points[call_arguments.size()],
             [&](std::size_t i) { return i == 0 ? Term::from_pointer(&function) : call_arguments[i - 1]; });
}

void Process::collect() {
  Collector collector(heap, runtime.options().stress);
  collector.visit(stack.take_roots(collector.is_full()));
  collector.visit(resume_value);
  collector.visit(dictionary.root());
  collector.visit(mailbox.messages());
  collector.finish();
  ++collection_count;
}

const Module* find_or_load_module(Process& process, Term name) { return process.runtime.code().load(name); }

Function& export_function(Process& process, const Mfa& name) {
  return process.runtime.code().export_of(name);
}

}  // namespace clause
