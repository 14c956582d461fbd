// Memory straight from the operating system. Each function ends in a runtime failure if there is none.
#pragma once

#include <cstddef>

namespace clause {

inline constexpr std::size_t kHugePageBytes = std::size_t{2} << 20;

// Zeroed pages that cost nothing until they are touched.
void* map_pages(std::size_t bytes);

// The same, aligned and backed by huge pages where the system has them. `bytes` is a multiple of
// kHugePageBytes.
void* map_huge_pages(std::size_t bytes);

void unmap_pages(void* start, std::size_t bytes);

// One piece of memory at two addresses, so that no page is both writable and executable.
struct CodePages {
  std::byte* writable;
  std::byte* executable;
};
CodePages map_code_pages(std::size_t bytes);

// What this program has in RAM: all of it, and the pages that machine code has been written to.
std::size_t resident_bytes();
std::size_t resident_code_bytes();

}  // namespace clause
