#include "rt/ets/scan.h"

#include "rt/ets/registry.h"
#include "rt/runtime.h"
#include "rt/term/copy.h"
#include "rt/term/walk.h"

namespace clause::ets {
namespace {

// The lock is let go after each run of entries.
constexpr std::size_t kRunEntries = 256;
constexpr std::size_t kPrefetchDistance = 12;
// Work is counted in the words of the objects that are matched.
constexpr std::size_t kWordsPerReduction = 16;
constexpr std::size_t kPortionWords = kSliceReductions * kWordsPerReduction;

class Scan {
 public:
  Scan(Process& process, Table& table, const MatchProgram& program, Term last_key, ScanState& state)
      : process_(process),
        table_(table),
        state_(state),
        matcher_(process, program),
        results_(process.heap),
        last_key_(last_key) {
    for (const MatchProgram::MatchClause& clause : program.clauses) {
      if (table.can_hold(clause.head)) {
        key_patterns_.push_back(clause.head.as_tuple()[table.options.key_index]);
      } else if (!is_bound(clause.head)) {
        key_patterns_.push_back("_"_atom);
      }
    }
  }

  ScanPortion run() {
    const bool is_at_end = std::ranges::all_of(key_patterns_, is_bound) ? look_up_keys() : walk_shards();
    process_.charge(1 + work_ / kWordsPerReduction);
    return {results_.finish(), last_key_, is_at_end};
  }

 private:
  bool is_due_to_stop() const { return work_ >= kPortionWords || state_.count >= state_.limit; }

  // Calls `use` with the shard locked as the action needs. False if the table is not open.
  bool with_shard(std::size_t number, auto use) {
    const auto use_if_open = [&] {
      if (!table_.is_open()) return false;
      use(table_.shards()[number]);
      return true;
    };
    if (state_.action >= ScanAction::kDelete) {
      const WriteLock lock(table_, ShardSet{1} << number);
      return use_if_open();
    }
    const ReadLock lock(table_.shards()[number], process_.runtime.tables().mark_of(*process_.worker));
    return use_if_open();
  }

  bool look_up_keys() {
    const auto precedes = [&](Term left, Term right) {
      if (!table_.is_ordered()) return compare_keys(left, right) < 0;
      return state_.direction == Direction::kForward ? compare_terms(left, right) < 0
                                                     : compare_terms(left, right) > 0;
    };
    std::ranges::sort(key_patterns_, precedes);
    Term last = last_key_;
    const bool is_at_end = std::ranges::all_of(key_patterns_, [&](Term term) {
      if (!last.is_none() && !precedes(last, term)) return true;
      const Key key = table_.key(term);
      const auto look_up = [&](Shard& shard) {
        if (const Entry* entry = shard.find(key)) visit(shard, *entry);
        last = term;
      };
      return !is_due_to_stop() && with_shard(table_.shard_number(key), look_up);
    });
    if (!is_at_end) last_key_ = copy_term(last, process_.heap);
    return is_at_end;
  }

  bool walk_shards() {
    const auto takes_any_key = [](Term pattern) { return pattern == "_"_atom || variable_number(pattern); };
    if (std::ranges::any_of(key_patterns_, takes_any_key)) key_patterns_.clear();
    std::optional<Key> after = last_key_.is_none() ? std::nullopt : std::optional(table_.key(last_key_));
    for (std::size_t number = after ? table_.shard_number(*after) : 0; number < table_.shards().size();) {
      bool has_more = false;
      if (is_due_to_stop() || !with_shard(number, [&](Shard& shard) { has_more = visit_run(shard, after); }))
        return false;
      after = has_more ? std::optional(table_.key(last_key_)) : std::nullopt;
      if (!has_more) ++number;
    }
    return true;
  }

  // Says whether the shard may have more.
  bool visit_run(Shard& shard, std::optional<Key> after) {
    constexpr std::size_t kMinRunEntries = 16;
    std::array<Entry, kRunEntries> run;
    const std::size_t wanted = std::clamp(state_.limit - state_.count, kMinRunEntries, kRunEntries);
    const std::size_t count = shard.collect(
        after, state_.direction, {key_patterns_.data(), key_patterns_.size()}, std::span(run).first(wanted));
    for (std::size_t i = 0; i < std::min(count, kPrefetchDistance); ++i) run[i].prefetch();
    for (std::size_t i = 0; i < count; ++i) {
      if (i + kPrefetchDistance < count) run[i + kPrefetchDistance].prefetch();
      const auto note_key = [&] {
        last_key_ = copy_term(run[i].first().field(table_.options.key_index), process_.heap);
      };
      // An entry that is written may be gone afterwards, so a run that writes is never cut short.
      if (state_.action >= ScanAction::kDelete) {
        if (i + 1 == count) note_key();
        visit(shard, run[i]);
        continue;
      }
      visit(shard, run[i]);
      const bool stops = is_due_to_stop();
      if (stops || i + 1 == count) note_key();
      if (stops) return true;
    }
    return count == wanted;
  }

  void visit(Shard& shard, Entry entry) {
    const std::span<Object* const> objects = entry.objects();
    for (std::size_t i = 0; i < objects.size(); ++i) {
      work_ += objects[i]->memory_words();
      const Term result = matcher_.run(*objects[i]);
      if (result.is_none()) continue;
      if (state_.action == ScanAction::kSelect) {
        results_.push(result);
      } else if (state_.action == ScanAction::kReplace) {
        shard.replace(*shard.find(table_.key_of(*objects[i])), i, Object::copy_of(result));
      } else if (result != boolean(true)) {
        continue;
      } else if (state_.action == ScanAction::kDelete) {
        doomed_.push_back(i);
      }
      ++state_.count;
    }
    if (doomed_.empty()) return;
    const Key key = table_.key_of(entry.first());
    shard.erase_objects(key, *shard.find(key), {doomed_.data(), doomed_.size()});
    doomed_.clear();
  }

  Process& process_;
  Table& table_;
  ScanState& state_;
  Matcher matcher_;
  ListBuilder results_;
  Term last_key_;
  WorkStack<Term> key_patterns_;
  WorkStack<std::size_t> doomed_;
  std::size_t work_ = 0;
};

}  // namespace

ScanPortion scan_portion(Process& process, Table& table, const MatchProgram& program, Term last_key,
                         ScanState& state) {
  return Scan(process, table, program, last_key, state).run();
}

}  // namespace clause::ets
