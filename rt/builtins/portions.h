// Builtins whose work grows with their input do it in portions, so that other processes get turns.
//
// Such a builtin is a step function that calls itself, or the next step, through continue_later():
//
//   Term count_on(Process& process, Term list, std::size_t count) {
//     ...at most kPortionElements cells...
//     return list.is_cons() ? continue_later<count_on>(process, list, count) : size_term(count);
//   }
//   long_builtin<"erlang", "length", length>(Type::kSmall)
//
// A portion is the work of one whole slice, so a call that fits in its slice never suspends.
// The heap may move between two portions. What a step hands on is therefore either a Term, or plain
// data that holds no term and no address in the heap.
#pragma once

#include <array>

#include "rt/builtins/builtin.h"
#include "rt/builtins/sizes.h"
#include "rt/executor/slice.h"
#include "rt/process/process.h"
#include "rt/term/bits.h"

namespace clause {

inline constexpr std::size_t kPortionElements = kSliceReductions * kElementsPerReduction;
inline constexpr std::size_t kPortionBytes = kSliceReductions * kBytesPerReduction;

namespace detail {

// The frame under those of the steps, which remembers the call for the trace of a late error.
[[gnu::cold]] void save_call_if_suspending(Process& process, const Mfa& name,
                                           std::span<const Term> arguments);
void blame_saved_call(Process& process);

template <typename Value>
Term to_saved(Heap& heap, const Value& value) {
  static_assert(std::is_trivially_copyable_v<Value>);
  if constexpr (std::same_as<Value, Term>) {
    return value;
  } else {
    return make_bits(heap, bit_address_of(&value), 8 * sizeof value);
  }
}

template <typename Value>
Value from_saved(Term saved) {
  if constexpr (std::same_as<Value, Term>) {
    return saved;
  } else {
    std::array<std::uint8_t, sizeof(Value)> bytes{};
    std::memcpy(bytes.data(), byte_at(bit_address(saved)), bytes.size());
    return std::bit_cast<Value>(bytes);
  }
}

template <auto Step, typename Signature = decltype(Step)>
struct StepFrame;

template <auto Step, typename... Values>
struct StepFrame<Step, Term (*)(Process&, Values...)> {
  static Term resume(Process& process, Point& /*point*/, const Term* saved, Term /*result*/) {
    const Term result = [&]<std::size_t... Index>(std::index_sequence<Index...>) {
      return Step(process, from_saved<std::remove_cvref_t<Values>>(saved[Index])...);
    }(std::index_sequence_for<Values...>());
    if (result.is_none() && process.unwinding == Unwinding::kRaising) blame_saved_call(process);
    return result;
  }

  static inline constinit Point point{.resume = resume, .frame_size = sizeof...(Values)};

  [[gnu::cold, gnu::noinline]] static Term suspend(Process& process, Values... values) {
    const std::array saved{to_saved(process.heap, values)...};
    process.stack.save(point, [&](std::size_t i) { return saved[i]; });
    return process.suspend(Unwinding::kPausing);
  }
};

template <FixedString Module, FixedString Name, auto Body, typename Signature = decltype(Body)>
struct FirstStep;

template <FixedString Module, FixedString Name, auto Body, typename... Terms>
struct FirstStep<Module, Name, Body, Term (*)(Process&, Terms...)> {
  [[gnu::always_inline]] static Term run(Process& process, Terms... arguments) {
    Term result;
    [[clang::always_inline]] result = Body(process, arguments...);
    if (result.is_none()) [[unlikely]]
      save_call_if_suspending(process, BuiltinEntries<Module, Name, Body>::kName, std::array{arguments...});
    return result;
  }
};

}  // namespace detail

// What a step returns to have Step(process, values...) give the builtin's result, in a later portion.
template <auto Step>
Term continue_later(Process& process, const auto&... values) {
  return detail::StepFrame<Step>::suspend(process, values...);
}

// The row of a builtin that may use continue_later().
template <FixedString Module, FixedString Name, auto Body>
constexpr Builtin long_builtin(Type result = Type::kAny) {
  return builtin<Module, Name, &detail::FirstStep<Module, Name, Body>::run>(kImpure, result);
}

// Where a walk over one portion of a list ended.
struct ListStop {
  Term rest;
  std::size_t passed;

  // Whether it was for lack of time.
  bool is_early() const { return passed == kPortionElements; }
};

// Passes elements for as long as `visit` returns true.
[[gnu::always_inline]] inline ListStop walk_portion(Caller& caller, Term list, auto visit) {
  std::size_t passed = 0;
  while (list.is_cons() && visit(list.head())) {
    list = list.tail();
    if (++passed == kPortionElements) [[unlikely]]
      break;
  }
  charge_elements(caller, passed);
  return {list, passed};
}

inline ListStop skip_portion(Caller& caller, Term list) {
  return walk_portion(caller, list, [](Term /*element*/) { return true; });
}

// An open list is one that grows at its end from portion to portion: [], or [FirstCell | LastCell].
// `piece` is a proper list that nothing else refers to.
Term extend_open_list(Heap& heap, Term open, Term piece);

inline Term close_open_list(Heap& heap, Term open, Term tail) {
  if (open.is_nil()) return tail;
  heap.store(reinterpret_cast<Term*>(open.tail().object() + 1), tail);
  return open.head();
}

}  // namespace clause
