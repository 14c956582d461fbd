// The external term format, as term_to_binary/2 writes it and binary_to_term/2 reads it.
#pragma once

#include <string_view>

#include "rt/code/function.h"
#include "rt/heap/heap.h"

namespace clause {

struct EncodeOptions {
  int compression_level = 0;  // 0 to 9
  int minor_version = 2;      // below 2 atoms are Latin-1 where possible; in 0 floats are text
  bool is_deterministic = false;
};

// A binary, or none if a part of the term is too large for the format.
Term encode_external(Heap& heap, Term term, const EncodeOptions& options = {});

// Finds the code of the funs in a term that is being decoded.
class FunResolver {
 public:
  virtual ~FunResolver() = default;
  // Null if there is none.
  virtual const Module* module(Term name) = 0;
  virtual const Function* exported(const Mfa& name) = 0;
};

struct DecodedTerm {
  Term term;  // none if the input is damaged or refused
  std::size_t used_bytes;
  bool is_out_of_atoms = false;  // the reason why it was refused
};

// kBitsPaddingBytes after `bytes` can be read. With `is_safe`, input that would create an atom is refused.
DecodedTerm decode_external(Heap& heap, std::string_view bytes, FunResolver& funs, bool is_safe = false);

}  // namespace clause
