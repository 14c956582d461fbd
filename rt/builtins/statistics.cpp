// erlang:statistics/1. Each worker keeps its own counts, and they are summed here.
#include <ctime>

#include "rt/builtins/builtin.h"
#include "rt/builtins/process_flags.h"
#include "rt/builtins/sizes.h"
#include "rt/runtime.h"
#include "rt/term/construct.h"

namespace clause {
namespace {

// {Total, SinceLastCall}. The total never falls.
Term reading(Heap& heap, std::int64_t total, std::atomic<std::int64_t>& last) {
  std::int64_t before = last;
  while (before < total && !last.compare_exchange_weak(before, total)) {
  }
  total = std::max(total, before);
  return tuple_of(heap, Term::small(total), Term::small(total - before));
}

std::int64_t sum_of(Process& process, Tally Worker::* tally) {
  std::int64_t sum = 0;
  for (const std::unique_ptr<Worker>& worker : process.runtime.executor().workers())
    sum += ((*worker).*tally).value();
  return sum;
}

// A worker counts a slice when it ends, so the caller's own is added here.
std::int64_t reductions(Process& process) {
  return sum_of(process, &Worker::reductions) + kSliceReductions - process.budget.left -
         process.budget.withheld;
}

// The items that count work. As in OTP, a list has a place for each worker, then one for the queue of dirty
// CPU schedulers and, in its long form, one for that of dirty I/O. Clause has no such queues.
struct LoadItem {
  Term name;
  bool counts_running;
  std::size_t dirty_queues;  // 0 for a total
};

constexpr LoadItem kLoadItems[] = {
    {"active_tasks"_atom, true, 1},
    {"active_tasks_all"_atom, true, 2},
    {"total_active_tasks"_atom, true, 0},
    {"total_active_tasks_all"_atom, true, 0},
    {"run_queue"_atom, false, 0},
    {"run_queue_lengths"_atom, false, 1},
    {"run_queue_lengths_all"_atom, false, 2},
    {"total_run_queue_lengths"_atom, false, 0},
    {"total_run_queue_lengths_all"_atom, false, 0},
};

Term load(Process& process, const LoadItem& item) {
  const Executor& executor = process.runtime.executor();
  std::vector<Term> counts(executor.worker_count() + item.dirty_queues, Term::small(0));
  std::size_t total = 0;
  for (const std::unique_ptr<Worker>& worker : executor.workers()) {
    const std::size_t count = worker->queue.size() + (item.counts_running && worker->is_busy ? 1 : 0);
    counts[worker->index] = size_term(count);
    total += count;
  }
  return item.dirty_queues == 0 ? size_term(total) : list_from(process.heap, counts);
}

Term statistics(Process& process, Term item) {
  Runtime::BuiltinState& state = process.runtime.builtin_state();
  Heap& heap = process.heap;
  switch (item.word()) {
    case "runtime"_atom.word():
      return reading(heap, std::clock() * 1'000 / CLOCKS_PER_SEC, state.runtime_milliseconds);
    case "wall_clock"_atom.word():
      return reading(heap,
                     std::chrono::floor<std::chrono::milliseconds>(Clock::now() - state.started).count(),
                     state.wall_clock_milliseconds);
    case "reductions"_atom.word(): return reading(heap, reductions(process), state.reductions);
    case "exact_reductions"_atom.word(): return reading(heap, reductions(process), state.exact_reductions);
    case "context_switches"_atom.word():
      return tuple_of(heap, Term::small(sum_of(process, &Worker::slices)), Term::small(0));
    case "garbage_collection"_atom.word():
      return tuple_of(heap, Term::small(sum_of(process, &Worker::collections)),
                      Term::small(sum_of(process, &Worker::reclaimed_words)), Term::small(0));
    case "io"_atom.word():
      return tuple_of(heap, tuple_of(heap, "input"_atom, size_term(state.input_bytes)),
                      tuple_of(heap, "output"_atom, size_term(state.output_bytes)));
    // The answer while that is not being measured, and it cannot be turned on.
    case "scheduler_wall_time"_atom.word():
    case "scheduler_wall_time_all"_atom.word(): return "undefined"_atom;
    case "microstate_accounting"_atom.word(): return unsupported(process, "statistics"_atom, 1);
    default: break;
  }
  const LoadItem* const found = std::ranges::find(kLoadItems, item, &LoadItem::name);
  return found == std::end(kLoadItems) ? process.badarg() : load(process, *found);
}

constexpr Builtin kRows[] = {
    builtin<"erlang", "statistics", statistics>(kImpure),
};

}  // namespace

std::span<const Builtin> statistics_builtins() { return kRows; }

}  // namespace clause
