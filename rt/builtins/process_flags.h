// Process flags as terms. process_flag/2, spawn_opt and erlang:system_flag/2 all set them through these.
#pragma once

#include "rt/process/process.h"

namespace clause {

// False if there is no such flag, or it takes no such value. `defaults` fills in what the value leaves out.
bool set_flag(ProcessFlags& flags, const ProcessFlags& defaults, Term name, Term value);
// None if there is no such flag.
Term flag_value(Heap& heap, const ProcessFlags& flags, Term name);
// False if the heap's limit is below its least size.
bool are_consistent(const ProcessFlags& flags);

// What a new process starts with.
ProcessFlags spawn_flags(Runtime& runtime);

// Raises {unsupported_builtin, {erlang, Function, Arity}}. The stack trace shows which item was asked for.
Term unsupported(Caller& caller, Term function, std::int64_t arity);

}  // namespace clause
