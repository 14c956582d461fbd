// Copies unoptimised code into an optimised graph. The copy has frames and checkpoints where the
// original has points, carries what baseline code saw, and deoptimises where that never ran.
#pragma once

#include "jit/ir/procedure.h"

namespace clause::passes {

enum class Speculation : std::uint8_t {
  kNone,
  kTypes,
  kTypesAndPaths,  // blocks that never ran are left out, too
};

// The start of an optimised graph for `entrance`, whose procedure has a body.
std::unique_ptr<ir::Graph> copy_entrance(const ir::Entrance& entrance, Speculation speculation);

struct InlineSite {
  ir::Instr* caller_frame;  // null for a tail call
  ir::Block* continuation;  // takes the result; null for a tail call
  float frequency;
  std::int64_t depth;  // how many inlined calls the copy is within
};

// Gives the copy's first block, which takes the arguments.
ir::Block* copy_callee(ir::Graph& graph, const ir::Body& callee, const InlineSite& site);

// About how many instructions a copy would have.
std::size_t copied_size(const ir::Graph& graph, const ir::Body& callee);

}  // namespace clause::passes
