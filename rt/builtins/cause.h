// OTP's erl_*_errors modules work out from a failed builtin's arguments which of them was wrong. Where the
// arguments alone do not tell, they read a cause, such as `badopt`, or `id` for a table that is gone.
#pragma once

#include "rt/builtins/caller.h"

namespace clause {

// Raises badarg. `cause` is no list. The error_info is only made if a trace is: see rt/process/exception.cpp.
inline Term badarg_because(Caller& caller, Term cause) {
  caller.badarg();
  caller.exception.location_items = cause;
  return Term::none();
}

inline Term bad_option(Caller& caller) { return badarg_because(caller, "badopt"_atom); }

}  // namespace clause
