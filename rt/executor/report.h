// What Clause writes on standard error when a process crashes.
#pragma once

#include <string>
#include <string_view>

#include "rt/base/check.h"
#include "rt/executor/slice.h"

namespace clause {

// FILE is missing or does not compile, or the main process crashed.
inline constexpr int kProgramFailureStatus = 127;

// Writes after all that the program has written to standard output.
void write_error(std::string_view text);

// The same, under the heading of an error report.
void write_error_report(std::string_view text);

// A stack trace as text, with a line for each frame.
std::string describe_trace(Term trace);

// Reports a crash of the main process, if that is how it ended, and gives the exit status. The module that
// the top frame's error_info names says what was wrong with the call, on this worker.
int report_main_ending(Worker& worker, Process& process, const SliceEnd& end);

// The error report of any other process. OTP's io_lib lays the reason out, on this worker.
void report_crash(Worker& worker, const Process& process, Term reason);

// Names the process and its function in a runtime failure.
class FailureContext final : Activity {
 public:
  explicit FailureContext(const Process& process) : process_(process) {}
  ~FailureContext() = default;

 private:
  void describe(std::FILE* stream) const override;

  const Process& process_;
};

}  // namespace clause
