#include "jit/backend/linker.h"

#include <llvm/ADT/StringMap.h>
#include <llvm/ExecutionEngine/JITLink/x86_64.h>
#include <llvm/ExecutionEngine/Orc/AbsoluteSymbols.h>
#include <llvm/ExecutionEngine/Orc/ObjectLinkingLayer.h>
#include <llvm/ExecutionEngine/Orc/SelfExecutorProcessControl.h>

#include "rt/base/check.h"

namespace clause::backend {
namespace {

namespace orc = llvm::orc;
namespace jitlink = llvm::jitlink;

// The code is linked as if it were at the first, and its imports at the second. They are so far apart that
// JITLink cannot turn a call through a table into a direct one.
constexpr std::uint64_t kOrigin = 0x10000;
constexpr std::uint64_t kFarAway = std::uint64_t{1} << 46;

template <typename T>
T value_or_fail(llvm::Expected<T> result) {
  if (!result) internal_error(llvm::toString(result.takeError()));
  return std::move(*result);
}

// Lays an object out in a MachineCode, and notes where it holds its imports.
class Recorder : public jitlink::JITLinkMemoryManager {
 public:
  void allocate(const jitlink::JITLinkDylib* /*library*/, jitlink::LinkGraph& graph,
                OnAllocatedFunction on_allocated) override {
    jitlink::BasicLayout layout(graph);
    std::size_t size = 0;
    for (auto& [group, segment] : layout.segments()) {
      check((std::to_underlying(group.getMemProt()) & std::to_underlying(orc::MemProt::Write)) == 0,
            "generated code has no writable data");
      size = llvm::alignTo(size, segment.Alignment);
      segment.Addr = orc::ExecutorAddr(kOrigin + size);
      size += segment.ContentSize;
      code.alignment = std::max(code.alignment, static_cast<std::uint32_t>(segment.Alignment.value()));
    }
    code.bytes.resize(size);
    for (auto& [group, segment] : layout.segments())
      segment.WorkingMem = code.bytes.data() + (segment.Addr.getValue() - kOrigin);
    llvm::cantFail(layout.apply());
    for (const jitlink::Block* block : graph.blocks()) note_fixups(*block);
    std::ranges::sort(code.fixups, {}, &Fixup::offset);
    on_allocated(std::make_unique<Allocation>());
  }

  void deallocate(std::vector<FinalizedAlloc> allocations, OnDeallocatedFunction on_deallocated) override {
    for (FinalizedAlloc& allocation : allocations) allocation.release();
    on_deallocated(llvm::Error::success());
  }

  llvm::StringMap<Target> imports;
  MachineCode code;

 private:
  struct Allocation : InFlightAlloc {
    void abandon(OnAbandonedFunction on_abandoned) override { on_abandoned(llvm::Error::success()); }
    void finalize(OnFinalizedFunction on_finalized) override {
      on_finalized(FinalizedAlloc(orc::ExecutorAddr(kOrigin)));
    }
  };

  void note_fixups(const jitlink::Block& block) {
    for (const jitlink::Edge& edge : block.edges()) {
      const bool is_import = !edge.getTarget().isDefined();
      check(is_import == (edge.getKind() == jitlink::x86_64::Pointer64),
            "code holds its imports as whole words, and its own addresses as distances");
      if (!is_import) continue;
      code.fixups.push_back({static_cast<std::uint32_t>(block.getFixupAddress(edge).getValue() - kOrigin),
                             imports.at(*edge.getTarget().getName())});
    }
  }
};

// The real addresses are filled in when the code is installed.
class Placeholders : public orc::DefinitionGenerator {
 public:
  llvm::Error tryToGenerate(orc::LookupState& /*state*/, orc::LookupKind /*kind*/, orc::JITDylib& library,
                            orc::JITDylibLookupFlags /*flags*/, const orc::SymbolLookupSet& wanted) override {
    orc::SymbolMap symbols;
    for (const auto& [name, flags] : wanted)
      symbols[name] = {orc::ExecutorAddr(kFarAway), llvm::JITSymbolFlags::Exported};
    return library.define(orc::absoluteSymbols(std::move(symbols)));
  }
};

}  // namespace

struct Linker::State {
  State() { library.addGenerator(std::make_unique<Placeholders>()); }
  ~State() { llvm::cantFail(session.endSession()); }

  Recorder recorder;
  orc::ExecutionSession session{value_or_fail(orc::SelfExecutorProcessControl::Create())};
  orc::ObjectLinkingLayer layer{session, recorder};
  orc::JITDylib& library = session.createBareJITDylib("erlang");
};

Linker::Linker() : state_(std::make_unique<State>()) {}
Linker::~Linker() = default;

MachineCode Linker::link(std::unique_ptr<llvm::MemoryBuffer> object, const std::string& symbol,
                         std::span<const std::pair<std::string, Target>> imports) {
  Recorder& recorder = state_->recorder;
  recorder.imports.clear();
  for (const auto& [name, target] : imports) recorder.imports[name] = target;
  const orc::ResourceTrackerSP tracker = state_->library.createResourceTracker();
  llvm::cantFail(state_->layer.add(tracker, std::move(object)));
  const orc::ExecutorAddr entry =
      value_or_fail(state_->session.lookup({&state_->library}, symbol)).getAddress();
  llvm::cantFail(tracker->remove());
  recorder.code.entry_offset = static_cast<std::uint32_t>(entry.getValue() - kOrigin);
  return std::exchange(recorder.code, {});
}

}  // namespace clause::backend
