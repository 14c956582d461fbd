// I/O data: a binary, or a possibly deep list of bytes and binaries whose tails may be binaries.
#pragma once

#include <optional>
#include <string>

#include "rt/heap/heap.h"

namespace clause {

// Each gives nothing, or false, unless the term is I/O data.
std::optional<std::size_t> iodata_size(Term iodata);
bool append_iodata(std::string& bytes, Term iodata);

}  // namespace clause
