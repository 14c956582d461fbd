// The operations of ops.def, and the immediates that they take.
#pragma once

#include <array>
#include <cstdint>
#include <string_view>

namespace clause::ir {

enum class Op : std::uint8_t {
#define CLAUSE_OP(name, ...) name,
#include "jit/ir/ops.def"
#undef CLAUSE_OP
};

enum class Representation : std::uint8_t { kNothing, kTerm, kCondition, kReal, kState };

enum class Immediate : std::uint8_t {
  kNone,
  kNumber,
  kType,
  kHeader,
  kArithmetic,
  kBuiltin,
  kFunction,
  kPoint
};

enum class Role : std::uint8_t {
  kFloating,
  kPure,       // equal operands give an equal result
  kAllocates,  // the same, and it takes heap
  kReads,      // may be dropped, but not shared
  kDescribes,  // no code of its own
  kGuards,     // may deoptimise to the last checkpoint
  kCalls,
  kEffect,
  kTerminates,
};

struct OpInfo {
  static constexpr int kAny = -1;

  std::string_view text;
  Representation yields;
  Immediate immediate;
  int operand_count;
  Role role;
};

inline constexpr std::array kOps = [] {
  constexpr int kAny = OpInfo::kAny;
  return std::array{
#define CLAUSE_OP(name, text, yields, immediate, count, role) \
  OpInfo{text, Representation::yields, Immediate::immediate, count, Role::role},
#include "jit/ir/ops.def"
#undef CLAUSE_OP
  };
}();

constexpr const OpInfo& info(Op op) { return kOps[static_cast<std::size_t>(op)]; }

enum class Arithmetic : std::uint8_t {
  kAdd,
  kSubtract,
  kMultiply,
  kDivide,  // div of integers, / of reals
  kRemainder,
  kAnd,
  kOr,
  kXor,
  kShiftLeft,
  kShiftRight,
  // Of one real.
  kNegate,
  kAbsolute,
  kSquareRoot,
};

inline constexpr std::array<std::string_view, 13> kArithmeticNames = {
    "add", "subtract",   "multiply",    "divide", "remainder", "and",        "or",
    "xor", "shift_left", "shift_right", "negate", "absolute",  "square_root"};

// An integer that one load can fetch from any bit address.
struct BitField {
  static constexpr std::int64_t kMaxWidth = 56;

  std::int64_t width;
  bool is_signed;
  bool is_little_endian;  // then the width is whole bytes

  constexpr std::int64_t encode() const {
    return width | (is_signed ? 64 : 0) | (is_little_endian ? 128 : 0);
  }
  static constexpr BitField decode(std::int64_t code) {
    return {code % 64, (code & 64) != 0, (code & 128) != 0};
  }
};

// The indices of kField.
namespace field {
inline constexpr std::int64_t kFunFunction = 0;
inline constexpr std::int64_t kFunFirstCaptured = 1;
inline constexpr std::int64_t kFlatMapKeys = 0;
inline constexpr std::int64_t kFlatMapFirstValue = 1;
inline constexpr std::int64_t kBitsSize = 0;
inline constexpr std::int64_t kBitsAddress = 1;
inline constexpr std::int64_t kBitsOwner = 2;
}  // namespace field

}  // namespace clause::ir
