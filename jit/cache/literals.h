// Literals in a record: the words as they will lie in the literal area, with offsets in place of addresses.
// Loading them is one copy and one pass, and parts that were shared stay shared.
#pragma once

#include <boost/unordered/unordered_flat_map.hpp>
#include <boost/unordered/unordered_flat_set.hpp>
#include <vector>

#include "rt/code/function.h"

namespace clause::cache {

using AtomSet = boost::unordered_flat_set<Term>;

class PoolWriter {
 public:
  // Each atom that it meets goes in `atoms`.
  explicit PoolWriter(AtomSet& atoms) : atoms_(atoms) {}

  // `literal` is no immediate. Gives what to add to the loaded pool's address.
  Word add(Term literal);

  std::string_view bytes() const {
    return {reinterpret_cast<const char*>(words_.data()), words_.size() * sizeof(Word)};
  }
  // Those of its funs, which hold an index in this.
  const std::vector<Function*>& functions() const { return functions_; }

 private:
  Word place(Term term);
  void append_bits(Term bits);

  AtomSet& atoms_;
  std::vector<Word> words_;
  std::vector<std::size_t> unplaced_;  // words that still hold the original's terms
  boost::unordered_flat_map<Term, Word> placed_;
  std::vector<Function*> functions_;
};

// Copies a pool to the literal area.
std::span<const Word> load_pool(std::string_view bytes, std::span<Function* const> functions);

}  // namespace clause::cache
