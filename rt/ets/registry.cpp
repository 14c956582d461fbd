#include "rt/ets/registry.h"

#include "rt/executor/mail.h"
#include "rt/runtime.h"
#include "rt/term/construct.h"

namespace clause::ets {
namespace {

// Says whether any are left.
bool destroy_portion(std::vector<Indexes>& contents) {
  constexpr std::size_t kPortionEntries = 16384;
  for (std::size_t destroyed = 0; !contents.empty() && destroyed < kPortionEntries;) {
    const std::size_t count = contents.back().hashed.destroy_some() + contents.back().ordered.destroy_some();
    if (count == 0) contents.pop_back();
    destroyed += count;
  }
  return !contents.empty();
}

class Disposal : public Task {
 public:
  Disposal(Registry& registry, std::vector<Indexes> contents)
      : registry_(registry), contents_(std::move(contents)) {}
  void run(Worker& /*worker*/) override { registry_.dispose(std::move(contents_)); }

 private:
  Registry& registry_;
  std::vector<Indexes> contents_;
};

void untie(auto& ties, Term pid, Table& table) {
  const auto tables = ties.find(pid);
  if (tables == ties.end()) return;
  tables->second.erase(&table);
  if (tables->second.empty()) ties.erase(tables);
}

std::vector<TablePointer> in_order(std::vector<TablePointer> tables) {
  std::ranges::sort(tables, {}, [](const TablePointer& table) { return table->number; });
  return tables;
}

std::vector<TablePointer> tied_to(const auto& ties, Term pid) {
  const auto tables = ties.find(pid);
  if (tables == ties.end()) return {};
  return in_order({tables->second.begin(), tables->second.end()});
}

auto fixation_of(Table& table, Term pid) {
  return std::ranges::find(table.fixations, pid, &std::pair<Term, std::size_t>::first);
}

void assign_heir(Table& table, Heir heir) {
  table.heir = heir.pid;
  table.heir_data = heir.data.is_none() ? nullptr : Message::copy_of({heir.data});
}

}  // namespace

// A reference that has been through text or the external format is found by its number.
Table* Registry::find_known(const Worker& worker, Term id) {
  const bool is_name = id.is_atom();
  if (!is_name && (!id.is_reference() || std::cmp_greater(id.reference_number(), kMaxSmall))) return nullptr;
  const Term key = is_name ? id : Term::small(static_cast<std::int64_t>(id.reference_number()));
  auto& known = known_[worker.index].by_id;
  if (const auto found = known.find(key); found != known.end()) {
    Table& table = *found->second;
    if (!table.is_deleted() && (!is_name || table.name.load(std::memory_order_relaxed) == id)) return &table;
    known.erase(found);
  }

  const Hold hold(mutex_);
  if (known.size() > 2 * by_number_.size()) known.clear();
  if (is_name) {
    const auto named = by_name_.find(id);
    return named == by_name_.end() ? nullptr : (known[key] = named->second).get();
  }
  const auto numbered = by_number_.find(id.reference_number());
  return numbered == by_number_.end() ? nullptr : (known[key] = numbered->second).get();
}

// False if the process has ended, or is past releasing its tables. Otherwise it will take the mutex to do so.
bool Registry::note_tie(Term pid) {
  using enum Process::TableTies;
  bool is_noted = false;
  runtime_.processes().with_slot(pid, [&](ProcessSlot& slot) {
    is_noted = slot.process->table_ties != kClosed;
    if (is_noted) slot.process->table_ties = kSome;
  });
  return is_noted;
}

Term Registry::create(Process& owner, Term name, const TableOptions& options, Heir heir) {
  const Word number = new_reference_number(owner);
  const Term id = make_resource<Table>(owner.heap, number, sizeof(Shard), options, number, marks_);
  Table& table = *resource_of<Table>(id);
  table.name = name;
  table.owner = owner.pid;
  const Hold hold(mutex_);
  if (options.is_named && !by_name_.emplace(name, &table).second) return Term::none();
  assign_heir(table, heir);
  by_number_.emplace(number, &table);
  note_tie(owner.pid);
  owned_[owner.pid].insert(&table);
  return id;
}

// The caller holds a reference to the table.
void Registry::unlist(Table& table, std::vector<Indexes>& contents) {
  {
    const WriteLock lock(table);
    table.status = Table::Status::kDeleted;
    table.batch.reset();
    for (Shard& shard : table.shards()) contents.push_back(shard.take_all());
  }
  while (!table.fixations.empty()) drop_fixation(table.fixations.back().first, table);
  assign_heir(table, {});
  untie(owned_, table.owner, table);
  if (table.options.is_named) by_name_.erase(table.name);
  by_number_.erase(table.number);
}

bool Registry::remove(Table& table) {
  std::vector<Indexes> contents;
  {
    const Hold hold(mutex_);
    if (table.is_deleted()) return false;
    unlist(table, contents);
  }
  dispose(std::move(contents));
  return true;
}

void Registry::dispose(std::vector<Indexes> contents) {
  if (destroy_portion(contents))
    runtime_.executor().post(std::make_shared<Disposal>(*this, std::move(contents)));
}

bool Registry::rename(Table& table, Term name) {
  const Hold hold(mutex_);
  if (table.is_deleted()) return false;
  if (table.options.is_named) {
    if (!by_name_.emplace(name, &table).second) return false;
    by_name_.erase(table.name);
  }
  table.name = name;
  return true;
}

bool Registry::transfer(Table& table, Term receiver) {
  if (!note_tie(receiver)) return false;
  untie(owned_, table.owner, table);
  owned_[receiver].insert(&table);
  table.owner = receiver;
  return true;
}

void Registry::announce_transfer(Worker& worker, Table& table, Term from, Term data) {
  Heap heap;
  const Term id = table.options.is_named ? table.name.load() : table.make_identifier(heap);
  deliver(runtime_, worker, table.owner, {tuple_of(heap, "ETS-TRANSFER"_atom, id, from, data)});
}

bool Registry::give_away(Process& owner, Table& table, Term receiver, Term gift) {
  const Hold hold(mutex_);
  if (table.is_deleted() || !transfer(table, receiver)) return false;
  announce_transfer(*owner.worker, table, owner.pid, gift);
  return true;
}

void Registry::set_heir(Table& table, Heir heir) {
  const Hold hold(mutex_);
  if (!table.is_deleted()) assign_heir(table, heir);
}

void Registry::fix(Process& process, Table& table) {
  const Hold hold(mutex_);
  if (table.is_deleted()) return;
  if (const auto fixation = fixation_of(table, process.pid); fixation != table.fixations.end()) {
    ++fixation->second;
    return;
  }
  if (!table.is_fixed.exchange(true)) {
    table.fixed_since_monotonic = std::chrono::nanoseconds(Clock::now().time_since_epoch()).count();
    table.fixed_since_system =
        std::chrono::nanoseconds(std::chrono::system_clock::now().time_since_epoch()).count();
  }
  table.fixations.emplace_back(process.pid, 1);
  note_tie(process.pid);
  fixed_[process.pid].insert(&table);
}

void Registry::drop_fixation(Term pid, Table& table) {
  table.fixations.erase(fixation_of(table, pid));
  table.is_fixed = !table.fixations.empty();
  untie(fixed_, pid, table);
}

void Registry::unfix(Term pid, Table& table) {
  const Hold hold(mutex_);
  const auto fixation = fixation_of(table, pid);
  if (fixation != table.fixations.end() && --fixation->second == 0) drop_fixation(pid, table);
}

std::vector<TablePointer> Registry::all() {
  std::vector<TablePointer> tables;
  const Hold hold(mutex_);
  tables.reserve(by_number_.size());
  for (const auto& [number, table] : by_number_) tables.push_back(table);
  return in_order(std::move(tables));
}

void Registry::release_tables_of(Term pid, Worker& worker) {
  std::vector<Indexes> contents;
  {
    const Hold hold(mutex_);
    for (const TablePointer& table : tied_to(fixed_, pid)) drop_fixation(pid, *table);
    for (const TablePointer& table : tied_to(owned_, pid)) {
      if (table->heir.is_none() || !transfer(*table, table->heir)) {
        unlist(*table, contents);
      } else if (table->heir_data != nullptr) {
        announce_transfer(worker, *table, pid, table->heir_data->letter.term);
      }
    }
  }
  dispose(std::move(contents));
}

void Registry::clear() {
  std::vector<Indexes> contents;
  for (const TablePointer& table : all()) {
    const Hold hold(mutex_);
    unlist(*table, contents);
  }
}

std::shared_ptr<Registry> make_registry(Runtime& runtime) {
  return std::make_shared<Registry>(runtime, runtime.executor().worker_count());
}

void release_tables_of(Process& process, Worker& worker) {
  process.runtime.tables().release_tables_of(process.pid, worker);
}

void delete_all_tables(Runtime& runtime) { runtime.tables().clear(); }

}  // namespace clause::ets
