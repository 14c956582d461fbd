// What Clause writes on standard error when a process crashes.
#pragma once

#include <string_view>

#include "rt/process/slice.h"

namespace clause {

// FILE is missing or does not compile, or the main process crashed.
inline constexpr int kProgramFailureStatus = 127;

// Writes after all that the program has written to standard output.
void write_error(std::string_view text);

// Reports a crash of the main process, if that is how it ended, and gives the exit status.
int report_main_ending(Process& process, const SliceEnd& end);

// The error report of any other process.
void report_crash(const Process& process, Term reason);

}  // namespace clause
