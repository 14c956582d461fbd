#include "rt/base/memory_tally.h"

#include <algorithm>
#include <forward_list>

#include "rt/base/locks.h"

namespace clause {
namespace {

// A cell outlives its thread, since what that allocated may be freed by another.
struct Cells {
  Mutex mutex;
  std::forward_list<detail::MemoryCell> all CLAUSE_GUARDED_BY(mutex);
};

Cells& cells() {
  [[clang::no_destroy]] static Cells instance;
  return instance;
}

}  // namespace

detail::MemoryCell* detail::add_memory_cell() {
  Cells& known = cells();
  const Hold hold(known.mutex);
  return &known.all.emplace_front();
}

std::size_t allocated_bytes(MemoryUse use) {
  Cells& known = cells();
  const Hold hold(known.mutex);
  std::int64_t sum = 0;
  for (const detail::MemoryCell& cell : known.all) sum += cell.bytes[static_cast<std::size_t>(use)].value();
  // A block may be seen freed in one cell before it is seen allocated in another.
  return static_cast<std::size_t>(std::max<std::int64_t>(sum, 0));
}

}  // namespace clause
