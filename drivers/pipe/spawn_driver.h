// The driver of {spawn, Command} and {spawn_executable, File}: a child program behind two pipes.
#pragma once

#include "drivers/pipe/child.h"
#include "drivers/pipe/framing.h"

namespace clause::drivers {

PosixResult<std::unique_ptr<Driver>> make_spawn_driver(Runtime& runtime, const Program& program,
                                                       const Framing& framing, bool reports_status);

}  // namespace clause::drivers
