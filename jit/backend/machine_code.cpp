#include "jit/backend/machine_code.h"

#include <fcntl.h>
#include <fmt/format.h>

#include <unistd.h>

#include <cstring>

#include "jit/backend/feedback.h"
#include "jit/ir/printer.h"
#include "rt/abi/abi.h"
#include "rt/base/check.h"

namespace clause::backend {
namespace {

constexpr std::size_t kSlabBytes = std::size_t{16} << 20;

constexpr std::size_t round_up(std::size_t bytes, std::size_t unit) {
  return (bytes + unit - 1) / unit * unit;
}

Word address_of(const Target& target, const ir::Layout* layout, const OptimisedCode* tables) {
  using enum Target::Kind;
  switch (target.kind) {
    case kBuiltin: return reinterpret_cast<Word>(reinterpret_cast<const Builtin*>(target.value)->direct());
    case kPoints: return reinterpret_cast<Word>(layout->points.data());
    case kBlockCounts: return reinterpret_cast<Word>(layout->block_counts.data());
    case kFeedback: return reinterpret_cast<Word>(layout->feedback.data());
    case kExits: return reinterpret_cast<Word>(tables->exits.data());
    case kListPoints: return reinterpret_cast<Word>(tables->list_points.data());
    default: return target.value;
  }
}

}  // namespace

std::span<const Word> entry_points() {
  static const auto all = [](auto*... functions) { return std::array{reinterpret_cast<Word>(functions)...}; }(
                              &CLAUSE_call_v1, &CLAUSE_preempt_v1, &CLAUSE_native_preempt_v1,
                              &CLAUSE_return_v1, &CLAUSE_make_room_v1, &CLAUSE_exactly_equal_v1,
                              &CLAUSE_loosely_equal_v1, &CLAUSE_less_v1, &CLAUSE_observe_builtin_v1,
                              &CLAUSE_observe_map_v1, &CLAUSE_observe_callee_v1, &CLAUSE_leave_v1,
                              &CLAUSE_save_list_v1, &memcpy);
  return all;
}

CodeSpace::CodeSpace(bool writes_perf_map) {
  if (!writes_perf_map) return;
  const std::string path = fmt::format("/tmp/perf-{}.map", getpid());
  perf_map_ =
      OwnedDescriptor(open(path.c_str(), O_WRONLY | O_CREAT | O_TRUNC | O_NOFOLLOW | O_CLOEXEC, 0644));
  if (!perf_map_) runtime_failure("cannot create " + path);
}

CodeSpace::~CodeSpace() {
  for (const auto& [pages, bytes] : slabs_) {
    unmap_pages(pages.writable, bytes);
    unmap_pages(pages.executable, bytes);
  }
}

// End to end. Generated code has no writable data, so all of it can be executable.
CodePages CodeSpace::allocate(std::size_t bytes, std::size_t alignment) {
  used_bytes_ = round_up(used_bytes_, alignment);
  if (slabs_.empty() || used_bytes_ + bytes > slabs_.back().second) {
    slabs_.emplace_back(map_code_pages(round_up(bytes, kSlabBytes)), round_up(bytes, kSlabBytes));
    used_bytes_ = 0;
  }
  const CodePages slab = slabs_.back().first;
  const std::size_t start = std::exchange(used_bytes_, used_bytes_ + bytes);
  return {.writable = slab.writable + start, .executable = slab.executable + start};
}

const void* CodeSpace::install(const MachineCode& code, const ir::Procedure& procedure,
                               const OptimisedCode* tables) {
  const Hold hold(mutex_);
  const CodePages place = allocate(code.bytes.size(), code.alignment);
  std::memcpy(place.writable, code.bytes.data(), code.bytes.size());
  for (const Fixup& fixup : code.fixups) {
    const Word address = address_of(fixup.target, procedure.layout, tables);
    std::memcpy(place.writable + fixup.offset, &address, sizeof address);
  }
  char* const start = reinterpret_cast<char*>(place.executable);
  __builtin___clear_cache(start, start + code.bytes.size());
  if (perf_map_) {
    const std::string line =
        fmt::format("{:x} {:x} {} [{}]\n", reinterpret_cast<Word>(start), code.bytes.size(),
                    ir::print(procedure.name), tables != nullptr ? "optimised" : "baseline");
    std::ignore = write(perf_map_.get(), line.data(), line.size());
  }
  return start + code.entry_offset;
}

}  // namespace clause::backend
