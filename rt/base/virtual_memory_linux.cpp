#include "rt/base/virtual_memory.h"

#include <sys/mman.h>

#include <cstdint>

#include "rt/base/check.h"

namespace clause {
namespace {

std::byte* checked(void* mapping) {
  if (mapping == MAP_FAILED) runtime_failure("out of memory");
  return static_cast<std::byte*>(mapping);
}

}  // namespace

void* map_pages(std::size_t bytes) {
  return checked(
      mmap(nullptr, bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0));
}

void* map_huge_pages(std::size_t bytes) {
  auto* const mapping = static_cast<std::byte*>(map_pages(bytes + kHugePageBytes));
  const std::size_t before = -reinterpret_cast<std::uintptr_t>(mapping) % kHugePageBytes;
  if (before != 0) munmap(mapping, before);
  munmap(mapping + before + bytes, kHugePageBytes - before);
  madvise(mapping + before, bytes, MADV_HUGEPAGE);  // only advice: small pages work too
  return mapping + before;
}

void unmap_pages(void* start, std::size_t bytes) { munmap(start, bytes); }

CodePages map_code_pages(std::size_t bytes) {
  std::byte* const executable =
      checked(mmap(nullptr, bytes, PROT_READ | PROT_EXEC, MAP_SHARED | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0));
  // With an old size of zero, mremap maps the same shared pages a second time.
  std::byte* const writable = checked(mremap(executable, 0, bytes, MREMAP_MAYMOVE));
  if (mprotect(writable, bytes, PROT_READ | PROT_WRITE) != 0) runtime_failure("cannot map memory for code");
  return {.writable = writable, .executable = executable};
}

}  // namespace clause
