// The primitives on terms: maps, comparing, hashing, I/O data and bignums.
#include <benchmark/benchmark.h>

#include "perf/sample_terms.h"
#include "rt/term/compare.h"
#include "rt/term/hash.h"
#include "rt/term/iolist.h"
#include "rt/term/map.h"
#include "rt/term/number.h"
#include "rt/term/portable_hash.h"

namespace clause {
namespace {

Term put_each(Heap& heap, std::span<const Term> keys) {
  Term map = empty_map(heap);
  for (const Term key : keys) map = map_put(heap, map, key, Term::nil());
  return map;
}

void find_in_map(benchmark::State& state, Sample make) {
  Heap heap;
  const Term map = put_each(heap, samples(heap, make, state.range()));
  const std::vector<Term> keys = samples(heap, make, state.range());
  while (state.KeepRunningBatch(state.range())) {
    for (const Term key : keys) benchmark::DoNotOptimize(map_find(map, key));
  }
}
CLAUSE_BENCHMARK_KEYS(find_in_map);

void put_in_map(benchmark::State& state, Sample make) {
  Heap source;
  const std::vector<Term> keys = samples(source, make, state.range());
  while (state.KeepRunningBatch(state.range())) {
    Heap heap;
    benchmark::DoNotOptimize(put_each(heap, keys));
  }
}
CLAUSE_BENCHMARK_KEYS(put_in_map);

// Times `use(list, its copy)`, for each element.
void time_on_lists(benchmark::State& state, Sample make, auto use) {
  Heap heap;
  const Term list = list_from(heap, samples(heap, make, state.range()));
  const Term copy = list_from(heap, samples(heap, make, state.range()));
  while (state.KeepRunningBatch(state.range())) benchmark::DoNotOptimize(use(list, copy));
}

void equal_lists(benchmark::State& state, Sample make) { time_on_lists(state, make, exactly_equal); }
CLAUSE_BENCHMARK_KEYS(equal_lists);

void order_lists(benchmark::State& state, Sample make) { time_on_lists(state, make, compare_terms); }
CLAUSE_BENCHMARK_KEYS(order_lists);

void hash_list(benchmark::State& state, Sample make) {
  time_on_lists(state, make, [](Term list, Term /*copy*/) { return hash_term(list); });
}
CLAUSE_BENCHMARK_KEYS(hash_list);

void phash2_list(benchmark::State& state, Sample make) {
  time_on_lists(state, make, [](Term list, Term /*copy*/) { return phash2(list); });
}
CLAUSE_BENCHMARK_KEYS(phash2_list);

void gather_iolist(benchmark::State& state, Sample make) {
  time_on_lists(state, make, [](Term list, Term /*copy*/) {
    Heap heap;
    return iodata_to_vector(heap, list).is_cons();
  });
}
BENCHMARK_CAPTURE(gather_iolist, binary, sample_binary)->Arg(10)->Arg(10'000);
BENCHMARK_CAPTURE(gather_iolist, string, sample_string)->Arg(10)->Arg(10'000);

// On an integer of that many digits, and one of half as many.
void bignum(benchmark::State& state, Term (*operation)(Heap&, Term, Term)) {
  constexpr int kRunsPerHeap = 100;
  Heap source;
  const Term left = parse_integer(source, std::string(state.range(), '7'));
  const Term right = parse_integer(source, std::string(state.range() / 2, '4') + "1");
  while (state.KeepRunningBatch(kRunsPerHeap)) {
    Heap heap;
    for (int i = 0; i < kRunsPerHeap; ++i) benchmark::DoNotOptimize(operation(heap, left, right));
  }
}
BENCHMARK_CAPTURE(bignum, add, arithmetic::add)->Arg(40)->Arg(4'000);
BENCHMARK_CAPTURE(bignum, multiply, arithmetic::multiply)->Arg(40)->Arg(4'000);
BENCHMARK_CAPTURE(bignum, remainder, arithmetic::remainder)->Arg(40)->Arg(4'000);

}  // namespace
}  // namespace clause
