// How tightly the operators bind, in expressions and in types.
#pragma once

#include "jit/syntax/scan/token.h"

namespace clause::syntax {

enum class Precedence : std::uint8_t {
  kNone,
  kMatch,
  kOrelse,
  kAndalso,
  kComparison,  // does not associate; in a type, `..` has this place
  kList,
  kSum,
  kProduct,
  kPrefix,
};

constexpr Precedence infix_precedence(TokenKind kind) {
  using enum TokenKind;
  switch (kind) {
    case kMatch:
    case kSend: return Precedence::kMatch;
    case kOrelse: return Precedence::kOrelse;
    case kAndalso: return Precedence::kAndalso;
    case kEqual:
    case kNotEqual:
    case kExactlyEqual:
    case kNotExactlyEqual:
    case kLess:
    case kLessOrEqual:
    case kGreater:
    case kGreaterOrEqual: return Precedence::kComparison;
    case kAppend:
    case kSubtractList: return Precedence::kList;
    case kPlus:
    case kMinus:
    case kBor:
    case kBxor:
    case kBsl:
    case kBsr:
    case kOr:
    case kXor: return Precedence::kSum;
    case kStar:
    case kSlash:
    case kDiv:
    case kRem:
    case kBand:
    case kAnd: return Precedence::kProduct;
    default: return Precedence::kNone;
  }
}

// The loosest operator that may stand in the right operand without parentheses.
constexpr Precedence right_operand_precedence(Precedence precedence) {
  const bool associates_right = precedence < Precedence::kSum && precedence != Precedence::kComparison;
  return associates_right ? precedence : static_cast<Precedence>(static_cast<int>(precedence) + 1);
}

constexpr bool is_prefix_operator(TokenKind kind) {
  using enum TokenKind;
  return kind == kPlus || kind == kMinus || kind == kBnot || kind == kNot;
}

}  // namespace clause::syntax
