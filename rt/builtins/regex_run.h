// Running a search on behalf of a process, without keeping the other processes waiting.
#pragma once

#include "rt/builtins/regex_options.h"
#include "rt/process/process.h"

namespace clause {

// What re:run returns, as the first step of a long builtin. `subject` is a binary that starts on a byte.
Term run_search(Process& process, Term subject, regex::Search& search, CaptureFormat format);

}  // namespace clause
