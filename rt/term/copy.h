// Copying a term to another heap, as a send does.
#pragma once

#include "rt/heap/heap.h"

namespace clause {

// A deep copy, which shares only literals and Buffers with `term`. As in OTP, a part that occurs twice is
// copied twice. The source is only read, so several threads may copy it at once.
Term copy_term(Term term, Heap& to);

// The words that the term would take if none of its parts were shared, without the data in Buffers.
std::size_t flat_size_words(Term term);

// The most words that a copy takes.
std::size_t copy_size_words(Term term);

}  // namespace clause
