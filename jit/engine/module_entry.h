// A module's cache entry: what its records are, and making them from source.
//
// All that follows the front end works from these records, whether they were made just now or long ago. So a
// module never needs its source again, and cached code is loaded the way that all code is.
#pragma once

#include "jit/cache/archive.h"
#include "jit/engine/manifest.h"
#include "jit/ir/procedure.h"

namespace clause::engine {

// In the order that keeps what a start-up reads together.
enum class Record : std::uint8_t {
  kManifest,   // the key, and what the source was read with
  kInterface,  // atoms, procedures, exports and attributes
  kWarmMark,   // every procedure has its baseline and optimised code
  kLiterals,
  kLayout,
  kBaseline,
  kOptimised,  // with no guesses, so right for any program
  kGraph,
  // These two are a program's: see history.h.
  kProfile,
  kSpeculative,
};

constexpr cache::RecordId record_id(Record kind, std::uint32_t procedure = 0, std::uint32_t entrance = 0) {
  return cache::RecordId{std::to_underlying(kind)} << 56 | cache::RecordId{procedure} << 28 | entrance;
}

// 0 for the start of its procedure.
inline std::uint32_t entrance_number(const ir::Entrance& entrance) {
  return entrance.point == nullptr ? 0 : 1 + entrance.point->index;
}

inline cache::RecordId record_id(Record kind, const ir::Entrance& entrance) {
  return record_id(kind, entrance.procedure->index, entrance_number(entrance));
}

struct Lowered {
  Manifest manifest;
  cache::Records records;
};

// `source` has a module.
Lowered lower_module(const syntax::Result& source, bool is_library);

}  // namespace clause::engine
