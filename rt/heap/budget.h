// The reductions that a process may still spend in its slice.
//
// Generated code tests only `left`, at every function entry. So whoever needs the process at a
// safepoint sooner takes the rest away with interrupt(), and the safepoint gives it back.
#pragma once

#include <cstdint>
#include <utility>

namespace clause {

struct Budget {
  std::int64_t left = 0;
  std::int64_t withheld = 0;

  void interrupt() { withheld += std::exchange(left, -1) + 1; }
  void restore() { left += std::exchange(withheld, 0); }
};

}  // namespace clause
