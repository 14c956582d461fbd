// A 128-bit hash that tells contents apart. It is quick, and no defence against someone who looks for a
// collision.
#pragma once

#include <array>
#include <cstdint>
#include <string_view>

namespace clause {

using Digest = std::array<std::uint8_t, 16>;

Digest digest_of(std::string_view bytes);
// Of `earlier`, and then these bytes.
Digest digest_of(std::string_view bytes, const Digest& earlier);
std::uint64_t checksum_of(std::string_view bytes, std::uint64_t seed);

}  // namespace clause
