// Declaring a builtin. Each is declared once, in a row beside its C++ function:
//
//   Term tuple_element(Caller& caller, Term index, Term tuple) { ... }
//   constexpr Builtin kRows[] = {builtin<"erlang", "element", tuple_element>(kPure), ...};
//
// The row yields the arity, the export, the symbol that generated code calls, the frame in a stack
// trace and the effects that the optimiser relies on. The first parameter is a Caller& or a Process&.
//
// Operations of the language itself (building a binary, taking a message) are builtins too, of the
// module "$clause". They cannot be called by name, leave no frame in a trace, and may take any
// number of arguments as one std::span<const Term>.
#pragma once

#include <span>
#include <type_traits>
#include <utility>

#include "rt/builtins/caller.h"
#include "rt/term/type.h"

namespace clause {

enum class Effect : std::uint8_t {
  // The outcome depends only on the arguments, and it never suspends. A call may be repeated,
  // shared with an equal one, or used in a guard.
  kPure,
  // Reads what may change, but changes nothing and never suspends. A call may be repeated.
  kReads,
  // Anything else. It runs exactly once, and may suspend.
  kImpure,
  // Always raises, on behalf of its caller: it has no frame in the trace.
  kRaises,
  // May return Term::tail_call(), so it is only called through its Function.
  kCalls,
};
using enum Effect;

inline constexpr Term kInternalModule = "$clause"_atom;

struct Builtin {
  Mfa name;
  Effect effect;
  Type result;  // of a call that succeeds
  bool is_variadic;
  // The address of Term(Process*, Term...), or of Term(Process*, const Term*, size_t) if variadic.
  const void* (*direct)();
  // The same call, with the arguments in memory.
  Term (*apply)(Caller&, std::span<const Term>);

  // What generated code knows it as, if it has a name of its own in the ABI.
  const char* symbol = nullptr;

  constexpr Builtin named(const char* abi_name) const {
    Builtin row = *this;
    row.symbol = abi_name;
    return row;
  }
  bool is_internal() const { return name.module == kInternalModule; }
};

namespace detail {

template <FixedString Module, FixedString Name, auto Body, typename Signature = decltype(Body)>
struct BuiltinEntries;

template <FixedString Module, FixedString Name, auto Body, typename Receiver, std::same_as<Term>... Terms>
struct BuiltinEntries<Module, Name, Body, Term (*)(Receiver&, Terms...)> {
  static_assert(sizeof...(Terms) <= Exception::kMaxBuiltinArity);
  static constexpr Mfa kName{operator""_atom < Module>(), operator""_atom < Name>(), sizeof...(Terms)};
  static constexpr bool kIsVariadic = false;

  static Term direct(Receiver& receiver, Terms... arguments) {
    const Term result = Body(receiver, arguments...);
    if (kName.module != kInternalModule && result.is_none()) [[unlikely]] {
      receiver.exception.builtin = &kName;
      receiver.exception.builtin_arguments = {arguments...};
    }
    return result;
  }

  static Term apply(Caller& caller, [[maybe_unused]] std::span<const Term> arguments) {
    return [&]<std::size_t... Index>(std::index_sequence<Index...>) {
      return direct(static_cast<Receiver&>(caller), arguments[Index]...);
    }(std::index_sequence_for<Terms...>());
  }
};

template <FixedString Module, FixedString Name, auto Body, typename Receiver>
struct BuiltinEntries<Module, Name, Body, Term (*)(Receiver&, std::span<const Term>)> {
  static constexpr Mfa kName{operator""_atom < Module>(), operator""_atom < Name>(), 0};
  static_assert(kName.module == kInternalModule);
  static constexpr bool kIsVariadic = true;

  static Term direct(Receiver& receiver, const Term* arguments, std::size_t count) {
    return Body(receiver, {arguments, count});
  }
  static Term apply(Caller& caller, std::span<const Term> arguments) {
    return Body(static_cast<Receiver&>(caller), arguments);
  }
};

}  // namespace detail

template <FixedString Module, FixedString Name, auto Body>
constexpr Builtin builtin(Effect effect, Type result = Type::kAny) {
  using Entries = detail::BuiltinEntries<Module, Name, Body>;
  return {.name = Entries::kName,
          .effect = effect,
          .result = result,
          .is_variadic = Entries::kIsVariadic,
          .direct = [] { return reinterpret_cast<const void*>(&Entries::direct); },
          .apply = &Entries::apply};
}

// The rows of each topic, defined in the file of that name.
#define CLAUSE_BUILTIN_TOPIC(topic) std::span<const Builtin> topic##_builtins();
#include "rt/builtins/topics.def"
#undef CLAUSE_BUILTIN_TOPIC

// For builtins outside rt/. Before any runtime looks for one.
void add_builtins(std::span<const Builtin> rows);

// Null if there is none. A variadic builtin is listed with arity 0.
const Builtin* find_builtin(const Mfa& name);

}  // namespace clause
