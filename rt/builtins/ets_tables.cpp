// ets: making, naming, handing over, describing and deleting tables.
#include "rt/builtins/ets_access.h"
#include "rt/term/identifier.h"
#include "rt/term/number.h"

namespace clause {
namespace {

using namespace ets;

// In the order of their enumerations.
constexpr std::array kTypeNames{"set"_atom, "ordered_set"_atom, "bag"_atom, "duplicate_bag"_atom};
constexpr std::array kProtectionNames{"public"_atom, "protected"_atom, "private"_atom};

template <typename Choice>
bool read_choice(std::span<const Term> names, Term name, Choice& choice) {
  const auto found = std::ranges::find(names, name);
  if (found != names.end()) choice = static_cast<Choice>(found - names.begin());
  return found != names.end();
}

bool read_flag(Term value, bool& flag) {
  flag = value == boolean(true);
  return is_boolean(value);
}

// {heir, none}, {heir, Pid} or {heir, Pid, Data}. A process that has ended is no heir.
std::optional<Heir> read_heir(Process& process, Term option) {
  const bool has_data = is_tuple_of_size(option, 3);
  if ((!has_data && !is_tuple_of_size(option, 2)) || option.as_tuple()[0] != "heir"_atom) return std::nullopt;
  const Term pid = option.as_tuple()[1];
  if (!pid.is_pid()) return !has_data && pid == "none"_atom ? std::optional(Heir{}) : std::nullopt;
  if (!process.runtime.signals().is_alive(pid)) return Heir{};
  return Heir{pid, has_data ? option.as_tuple()[2] : Term::none()};
}

struct NewOptions {
  bool read(Process& process, Term option) {
    if (const std::optional<Heir> named = read_heir(process, option)) {
      heir = *named;
      return true;
    }
    if (is_tuple_of_size(option, 2)) return read_pair(option.as_tuple()[0], option.as_tuple()[1]);
    if (option == "named_table"_atom) return table.is_named = true;
    if (option == "compressed"_atom) return table.is_compressed = true;
    // As in OTP, naming a default does not undo another choice.
    return option == "set"_atom || option == "protected"_atom ||
           read_choice(kTypeNames, option, table.type) ||
           read_choice(kProtectionNames, option, table.protection);
  }

  bool read_pair(Term name, Term value) {
    if (name == "keypos"_atom) {
      table.key_index = static_cast<std::size_t>(value.as_small() - 1);
      return value.is_small() && value.as_small() >= 1;
    }
    if (name == "write_concurrency"_atom) {
      table.write_concurrency = value;
      return is_boolean(value) || value == "auto"_atom;
    }
    if (name == "read_concurrency"_atom) return read_flag(value, table.has_read_concurrency);
    return name == "decentralized_counters"_atom && read_flag(value, decentralized_counters.emplace());
  }

  // Settles the options that depend on others.
  const TableOptions& finish() {
    if (table.protection == Protection::kPrivate) table.write_concurrency = boolean(false);
    const bool is_usual = table.type == TableType::kOrderedSet || table.write_concurrency == "auto"_atom;
    table.has_decentralized_counters =
        table.write_concurrency != boolean(false) && decentralized_counters.value_or(is_usual);
    return table;
  }

