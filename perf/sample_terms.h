// The usual kinds of key, for benchmarks.
#pragma once

#include <string>
#include <vector>

#include "rt/term/atom.h"
#include "rt/term/bits.h"
#include "rt/term/construct.h"
#include "rt/term/text.h"

namespace clause {

// Gives another term for each number.
using Sample = Term (*)(Heap&, std::int64_t number);

inline std::string sample_name(std::int64_t number) { return std::to_string(number) + "key"; }

inline Term sample_integer(Heap& /*heap*/, std::int64_t number) { return Term::small(number); }
inline Term sample_atom(Heap& /*heap*/, std::int64_t number) { return intern_atom(sample_name(number)); }
inline Term sample_binary(Heap& heap, std::int64_t number) { return make_binary(heap, sample_name(number)); }
inline Term sample_string(Heap& heap, std::int64_t number) { return make_string(heap, sample_name(number)); }
inline Term sample_tuple(Heap& heap, std::int64_t number) {
  return tuple_of(heap, "key"_atom, Term::small(number));
}

// Distinct, and in no order.
inline std::vector<Term> samples(Heap& heap, Sample make, std::int64_t count) {
  constexpr std::int64_t kPrime = 1'000'003;
  constexpr std::int64_t kStride = 618'034;
  std::vector<Term> terms;
  terms.reserve(count);
  for (std::int64_t i = 0; i < count; ++i) terms.push_back(make(heap, i * kStride % kPrime));
  return terms;
}

}  // namespace clause

// Registers `function(state, Sample)` for each kind of key, with few and with many.
#define CLAUSE_BENCHMARK_KEYS(function)                                       \
  BENCHMARK_CAPTURE(function, integer, sample_integer)->Arg(10)->Arg(10'000); \
  BENCHMARK_CAPTURE(function, atom, sample_atom)->Arg(10)->Arg(10'000);       \
  BENCHMARK_CAPTURE(function, binary, sample_binary)->Arg(10)->Arg(10'000);   \
  BENCHMARK_CAPTURE(function, string, sample_string)->Arg(10)->Arg(10'000);   \
  BENCHMARK_CAPTURE(function, tuple, sample_tuple)->Arg(10)->Arg(10'000)
