#include "rt/ets/table.h"

namespace clause::ets {
namespace {

std::size_t shard_count_for(const TableOptions& options, std::size_t workers) {
  constexpr std::size_t kShardsPerWorker = 4;
  constexpr std::size_t kMaxShardsUnasked = 16;
  constexpr std::size_t kMaxShards = 64;
  if (workers == 1 || options.type == TableType::kOrderedSet) return 1;
  if (options.write_concurrency != boolean(false)) return kMaxShards;
  if (options.protection != Protection::kPublic) return 1;
  return std::min(std::bit_ceil(kShardsPerWorker * workers), kMaxShardsUnasked);
}

}  // namespace

Table::Table(const TableOptions& chosen, Word reference_number, std::span<const ReaderMark> marks)
    : options(chosen),
      number(reference_number),
      reader_marks(marks),
      protection(chosen.protection),
      was_ever_public(chosen.protection == Protection::kPublic),
      shard_count_(shard_count_for(chosen, marks.size())),
      shards_(std::allocator<Shard>().allocate(shard_count_)) {
  for (Shard& shard : shards()) std::construct_at(&shard, options.type, options.key_index);
}

Table::~Table() {
  std::ranges::destroy(shards());
  std::allocator<Shard>().deallocate(shards_, shard_count_);
}

Term Table::make_identifier(Heap& heap) {
  buffer().retain();
  const Term handle = Term::boxed(heap.adopt(&buffer()));
  return Term::boxed(new (heap.allocate(kResourceWords)) ResourceObject{kResourceHeader, number, handle});
}

}  // namespace clause::ets