  TableOptions table;
  Heir heir;
  std::optional<bool> decentralized_counters;
};

Term new_table(Process& process, Term name, Term list) {
  NewOptions options;
  while (list.is_cons() && options.read(process, list.head())) list = list.tail();
  if (!name.is_atom() || !list.is_nil()) return process.badarg();
  const Term id = process.runtime.tables().create(process, name, options.finish(), options.heir);
  if (id.is_none()) return fail_because(process, "already_exists"_atom);
  return options.table.is_named ? name : id;
}

Term delete_table(Process& process, Term id) {
  return with_table(process, id, Access::kWrite, [&](Table& table) {
    return process.runtime.tables().remove(table) ? boolean(true) : kTryAgain;
  });
}

Term rename_table(Process& process, Term id, Term name) {
  return with_table(process, id, Access::kWrite, [&](Table& table) {
    if (!name.is_atom() || !process.runtime.tables().rename(table, name)) return process.badarg();
    return table.options.is_named ? name : id;
  });
}

Term whereis(Process& process, Term name) {
  if (!name.is_atom()) return process.badarg();
  Table* const table = process.runtime.tables().find(*process.worker, name);
  return table == nullptr ? "undefined"_atom : table->make_identifier(process.heap);
}

Term all_tables(Process& process) {
  ListBuilder ids(process.heap);
  for (const TablePointer& table : process.runtime.tables().all())
    ids.push(table->options.is_named ? table->name.load() : table->make_identifier(process.heap));
  return ids.finish();
}

Term give_away(Process& process, Term id, Term receiver, Term gift) {
  return with_table(process, id, Access::kWrite, [&](Table& table) {
    if (!receiver.is_pid() || !process.runtime.signals().is_alive(receiver)) return process.badarg();
    if (table.owner != process.pid) return fail_because(process, "not_owner"_atom);
    if (receiver == process.pid) return fail_because(process, "owner"_atom);
    return process.runtime.tables().give_away(process, table, receiver, gift) ? boolean(true)
                                                                              : process.badarg();
  });
}

Term set_options(Process& process, Term id, Term list) {
  return with_table(process, id, Access::kWrite, [&](Table& table) {
    std::optional<Heir> heir;
    Protection protection = table.protection;
    if (list.is_tuple()) list = list_of(process.heap, list);
    for (; list.is_cons(); list = list.tail()) {
      const Term option = list.head();
      if (const std::optional<Heir> named = read_heir(process, option)) {
        heir = named;
      } else if (!is_tuple_of_size(option, 2) || option.as_tuple()[0] != "protection"_atom ||
                 !read_choice(kProtectionNames, option.as_tuple()[1], protection)) {
        break;
      }
    }
    if (!list.is_nil() || table.owner != process.pid) return process.badarg();
    if (heir) process.runtime.tables().set_heir(table, *heir);
    if (protection == Protection::kPublic) table.was_ever_public = true;
    table.protection = protection;
    return boolean(true);
  });
}

// The sum of `measure(shard)`.
std::size_t total(Process& process, const Table& table, auto measure) {
  if (table.shards().size() == 1) {
    const ReadLock lock(table.shards().front(), process.runtime.tables().mark_of(*process.worker));
    return std::invoke(measure, table.shards().front());
  }
  const WriteLock lock(table);
  std::size_t sum = 0;
  for (const Shard& shard : table.shards()) sum += std::invoke(measure, shard);
  return sum;
}

Term describe_fixations(Process& process, const Table& table, bool is_monotonic) {
  constexpr std::int64_t kMillion = 1'000'000;
  Heap& heap = process.heap;
  const Hold hold(process.runtime.tables().mutex());
  if (table.fixations.empty()) return boolean(false);
  ListBuilder fixations(heap);
  for (const auto& [pid, count] : table.fixations) fixations.push(tuple_of(heap, pid, size_term(count)));
  const std::int64_t microseconds = table.fixed_since_system / 1000;
  const Term time = is_monotonic ? make_integer(heap, table.fixed_since_monotonic)
                                 : tuple_of(heap, Term::small(microseconds / kMillion / kMillion),
                                            Term::small(microseconds / kMillion % kMillion),
                                            Term::small(microseconds % kMillion));
  return tuple_of(heap, time, fixations.finish());
}

Term describe(Process& process, Table& table, Term item) {
  const TableOptions& options = table.options;
  if (item == "size"_atom) return size_term(total(process, table, &Shard::size));
  if (item == "memory"_atom)
    return size_term((sizeof(Table) + total(process, table, &Shard::memory_bytes)) / sizeof(Word));
  if (item == "id"_atom) return table.make_identifier(process.heap);
  if (item == "name"_atom) return table.name;
  if (item == "owner"_atom) return table.owner;
  if (item == "type"_atom) return kTypeNames[std::to_underlying(options.type)];
  if (item == "protection"_atom) return kProtectionNames[std::to_underlying(table.protection.load())];
  if (item == "keypos"_atom) return size_term(options.key_index + 1);
  if (item == "named_table"_atom) return boolean(options.is_named);
  if (item == "node"_atom) return kLocalNode;
  if (item == "compressed"_atom) return boolean(options.is_compressed);
  if (item == "read_concurrency"_atom) return boolean(options.has_read_concurrency);
  if (item == "write_concurrency"_atom) return options.write_concurrency;
  if (item == "decentralized_counters"_atom) return boolean(options.has_decentralized_counters);
  if (item == "fixed"_atom) return boolean(table.is_fixed);
  if (item == "safe_fixed"_atom) return describe_fixations(process, table, false);
  if (item == "safe_fixed_monotonic_time"_atom) return describe_fixations(process, table, true);
  if (item == "stats"_atom && table.is_ordered()) return boolean(false);
  // These two describe the insides of OTP's tables.
  if (item == "stats"_atom || item == "binary"_atom)
    return process.fail("unsupported_builtin"_atom,
                        tuple_of(process.heap, "ets"_atom, "info"_atom, Term::small(2)));
  if (item != "heir"_atom) return process.badarg();
  const Hold hold(process.runtime.tables().mutex());
  return table.heir.is_none() ? "none"_atom : table.heir;
}

// Gives `undefined` if there is no such table.
Term inspect(Process& process, Term id, auto use) {
  Table* const table = process.runtime.tables().find(*process.worker, id);
  if (table == nullptr ? id.is_atom() : table->is_deleted()) return "undefined"_atom;
  if (table == nullptr) return fail_because(process, "type"_atom);
  if (!table->is_open()) return help_table(process, *table);
  const Term result = use(*table);
  return table->is_open() ? result : kTryAgain;
}

Term info_item(Process& process, Term id, Term item) {
  return inspect(process, id, [&](Table& table) { return describe(process, table, item); });
}

Term info(Process& process, Term id) {
  constexpr std::array kItems{"id"_atom,
                              "decentralized_counters"_atom,
                              "read_concurrency"_atom,
                              "write_concurrency"_atom,
                              "compressed"_atom,
                              "memory"_atom,
                              "owner"_atom,
                              "heir"_atom,
                              "name"_atom,
                              "size"_atom,
                              "node"_atom,
                              "named_table"_atom,
                              "type"_atom,
                              "keypos"_atom,
                              "protection"_atom};
  return inspect(process, id, [&](Table& table) {
    ListBuilder items(process.heap);
    for (const Term item : kItems) items.push(tuple_of(process.heap, item, describe(process, table, item)));
    return items.finish();
  });
}

constexpr Builtin kRows[] = {
    builtin<"ets", "new", new_table>(kImpure),
    builtin<"ets", "whereis", whereis>(kImpure),
    builtin<"ets", "all", all_tables>(kImpure, Type::kList),
    ets_builtin<"delete", delete_table>(Type::kBoolean),
    ets_builtin<"rename", rename_table>(),
    ets_builtin<"give_away", give_away>(Type::kBoolean),
    ets_builtin<"setopts", set_options>(Type::kBoolean),
    ets_builtin<"info", info>(),
    ets_builtin<"info", info_item>(),
};

}  // namespace

std::span<const Builtin> ets_tables_builtins() { return kRows; }

}  // namespace clause
