#include "rt/process/process_table.h"

#include "rt/base/virtual_memory.h"
#include "rt/runtime.h"

namespace clause {
namespace {

constexpr int kCountBits = 46;
constexpr std::size_t kChunkSlots = 64;
// Each worker may hold an entry for a process that no longer counts.
constexpr std::size_t kMinEntries = 4 * RuntimeOptions::kMaxSchedulers;

std::atomic<Word> runtime_count = 0;

}  // namespace

ProcessTable::ProcessTable(Runtime& runtime, std::size_t limit)
    : runtime_(runtime),
      limit_(limit),
      index_mask_(std::bit_ceil(std::max(2 * limit, kMinEntries)) - 1),
      first_identity_(Term::pid(runtime_count++ << kCountBits).identity()),
      entries_(static_cast<ProcessSlot**>(map_pages((index_mask_ + 1) * sizeof(ProcessSlot*)))),
      next_identity_(first_identity_) {}

ProcessTable::~ProcessTable() {
  unmap_pages(static_cast<void*>(entries_), (index_mask_ + 1) * sizeof(ProcessSlot*));
}

Process* ProcessTable::create() {
  ProcessSlot* slot = nullptr;
  Word identity = 0;
  {
    const Hold hold(lock_);
    if (count() == limit_) return nullptr;
    if (free_.empty()) {
      ProcessSlot* const chunk = chunks_.emplace_back(std::make_unique<ProcessSlot[]>(kChunkSlots)).get();
      for (std::size_t i = kChunkSlots; i-- != 0;) free_.push_back(chunk + i);
    }
    slot = free_.back();
    free_.pop_back();
    identity = next_identity_.load(std::memory_order_relaxed);
    while (at_index(identity) != nullptr) ++identity;
    entry(identity).store(slot, std::memory_order_release);
    next_identity_.store(identity + 1, std::memory_order_relaxed);
    count_.fetch_add(1, std::memory_order_relaxed);
  }
  Process& process = slot->process.emplace(runtime_, *slot, Term::pid(identity));
  slot->group_leader.store(process.pid, std::memory_order_relaxed);
  const Hold hold(slot->lock);
  slot->pid = process.pid;
  return &process;
}

void ProcessTable::destroy(Process& process) {
  ProcessSlot& slot = process.slot;
  const Word identity = process.pid.identity();
  slot.process.reset();
  {
    MessageQueue unread;
    const Hold hold(slot.lock);
    unread.take_all_from(slot.inbox);
    slot.pid = slot.name = Term::none();
    slot.state = ProcessSlot::State::kOwned;
    slot.traps_exits = slot.is_related = slot.was_poked = false;
    slot.has_mail.store(false, std::memory_order_relaxed);
    slot.needs_attention.store(false, std::memory_order_relaxed);
    slot.is_doomed.store(false, std::memory_order_relaxed);
    slot.mail_words.store(0, std::memory_order_relaxed);
    slot.fetched_count = 0;
    slot.watchers.clear();
    slot.doom.reset();
  }
  const Hold hold(lock_);
  // A watcher that finds no slot frees its Watch, which this thread has read.
  entry(identity).store(nullptr, std::memory_order_release);
  free_.push_back(&slot);
}

void ProcessTable::clear() {
  const std::vector<Term> pids = living();
  // First all end, so that letting a blocker go wakes none of them.
  for (const Term pid : pids) {
    with_slot(pid, [](ProcessSlot& slot) CLAUSE_REQUIRES(slot.lock) { slot.pid = Term::none(); });
  }
  for (const Term pid : pids) {
    ProcessSlot& slot = *candidate(pid);
    std::unique_ptr<Errand> errands;
    {
      const Hold hold(slot.lock);
      errands = std::move(slot.errands);
    }
    while (errands != nullptr) errands = std::move(errands->next);
    uncount();
    destroy(*slot.process);
  }
}

void ProcessTable::for_each_slot(const std::function<void(ProcessSlot&)>& visit) {
  std::vector<ProcessSlot*> chunks;
  {
    const Hold hold(lock_);
    for (const auto& chunk : chunks_) chunks.push_back(chunk.get());
  }
  for (ProcessSlot* chunk : chunks) std::ranges::for_each(std::span(chunk, kChunkSlots), visit);
}

std::vector<Term> ProcessTable::living() {
  std::vector<Term> pids;
  for_each_slot([&](ProcessSlot& slot) {
    const Hold hold(slot.lock);
    if (slot.pid.is_pid()) pids.push_back(slot.pid);
  });
  std::ranges::sort(pids, {}, &Term::word);
  return pids;
}

void ProcessTable::await_endings() {
  for_each_slot([](ProcessSlot& slot) { const Hold hold(slot.ending_lock); });
}

}  // namespace clause
