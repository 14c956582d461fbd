// Single functions of OTP's modules whose work a module of erlib/ does instead, so that the rest of such a
// module runs unchanged. The body becomes a tail call to the function of the same name and arity there.
#pragma once

#include "rt/code/function.h"
#include "rt/term/atom.h"

namespace clause::lower {

struct Replacement {
  Mfa function;
  Term module;
};

inline constexpr Replacement kReplacements[] = {
    // It would ask file_server_2, which only a boot starts.
    {{"file"_atom, "call"_atom, 2}, "clause_file"_atom},
    {{"erts_internal"_atom, "check_process_code"_atom, 3}, "clause_code"_atom},
};

}  // namespace clause::lower
