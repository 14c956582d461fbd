#include "jit/engine/compiler.h"

#include "jit/engine/entries.h"
#include "rt/abi/abi.h"
#include "rt/executor/slice.h"

namespace clause::engine {
namespace {

// After a few failed guards the code is compiled again, and stays in use until then. Only if they
// come much faster than that is generic or baseline code the quicker way to wait.
constexpr std::uint32_t kDeoptimisationsToRecompile = 20;
constexpr std::uint32_t kDeoptimisationsToWithdraw = 1000;

// Library code is optimised for a program once it has been used this many times as often as makes other code
// hot. That is a few milliseconds of its generic code, or of the baseline code that a point is resumed in.
constexpr std::uint32_t kBusyFactor = 800;
constexpr std::uint32_t kBusyPointFactor = 100;

// The longest that a program's start waits. What is left then goes to the background.
constexpr auto kCatchUpTime = std::chrono::milliseconds(300);
constexpr auto kIdleTimeBeforeSaving = std::chrono::seconds(2);

// The baseline work that an entrance has caused, for each instruction that optimising it would take.
// A function stops being used once its callers have inlined it.
double urgency(const ir::Entrance* entrance) {
  constexpr double kFixedCost = 100;  // of any compilation, in instructions
  const ir::Body& body = module_of(*entrance->procedure).body_of(*entrance->procedure);
  double work = 0;
  double cost = kFixedCost;
  for (const ir::Block* block : body.graph->blocks) {
    const std::uint32_t count = body.layout->block_counts[block->id].get();
    work += count * static_cast<double>(block->body.size());
    if (count != 0) cost += static_cast<double>(block->body.size());
  }
  const double work_per_use = work / (1.0 + body.layout->block_counts[body.graph->entry()->id].get());
  return entrance->uses.get() * work_per_use / cost;
}

// Baseline code is still counting, so each urgency is taken once.
void sort_by_urgency(std::vector<ir::Entrance*>& entrances) {
  std::vector<std::pair<double, ir::Entrance*>> ranked;
  ranked.reserve(entrances.size());
  for (ir::Entrance* entrance : entrances) ranked.emplace_back(urgency(entrance), entrance);
  std::ranges::sort(ranked, std::greater());
  std::ranges::transform(ranked, entrances.begin(), [](const auto& pair) { return pair.second; });
}

std::uint32_t uses_to_be_hot(const Options& options) {
  if (options.tiers == Tiers::kOptimised) return 0;
  return options.tiers == Tiers::kBaseline ? ~std::uint32_t{0} : options.hot_after;
}

}  // namespace

Compiler::Compiler(const Options& options, Loader& loader, History& history, std::function<void()> save)
    : options_(options),
      loader_(loader),
      history_(history),
      save_(std::move(save)),
      hot_after_(uses_to_be_hot(options)),
      maker_(options, loader, history, std::bind_front(&Compiler::note_deoptimised, this)) {}

Compiler::~Compiler() {
  const std::scoped_lock lock(mutex_);
  is_stopping_ = true;
  has_work_.notify_one();
}

// Whether it runs what was compiled ahead, and nothing of it is compiled.
bool Compiler::is_settled(const StoredModule& module) const {
  return module.is_warm() && loader_.has_warm_module();
}

// False if there is no code.
bool Compiler::use(ir::Entrance& entrance, const void* code) {
  if (code == nullptr) return false;
  const std::scoped_lock lock(mutex_);
  entrance.is_queued = true;
  entrance.deoptimisations.set(0);
  entrance.optimised = code;
  if (entrance.point == nullptr && !module_of(*entrance.procedure).is_withdrawn)
    set_native_entry(*entrance.procedure, code);
  return true;
}

// Gives it the optimised code that the cache has for it, if any.
bool Compiler::restore(ir::Entrance& entrance) {
  if (options_.tiers == Tiers::kBaseline) return false;
  if (options_.tiers == Tiers::kBoth && use(entrance, maker_.cached_speculative(entrance))) return true;
  return (options_.tiers == Tiers::kOptimised || is_settled(module_of(*entrance.procedure))) &&
         use(entrance, maker_.cached_generic(entrance));
}

void Compiler::make_callable(ir::Procedure& procedure) {
  if (restore(procedure.entrance)) return;
  if (options_.tiers == Tiers::kOptimised) optimise(procedure.entrance);
  if (procedure.entrance.optimised == nullptr) provide_baseline(procedure);
}

void Compiler::provide_baseline(ir::Procedure& procedure) {
  const std::scoped_lock lock(baseline_mutex_);
  if (procedure.baseline == nullptr) procedure.baseline = maker_.baseline(procedure);
  const std::scoped_lock entries_lock(mutex_);
  if (procedure.entrance.optimised == nullptr && !module_of(procedure).is_withdrawn)
    set_plain_entry(procedure, enter_baseline);
}

void Compiler::withdraw(const StoredModule& module, PlainEntry entry) {
  const std::scoped_lock lock(mutex_);
  module.is_withdrawn = true;
  for (ir::Procedure& procedure : module.procedures()) {
    procedure.entrance.optimised = nullptr;
    set_plain_entry(procedure, entry);
  }
}

void Compiler::note_hot(ir::Entrance& entrance) {
  ir::Procedure& procedure = *entrance.procedure;
  const StoredModule& module = module_of(procedure);
  const bool has_generic_code = options_.tiers == Tiers::kBoth && module.is_warm();
  const std::uint64_t busy_after =
      std::uint64_t{hot_after_} * (entrance.point != nullptr ? kBusyPointFactor : kBusyFactor);
  if (has_generic_code && entrance.point != nullptr && entrance.uses.get() < busy_after) return;
  if (options_.tiers == Tiers::kBaseline || entrance.is_queued.exchange(true)) return;
  if (options_.tiers == Tiers::kBoth && is_settled(module)) return;
  if (has_generic_code && entrance.point == nullptr && use(entrance, maker_.cached_generic(entrance))) {
    procedure.slices_until_busy = static_cast<std::uint32_t>(1 + busy_after / kSliceReductions);
    return;
  }
  request(entrance);
}

void Compiler::note_busy(ir::Procedure& procedure) {
  procedure.entrance.uses.set(hot_after_ * kBusyFactor);
  request(procedure.entrance);
}

void Compiler::request(ir::Entrance& entrance) {
  if (options_.tiers == Tiers::kOptimised || options_.optimises_in_foreground) {
    optimise(entrance);
    return;
  }
  const std::scoped_lock lock(mutex_);
  queue_.push_back(&entrance);
  if (!thread_) thread_.emplace([this] { optimise_queued(); });
  has_work_.notify_one();
}

void Compiler::optimise(ir::Entrance& entrance) {
  if (is_too_large_to_optimise(module_of(*entrance.procedure).body_of(*entrance.procedure))) return;
  use(entrance, options_.tiers == Tiers::kOptimised ? maker_.compile_generic(entrance)
                                                    : maker_.compile_speculative(entrance));
}

void Compiler::optimise_queued() {
  std::unique_lock lock(mutex_);
  const auto has_work = [this] { return is_stopping_ || !queue_.empty(); };
  while (true) {
    if (!has_work_.wait_for(lock, kIdleTimeBeforeSaving, has_work)) {
      lock.unlock();
      save_();
      lock.lock();
      has_work_.wait(lock, has_work);
    }
    if (is_stopping_) return;
    std::vector<ir::Entrance*> waiting = queue_;
    lock.unlock();
    sort_by_urgency(waiting);
    optimise(*waiting.front());
    lock.lock();
    queue_.erase(std::ranges::find(queue_, waiting.front()));
  }
}

void Compiler::catch_up() {
  if (options_.tiers != Tiers::kBoth) return;
  std::vector<ir::Entrance*> entrances = history_.find_unfinished();
  std::erase_if(entrances,
                [this](const ir::Entrance* entrance) { return is_settled(module_of(*entrance->procedure)); });
  for (ir::Entrance* entrance : entrances) {
    history_.recall_profile(*entrance->procedure);
    // Its earlier code stays in use meanwhile, and says how often it has been compiled.
    if (!restore(*entrance)) entrance->is_queued = true;
  }
  sort_by_urgency(entrances);
  const Clock::time_point deadline = Clock::now() + kCatchUpTime;
  for_each_in_parallel(entrances.size(), [&](std::size_t index) {
    Clock::now() < deadline ? optimise(*entrances[index]) : request(*entrances[index]);
  });
}

std::vector<ir::Entrance*> Compiler::unfinished() {
  const std::scoped_lock lock(mutex_);
  return queue_;
}

void Compiler::note_deoptimised(ir::Entrance& entrance, const backend::OptimisedCode& code) {
  std::unique_lock lock(mutex_);
  if (entrance.optimised != code.entry) return;
  const std::uint32_t count = entrance.deoptimisations.increment();
  const bool is_final = is_settled(module_of(*entrance.procedure));
  const bool withdraws = count == (is_final ? kDeoptimisationsToRecompile : kDeoptimisationsToWithdraw);
  if (withdraws) {
    entrance.optimised = nullptr;
    // Code from the cache may have no baseline code beneath it yet.
    if (entrance.point == nullptr) set_plain_entry(*entrance.procedure, enter_withdrawn);
  }
  lock.unlock();
  if (withdraws) {
    use(entrance, maker_.cached_generic(entrance));
  } else if (count == kDeoptimisationsToRecompile) {
    request(entrance);
  }
}

}  // namespace clause::engine
