// What the front end refuses. Each limit is far above real use, and bounds time or memory.
#pragma once

#include <cstddef>

namespace clause::syntax {

// Of a syntax tree, so that whatever walks one may recurse. Chains of operators count too.
inline constexpr std::size_t kMaxNesting = 10'000;

// Of a module with all its headers.
inline constexpr std::size_t kMaxSourceBytes = std::size_t{128} << 20;
inline constexpr std::size_t kMaxIncludes = 10'000;
inline constexpr std::size_t kMaxIncludeDepth = 8;  // as in OTP

// The tokens that macros may add to one form, and those that they may handle in a whole module.
inline constexpr std::size_t kMaxExpandedTokens = 4'000'000;
inline constexpr std::size_t kMaxExpansionSteps = 20'000'000;

// Of an integer or a bitstring that is computed from a constant expression.
inline constexpr std::size_t kMaxConstantBits = std::size_t{1} << 18;

// Reading stops after this many errors. Warnings beyond as many are dropped.
inline constexpr std::size_t kMaxDiagnostics = 1'000;

}  // namespace clause::syntax
