// Reports what OTP's compiler would refuse, and fills in the module from its forms.
// If no error has been reported by the end, lowering can trust the module.
#pragma once

#include "jit/syntax/forms.h"
#include "jit/syntax/unit.h"

namespace clause::syntax {

// `end` is where the text ends, and `digest` becomes the version of a module without -vsn.
void check_module(Unit& unit, std::span<const Form> forms, ast::Location end,
                  std::span<const std::uint8_t> digest);

}  // namespace clause::syntax
