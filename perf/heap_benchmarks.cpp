// Copying terms between heaps, and collecting one.
#include <benchmark/benchmark.h>

#include "rt/heap/collector.h"
#include "rt/term/atom.h"
#include "rt/term/construct.h"
#include "rt/term/copy.h"

namespace clause {
namespace {

using Shape = Term (*)(Heap&, std::int64_t size);

Term integer_list(Heap& heap, std::int64_t size) {
  ListBuilder list(heap);
  for (std::int64_t i = 0; i < size; ++i) list.push(Term::small(i));
  return list.finish();
}

Term tuple_tree(Heap& heap, std::int64_t size) {
  if (size == 0) return "leaf"_atom;
  return tuple_of(heap, tuple_tree(heap, size / 2), Term::small(size), tuple_tree(heap, (size - 1) / 2));
}

void count_bytes(benchmark::State& state, Term term) {
  state.SetBytesProcessed(state.iterations() *
                          static_cast<std::int64_t>(flat_size_words(term) * sizeof(Word)));
}

void collect(Heap& heap, Term& root) {
  Collector collector(heap, /*poisons=*/false);
  collector.visit(root);
  collector.finish();
}

// To a new heap, as a spawn does.
void copy(benchmark::State& state, Shape make) {
  Heap source;
  const Term term = make(source, state.range());
  for ([[maybe_unused]] const auto iteration : state) {
    Heap heap;
    benchmark::DoNotOptimize(copy_term(term, heap));
  }
  count_bytes(state, term);
}
BENCHMARK_CAPTURE(copy, list, integer_list)->Arg(10)->Arg(100'000);
BENCHMARK_CAPTURE(copy, tree, tuple_tree)->Arg(10)->Arg(100'000);

// Everything is live.
void collect_fully(benchmark::State& state, Shape make) {
  Heap heap;
  Term root = make(heap, state.range());
  for ([[maybe_unused]] const auto iteration : state) {
    heap.request_full_collection();
    collect(heap, root);
  }
  count_bytes(state, root);
}
BENCHMARK_CAPTURE(collect_fully, list, integer_list)->Arg(100)->Arg(1'000'000);
BENCHMARK_CAPTURE(collect_fully, tree, tuple_tree)->Arg(100)->Arg(1'000'000);

// Makes a list of 100 that soon dies, beside an old tree of that size, and collects when that is due.
void collect_young(benchmark::State& state) {
  Heap heap;
  const Term old = tuple_tree(heap, state.range());
  Term root = tuple_of(heap, old, Term::nil());
  collect(heap, root);
  for ([[maybe_unused]] const auto iteration : state) {
    root = tuple_of(heap, root.as_tuple()[0], integer_list(heap, 100));
    if (heap.wants_collection()) collect(heap, root);
  }
  count_bytes(state, root.as_tuple()[1]);
}
BENCHMARK(collect_young)->Arg(0)->Arg(1'000'000);

}  // namespace
}  // namespace clause
