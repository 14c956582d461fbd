// I/O data: a binary, or a possibly deep list of bytes and binaries whose tails may be binaries.
#pragma once

#include <optional>
#include <string>

#include "rt/heap/heap.h"

namespace clause {

constexpr bool is_byte(Term term) { return (term.word() & ~Term::small(0xFF).word()) == 0; }

// Each gives nothing, or false, unless the term is I/O data.
std::optional<std::size_t> iodata_size(Term iodata);
bool append_iodata(std::string& bytes, Term iodata);

// Joins what would be I/O data if all its bitstrings were binaries. `size_bits` is what was measured,
// and at most kMaxBitSize.
Term flatten_to_bits(Heap& heap, Term data, std::size_t size_bits);

// A list of binaries that are not empty. Large ones are shared, and what lies between them is joined.
// None, unless the term is I/O data.
Term iodata_to_vector(Heap& heap, Term iodata);

}  // namespace clause
