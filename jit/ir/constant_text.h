// The constants of IR text. They are written as Erlang writes them, but for the two sorts whose
// usual text leaves something out:
//
//   fun m:f/1    fun export m:f/1    fun closure m:'-f/0-fun-0-'/1{Captured,...}
//   #m:name{field = Value,...}       #exported m:name{field = Value,...}
//
// Source cannot name a pid, a port or a reference, so none is ever a constant.
#pragma once

#include <string>

#include "rt/term/term.h"

namespace clause::ir {

class Names;
class TextReader;

std::string print_constant(Term term);

// Gives an immediate or a new literal.
Term read_constant(TextReader& reader, Names& names);

}  // namespace clause::ir
