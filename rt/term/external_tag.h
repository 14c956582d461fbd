// The tags of the external term format, which its encoder and decoder share.
#pragma once

#include <cstddef>
#include <cstdint>

namespace clause {

enum class ExternalTag : std::uint8_t {
  kNativeRecord = 67,
  kFloat = 70,
  kBitstring = 77,
  kCompressed = 80,
  kPid = 88,
  kNarrowPort = 89,
  kReference = 90,
  kByte = 97,
  kInteger = 98,
  kFloatText = 99,
  kLatin1Atom = 100,
  kOldPort = 102,
  kOldPid = 103,
  kSmallTuple = 104,
  kLargeTuple = 105,
  kNil = 106,
  kString = 107,
  kList = 108,
  kBinary = 109,
  kSmallBignum = 110,
  kLargeBignum = 111,
  kFun = 112,
  kExport = 113,
  kOldReference = 114,
  kSmallLatin1Atom = 115,
  kMap = 116,
  kAtom = 118,
  kSmallAtom = 119,
  kPort = 120,
  kVersion = 131,
};

// How deep the encoder and the decoder go on the C stack.
inline constexpr int kExternalRecursionLevels = 24;

inline constexpr std::size_t kExternalFloatTextBytes = 31;
inline constexpr std::size_t kExternalDigestBytes = 16;
// The version, the tag and the size before compression.
inline constexpr std::size_t kExternalCompressedHeaderBytes = 6;

}  // namespace clause
