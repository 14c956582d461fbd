// erlang:memory/0,1. `total` is what the program has in RAM, or the sum of the parts if that is more: a heap
// or a binary counts in full from when it is allocated, whether or not its pages have been touched.
#include "rt/base/memory_tally.h"
#include "rt/base/virtual_memory.h"
#include "rt/builtins/builtin.h"
#include "rt/builtins/sizes.h"
#include "rt/ets/registry.h"
#include "rt/heap/literals.h"
#include "rt/runtime.h"
#include "rt/term/construct.h"

namespace clause {
namespace {

struct Amount {
  Term type;
  std::size_t bytes;
};

std::size_t table_bytes(Runtime& runtime) {
  std::size_t bytes = 0;
  for (const ets::TablePointer& table : runtime.tables().all()) {
    const ets::WriteLock lock(*table);
    bytes += sizeof(ets::Table);
    for (const ets::Shard& shard : table->shards()) bytes += shard.memory_bytes();
  }
  return bytes;
}

std::array<Amount, 9> measure(Process& process) {
  Runtime& runtime = process.runtime;
  const std::size_t processes =
      allocated_bytes(MemoryUse::kProcesses) + runtime.processes().count() * sizeof(ProcessSlot);
  const std::size_t atoms = atom_table_bytes();
  const std::size_t binaries = allocated_bytes(MemoryUse::kBinaries);
  const std::size_t code = resident_code_bytes() + literal_area_used_bytes();
  const std::size_t tables = table_bytes(runtime);
  const std::size_t total = std::max(resident_bytes(), processes + atoms + binaries + code + tables);
  charge_system_call(process);
  return {{{"total"_atom, total},
           {"processes"_atom, processes},
           {"processes_used"_atom, processes},
           {"system"_atom, total - processes},
           {"atom"_atom, atoms},
           {"atom_used"_atom, atoms},
           {"binary"_atom, binaries},
           {"code"_atom, code},
           {"ets"_atom, tables}}};
}

Term all_memory(Process& process) {
  ListBuilder list(process.heap);
  for (const auto& [type, bytes] : measure(process))
    list.push(tuple_of(process.heap, type, size_term(bytes)));
  return list.finish();
}

Term memory(Process& process, Term types) {
  const std::array<Amount, 9> amounts = measure(process);
  ListBuilder list(process.heap);
  Term rest = types.is_list() ? types : list_of(process.heap, types);
  for (; rest.is_cons(); rest = rest.tail()) {
    const auto* const found = std::ranges::find(amounts, rest.head(), &Amount::type);
    if (found == amounts.end()) return process.badarg();
    if (!types.is_list()) return size_term(found->bytes);
    list.push(tuple_of(process.heap, found->type, size_term(found->bytes)));
  }
  return rest.is_nil() ? list.finish() : process.badarg();
}

constexpr Builtin kRows[] = {
    builtin<"erlang", "memory", all_memory>(kReads, Type::kCons),
    builtin<"erlang", "memory", memory>(kReads),
};

}  // namespace

std::span<const Builtin> memory_builtins() { return kRows; }

}  // namespace clause
