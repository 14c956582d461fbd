// Sets of the sorts of term. Builtins declare their results with them, baseline code records what
// it saw in them, and the optimiser reasons with them.
#pragma once

#include <cstdint>
#include <utility>

#include "rt/term/atom.h"

namespace clause {

enum class Type : std::uint16_t {  // NOLINT(readability-enum-initial-value)
  kNothing = 0,
  kSmall = 1 << 0,
  kBignum = 1 << 1,
  kFloat = 1 << 2,
  kBoolean = 1 << 3,
  kOtherAtom = 1 << 4,
  kReference = 1 << 5,
  kFun = 1 << 6,
  kPort = 1 << 7,
  kPid = 1 << 8,
  kTuple = 1 << 9,
  kNativeRecord = 1 << 10,
  kMap = 1 << 11,
  kNil = 1 << 12,
  kCons = 1 << 13,
  kBits = 1 << 14,
  kNone = 1 << 15,  // the non-value, which is no term

  kInteger = kSmall | kBignum,
  kNumber = kInteger | kFloat,
  kAtom = kBoolean | kOtherAtom,
  kList = kNil | kCons,
  kImmediate = kSmall | kAtom | kPort | kPid | kNil | kNone,
  kAny = kNone - 1,
};

constexpr Type operator|(Type a, Type b) {
  return static_cast<Type>(std::to_underlying(a) | std::to_underlying(b));
}
constexpr Type operator&(Type a, Type b) {
  return static_cast<Type>(std::to_underlying(a) & std::to_underlying(b));
}
constexpr Type operator-(Type a, Type b) {
  return static_cast<Type>(std::to_underlying(a) & ~std::to_underlying(b));
}
constexpr bool is_within(Type part, Type whole) { return part - whole == Type::kNothing; }
constexpr bool overlaps(Type a, Type b) { return (a & b) != Type::kNothing; }

inline Type type_of(Term term) {
  if (term.is_small()) return Type::kSmall;
  if (term.is_cons()) return Type::kCons;
  if (term.is_tuple()) return Type::kTuple;
  if (term.is_float()) return Type::kFloat;
  if (term.is_atom()) return is_boolean(term) ? Type::kBoolean : Type::kOtherAtom;
  if (term.is_nil()) return Type::kNil;
  if (term.is_pid()) return Type::kPid;
  if (term.is_port()) return Type::kPort;
  if (!term.is_boxed()) return Type::kNone;
  switch (term.header().kind()) {
    case Kind::kFun: return Type::kFun;
    case Kind::kFlatMap:
    case Kind::kHashMap: return Type::kMap;
    case Kind::kNativeRecord: return Type::kNativeRecord;
    case Kind::kBignum: return Type::kBignum;
    case Kind::kReference: return Type::kReference;
    case Kind::kBits: return Type::kBits;
    default: return Type::kNone;
  }
}

}  // namespace clause
