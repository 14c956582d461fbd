#include "rt/base/digest.h"

#define XXH_INLINE_ALL
#include <xxhash.h>

#include <bit>

namespace clause {

Digest digest_of(std::string_view bytes) {
  return std::bit_cast<Digest>(XXH3_128bits(bytes.data(), bytes.size()));
}

Digest digest_of(std::string_view bytes, const Digest& earlier) {
  const std::array both = {earlier, digest_of(bytes)};
  return std::bit_cast<Digest>(XXH3_128bits(both.data(), sizeof both));
}

std::uint64_t checksum_of(std::string_view bytes, std::uint64_t seed) {
  return XXH3_64bits_withSeed(bytes.data(), bytes.size(), seed);
}

}  // namespace clause
