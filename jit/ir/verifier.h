// Checks the rules of Clause IR that passes and the back end rely on.
#pragma once

#include <optional>
#include <string>

#include "jit/ir/graph.h"

namespace clause::ir {

// The first rule that is broken, if any. It is safe on whatever parse() gives.
std::optional<std::string> verify(const Graph& graph);

// Stops with an internal error that names `stage` and shows the graph, if it does not verify.
void require_valid(const Graph& graph, std::string_view stage);

}  // namespace clause::ir
