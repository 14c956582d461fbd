#include "rt/base/virtual_memory.h"

#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <map>
#include <vector>

#include "rt/base/check.h"
#include "rt/base/locks.h"

namespace clause {
namespace {

std::byte* checked(void* mapping) {
  if (mapping == MAP_FAILED) runtime_failure("out of memory");
  return static_cast<std::byte*>(mapping);
}

std::size_t page_bytes() { return static_cast<std::size_t>(sysconf(_SC_PAGESIZE)); }

struct CodeMappings {
  Mutex mutex;
  std::map<void*, std::size_t> bytes_at CLAUSE_GUARDED_BY(mutex);
};

CodeMappings& code_mappings() {
  [[clang::no_destroy]] static CodeMappings instance;
  return instance;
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

void unmap_pages(void* start, std::size_t bytes) {
  CodeMappings& mappings = code_mappings();
  {
    const Hold hold(mappings.mutex);
    mappings.bytes_at.erase(start);
  }
  munmap(start, bytes);
}

CodePages map_code_pages(std::size_t bytes) {
  std::byte* const executable =
      checked(mmap(nullptr, bytes, PROT_READ | PROT_EXEC, MAP_SHARED | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0));
  // With an old size of zero, mremap maps the same shared pages a second time.
  std::byte* const writable = checked(mremap(executable, 0, bytes, MREMAP_MAYMOVE));
  if (mprotect(writable, bytes, PROT_READ | PROT_WRITE) != 0) runtime_failure("cannot map memory for code");
  CodeMappings& mappings = code_mappings();
  const Hold hold(mappings.mutex);
  mappings.bytes_at.emplace(executable, bytes);
  return {.writable = writable, .executable = executable};
}

std::size_t resident_bytes() {
  // Its second number counts the pages.
  std::array<char, 128> line{};
  std::FILE* const file = std::fopen("/proc/self/statm", "re");
  if (file == nullptr) return 0;
  const char* const space =
      std::fgets(line.data(), line.size(), file) == nullptr ? nullptr : std::strchr(line.data(), ' ');
  static_cast<void>(std::fclose(file));
  return space == nullptr ? 0 : std::strtoull(space, nullptr, 10) * page_bytes();
}

std::size_t resident_code_bytes() {
  CodeMappings& mappings = code_mappings();
  const Hold hold(mappings.mutex);
  std::size_t pages = 0;
  for (const auto& [start, bytes] : mappings.bytes_at) {
    std::vector<unsigned char> states((bytes + page_bytes() - 1) / page_bytes());
    if (mincore(start, bytes, states.data()) == 0)
      pages += static_cast<std::size_t>(
          std::ranges::count_if(states, [](unsigned char state) { return (state & 1) != 0; }));
  }
  return pages * page_bytes();
}

}  // namespace clause
