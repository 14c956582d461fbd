// Writing to the descriptors that the program shares with its surroundings.
//
// Standard output is buffered. Whatever could show that something is held back flushes it first.
// Threads: any.
#pragma once

#include <string_view>

namespace clause {

// Writes all of it, waiting if need be, after what standard output holds. Gives 0 or an errno.
int write_to_descriptor(int descriptor, std::string_view bytes);

void flush_standard_output();

}  // namespace clause
