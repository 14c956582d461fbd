#include "rt/process/process.h"

#include <array>

#include "rt/base/check.h"
#include "rt/heap/collector.h"
#include "rt/runtime.h"

namespace clause {
namespace {

// What the nurseries of all processes may take together, unless much of what is in them survives.
constexpr std::size_t kSharedNurseryWords = std::size_t{1} << 20;

Term resume_call(Process& process, Point& point, const Term* values, Term /*result*/) {
  std::copy_n(values + 1, point.frame_size - 1, process.arguments);
  // The call gets past its own reduction check, so a process always advances. It only borrows that.
  if (process.budget.left < 1) process.budget.withheld += std::exchange(process.budget.left, 1) - 1;
  return process.tail_call(*values[0].as_pointer<Function>());
}

// By the number of arguments, of which a closure has one more than its arity.
constinit std::array<Point, kMaxArity + 2> call_points = [] {
  std::array<Point, kMaxArity + 2> points;
  for (std::uint32_t count = 0; Point& point : points) point = {.resume = resume_call, .frame_size = ++count};
  return points;
}();

// Null for a frame of the runtime's own.
const Function* function_of(const Point& point, const Term* values) {
  return point.resume == resume_call ? values[0].as_pointer<Function>() : point.traced().function;
}

}  // namespace

void Process::save_call(Function& function, std::span<const Term> call_arguments) {
  stack.save(call_points[call_arguments.size()],
             [&](std::size_t i) { return i == 0 ? Term::from_pointer(&function) : call_arguments[i - 1]; });
}

void Process::collect(const std::function<void(Term)>* literal_observer) {
  const RuntimeOptions& options = runtime.options();
  std::size_t nursery_share_words = kSharedNurseryWords / runtime.processes().count();
  // A heap limit is only checked after a collection, so those must come often enough.
  if (const std::size_t limit = flags().heap_limit.size_words; limit != 0)
    nursery_share_words = std::min(nursery_share_words, limit / 4);
  for (bool is_enough = false; !is_enough;) {
    Collector collector(heap, options.stress, nursery_share_words);
    collector.report_literals_to(literal_observer);
    const std::size_t untouched_words = heap.retained_words();  // a full collection starts from none
    collector.visit(stack.take_roots(collector.is_full()));
    collector.visit(resume_value);
    collector.visit(dictionary.root());
    collector.visit(mailbox.take_roots(collector.is_full()));
    collector.finish();
    ++collection_count;
    minor_collection_count = collector.is_full() ? 0 : minor_collection_count + 1;
    Executor::count_collection(collector.reclaimed_words());
    charge_for_copy(heap.retained_words() - untouched_words);

    // Only a full collection shows that it is not garbage that passes the limit.
    is_enough = held_words() <= options.max_heap_bytes / sizeof(Word);
    if (!is_enough && collector.is_full()) runtime_failure("the live data is over --max-heap");
    if (!is_enough) heap.request_full_collection();
  }
}

void Process::shrink() {
  heap.request_full_collection();
  collect();
  heap.release_nursery();
  stack.shrink_to_fit();
}

const Function* Process::current_function() const {
  const Function* found = nullptr;
  stack.for_each_frame([&](const Point& point, const Term* values) {
    found = function_of(point, values);
    return found == nullptr;
  });
  return found != nullptr ? found : callee;
}

bool Process::runs_code_of(const Module& module) const {
  bool is_found = false;
  stack.for_each_frame([&](const Point& point, const Term* values) {
    const Function* const function = function_of(point, values);
    is_found = function != nullptr && function->module == &module;
    return !is_found;
  });
  return is_found;
}

const Module* find_or_load_module(Process& process, Term name) {
  process.runtime.executor().before_long_pause(process);
  return process.runtime.code().load(name);
}

Function& export_function(Process& process, const Mfa& name) {
  Function*& known = process.worker->known_exports[(hash_value(name) * 0x9E3779B97F4A7C15) >> 56];
  if (known == nullptr || known->name != name) known = &process.runtime.code().export_of(name);
  return *known;
}

}  // namespace clause
