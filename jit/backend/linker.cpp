#include "jit/backend/linker.h"

#include <fmt/os.h>
#include <llvm/ADT/StringSet.h>
#include <llvm/ExecutionEngine/Orc/AbsoluteSymbols.h>
#include <llvm/ExecutionEngine/Orc/ObjectLinkingLayer.h>
#include <llvm/ExecutionEngine/Orc/SelfExecutorProcessControl.h>
#include <llvm/Support/Memory.h>
#include <llvm/Support/Process.h>

#include <mutex>
#include <optional>

#include "rt/base/check.h"
#include "rt/base/virtual_memory.h"

namespace clause::backend {
namespace {

namespace orc = llvm::orc;
using llvm::jitlink::JITLinkMemoryManager;

template <typename T>
T value_or_fail(llvm::Expected<T> result) {
  if (!result) internal_error(llvm::toString(result.takeError()));
  return std::move(*result);
}

// ORC's own manager gives every object its own pages, at a system call each. This one lays objects
// end to end. Generated code has no writable data, so all of it can be executable.
class CodeMemory : public JITLinkMemoryManager {
 public:
  explicit CodeMemory(bool writes_perf_map) {
    if (writes_perf_map)
      perf_map_.emplace(
          fmt::output_file(fmt::format("/tmp/perf-{}.map", llvm::sys::Process::getProcessId())));
  }

  ~CodeMemory() override {
    for (const auto& [pages, bytes] : slabs_) {
      unmap_pages(pages.writable, bytes);
      unmap_pages(pages.executable, bytes);
    }
  }

  void allocate(const llvm::jitlink::JITLinkDylib* /*library*/, llvm::jitlink::LinkGraph& graph,
                OnAllocatedFunction on_allocated) override {
    llvm::jitlink::BasicLayout layout(graph);
    std::size_t most_bytes = 0;
    for (const auto& [group, segment] : layout.segments())
      most_bytes += segment.ContentSize + segment.Alignment.value();
    if (slabs_.empty() || used_bytes_ + most_bytes > slabs_.back().second) {
      const std::size_t bytes = llvm::alignTo(most_bytes, kSlabBytes);
      slabs_.emplace_back(map_code_pages(bytes), bytes);
      used_bytes_ = 0;
    }
    const CodePages pages = slabs_.back().first;
    const std::size_t first = used_bytes_;
    for (auto& [group, segment] : layout.segments()) {
      check((std::to_underlying(group.getMemProt()) & std::to_underlying(orc::MemProt::Write)) == 0,
            "generated code has no writable data");
      used_bytes_ = llvm::alignTo(used_bytes_, segment.Alignment);
      segment.Addr = orc::ExecutorAddr::fromPtr(pages.executable + used_bytes_);
      segment.WorkingMem = reinterpret_cast<char*>(pages.writable + used_bytes_);
      used_bytes_ += segment.ContentSize;
    }
    llvm::cantFail(layout.apply());
    if (perf_map_) name_for_perf(graph);
    on_allocated(std::make_unique<Allocation>(std::span(pages.executable + first, used_bytes_ - first)));
  }

  void deallocate(std::vector<FinalizedAlloc> allocations, OnDeallocatedFunction on_deallocated) override {
    for (FinalizedAlloc& allocation : allocations) allocation.release();
    on_deallocated(llvm::Error::success());
  }

 private:
  static constexpr std::size_t kSlabBytes = std::size_t{16} << 20;

  struct Allocation : InFlightAlloc {
    explicit Allocation(std::span<std::byte> bytes) : code(bytes) {}
    void abandon(OnAbandonedFunction on_abandoned) override { on_abandoned(llvm::Error::success()); }
    void finalize(OnFinalizedFunction on_finalized) override {
      llvm::sys::Memory::InvalidateInstructionCache(code.data(), code.size());
      on_finalized(FinalizedAlloc(orc::ExecutorAddr::fromPtr(code.data())));
    }
    std::span<std::byte> code;
  };

  void name_for_perf(llvm::jitlink::LinkGraph& graph) {
    for (const llvm::jitlink::Symbol* symbol : graph.defined_symbols()) {
      if (!symbol->hasName() || !symbol->isCallable()) continue;
      perf_map_->print("{:x} {:x} {}\n", symbol->getAddress().getValue(), symbol->getSize(),
                       (*symbol->getName()).str());
    }
    perf_map_->flush();
  }

  std::vector<std::pair<CodePages, std::size_t>> slabs_;
  std::size_t used_bytes_ = 0;  // of the last
  std::optional<fmt::ostream> perf_map_;
};

}  // namespace

struct Linker::State {
  explicit State(bool writes_perf_map) : memory(writes_perf_map) {}
  ~State() { llvm::cantFail(session.endSession()); }

  std::mutex mutex;
  CodeMemory memory;
  orc::ExecutionSession session{value_or_fail(orc::SelfExecutorProcessControl::Create())};
  orc::ObjectLinkingLayer layer{session, memory};
  orc::JITDylib& library = session.createBareJITDylib("erlang");
  llvm::StringSet<> imported;
};

Linker::Linker(bool writes_perf_map) : state_(std::make_unique<State>(writes_perf_map)) {}
Linker::~Linker() = default;

void* Linker::link(std::unique_ptr<llvm::MemoryBuffer> object, const std::string& symbol,
                   std::span<const std::pair<std::string, const void*>> imports) {
  const std::scoped_lock lock(state_->mutex);
  orc::SymbolMap fresh;
  for (const auto& [name, code] : imports) {
    if (!state_->imported.insert(name).second) continue;
    fresh[state_->session.intern(name)] = {orc::ExecutorAddr::fromPtr(code), llvm::JITSymbolFlags::Exported};
  }
  if (!fresh.empty()) llvm::cantFail(state_->library.define(orc::absoluteSymbols(std::move(fresh))));
  llvm::cantFail(state_->layer.add(state_->library, std::move(object)));
  return value_or_fail(state_->session.lookup({&state_->library}, symbol)).getAddress().toPtr<void*>();
}

}  // namespace clause::backend
