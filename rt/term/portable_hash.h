// The hashes behind erlang:phash/2 and erlang:phash2/1,2. Programs store these values and dict orders its
// keys by them, so they equal OTP's. The exceptions are native records, and terms whose identity belongs
// to one runtime: pids, ports, references and the funs of a module.
#pragma once

#include "rt/term/identifier.h"

namespace clause {

std::uint32_t phash(Term term);
std::uint32_t phash2(Term term);

// What both make of an atom: the PJW hash of its name, with Latin-1 characters as single bytes.
std::uint32_t portable_atom_hash(Term atom);

// What both make of a pid, a port or a reference.
inline std::uint32_t portable_identity(Term term) {
  return term.is_boxed() ? split_reference(term.reference_number())[0]
                         : static_cast<std::uint32_t>(term.identity());
}

}  // namespace clause
