// The drivers, as the rest of Clause sees them: builtins that open ports and call the operating system.
#pragma once

#include "rt/builtins/builtin.h"

namespace clause {
class Runtime;
}

namespace clause::drivers {

// Before the runtime runs anything.
void install(Runtime& runtime);

#define CLAUSE_BUILTIN_TOPIC(topic) std::span<const Builtin> topic##_builtins();
#include "drivers/topics.def"
#undef CLAUSE_BUILTIN_TOPIC

}  // namespace clause::drivers
