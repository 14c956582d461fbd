// How a process gets into code that is not optimised: the plain entries of procedures, and the
// resumption of their frames.
#pragma once

#include "rt/code/point.h"

namespace clause::engine {

// Compiles the procedure, and calls it.
Term enter_first_time(Process& process, Function& function);
// When its optimised code has been taken away.
Term enter_withdrawn(Process& process, Function& function);
Term enter_baseline(Process& process, Function& function);
// Of every ir::ResumePoint.
Term resume_point(Process& process, Point& saved, const Term* values, Term result);

}  // namespace clause::engine
