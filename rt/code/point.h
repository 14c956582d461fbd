// A place in a function at which a frame can be saved, and later resumed or traced.
//
// Points describe the unoptimised function. Both tiers save the same frames, so either can resume
// what the other saved.
#pragma once

#include <cstdint>

#include "rt/code/function.h"

namespace clause {

struct Point;

// Continues a frame with the `result` of what it waited for, and returns as a plain entry does.
// `values` is only valid until something is saved.
using Resume = Term (*)(Process&, Point&, const Term* values, Term result);

struct Point {
  Resume resume = nullptr;
  std::uint32_t frame_size = 0;
  // Inside a `try`, where an exception resumes. Its values are the first ones of this point's frame.
  Point* handler = nullptr;

  // For stack traces. Without a function, the frame is left out of them.
  const Function* function = nullptr;
  Term file = Term::nil();
  std::uint32_t line = 0;
  // A builtin that fails here gets no frame of its own.
  bool hides_builtin = false;
  // If set, the frame stands for that point's in a trace.
  const Point* traced_as = nullptr;

  const Point& traced() const { return traced_as != nullptr ? *traced_as : *this; }
};

}  // namespace clause
