// The builtins beneath the module `code` that need the engine: the path, and reading a module on request.
#pragma once

#include "rt/builtins/builtin.h"

namespace clause::engine {

std::span<const Builtin> code_path_builtins();

}  // namespace clause::engine
