// Storing and fetching the objects of an ETS table, without the builtins around that.
#include <benchmark/benchmark.h>

#include "perf/sample_terms.h"
#include "rt/ets/table.h"

namespace clause::ets {
namespace {

// Calls `use(table, objects)`.
void with_table(benchmark::State& state, TableType type, Sample make, auto use) {
  Heap heap;
  std::vector<Term> objects = samples(heap, make, state.range());
  for (Term& object : objects) object = tuple_of(heap, object, sample_binary(heap, 0));
  const std::array<ReaderMark, 1> marks{};
  const Table table({.type = type}, 0, marks);
  use(table, objects);
}

void insert_each(const Table& table, std::span<const Term> objects) {
  for (const Term object : objects) {
    const Key key = table.key(object.as_tuple()[0]);
    table.shard_of(key).insert(key, Object::copy_of(object));
  }
}

// With the time to free them.
void time_insertion(benchmark::State& state, TableType type, Sample make) {
  with_table(state, type, make, [&](const Table& table, std::span<const Term> objects) {
    while (state.KeepRunningBatch(state.range())) {
      insert_each(table, objects);
      table.shards().front().take_all();
    }
  });
}

void time_look_up(benchmark::State& state, TableType type, Sample make) {
  with_table(state, type, make, [&](const Table& table, std::span<const Term> objects) {
    insert_each(table, objects);
    while (state.KeepRunningBatch(state.range())) {
      Heap heap;
      for (const Term object : objects) {
        const Key key = table.key(object.as_tuple()[0]);
        benchmark::DoNotOptimize(table.shard_of(key).find(key)->first().fetch(heap));
      }
    }
  });
}

void insert_in_set(benchmark::State& state, Sample make) { time_insertion(state, TableType::kSet, make); }
CLAUSE_BENCHMARK_KEYS(insert_in_set);

void insert_in_ordered_set(benchmark::State& state, Sample make) {
  time_insertion(state, TableType::kOrderedSet, make);
}
CLAUSE_BENCHMARK_KEYS(insert_in_ordered_set);

void look_up_in_set(benchmark::State& state, Sample make) { time_look_up(state, TableType::kSet, make); }
CLAUSE_BENCHMARK_KEYS(look_up_in_set);

void look_up_in_ordered_set(benchmark::State& state, Sample make) {
  time_look_up(state, TableType::kOrderedSet, make);
}
CLAUSE_BENCHMARK_KEYS(look_up_in_ordered_set);

}  // namespace
}  // namespace clause::ets
