// ets: going through a table key by key, or slot by slot.
#include "rt/builtins/ets_access.h"
#include "rt/term/copy.h"

namespace clause {
namespace {

using namespace ets;
using enum Direction;

// The key after `term`, or the first if that is none. With `GivesObjects`, {Key, Objects}.
template <Direction Way, bool GivesObjects>
Term step_from(Process& process, Term id, Term term) {
  return with_table(process, id, Access::kRead, [&](const Table& table) {
    std::optional<Key> after = term.is_none() ? std::nullopt : std::optional(table.key(term));
    for (Shard& shard : table.shards().subspan(after ? table.shard_number(*after) : 0)) {
      bool is_exhausted = false;
      const Term result = read_shard(process, table, shard, [&] {
        // OTP finds its way on from a deleted key only in these tables, and programs may count on the error.
        if (after && !table.is_ordered() && !table.is_fixed && shard.find(*after) == nullptr)
          return process.badarg();
        Entry entry{};
        is_exhausted = shard.collect(after, Way, {}, {&entry, 1}) == 0;
        if (is_exhausted) return kEndOfTable;
        const Term key = copy_term(entry.first().field(table.options.key_index), process.heap);
        return GivesObjects ? tuple_of(process.heap, key, fetch_objects(process, entry)) : key;
      });
      if (!is_exhausted) return result;
      after.reset();
    }
    return kEndOfTable;
  });
}

template <Direction Way, bool GivesObjects>
Term start(Process& process, Term id) {
  return step_from<Way, GivesObjects>(process, id, Term::none());
}

Term ordered_slot(Process& process, const Table& table, std::size_t number) {
  Shard& shard = table.shards().front();
  if (number >= shard.size()) return number == shard.size() ? kEndOfTable : process.badarg();
  return fetch_objects(process, shard.ordered().at(number));
}

// Each shard's range of hashes is cut into equal slots, of about one object each.
Term hash_slot(Process& process, const Table& table, std::size_t number) {
  constexpr std::size_t kMinSlots = 256;
  std::size_t size = 0;
  for (const Shard& shard : table.shards()) size += shard.size();
  const std::size_t slots = std::max(kMinSlots, std::bit_floor(size));
  if (number >= slots) return number == slots ? kEndOfTable : process.badarg();
  const std::size_t slots_per_shard = slots / table.shards().size();
  const Word width = ~Word{0} / slots_per_shard + 1;
  const Word first = number % slots_per_shard * width;
  Term objects = Term::nil();
  for (const Entry entry :
       table.shards()[number / slots_per_shard].hashed().between(first, first + width - 1))
    objects = fetch_objects(process, entry, objects);
  return objects;
}

Term slot(Process& process, Term id, Term position) {
  return with_table(process, id, Access::kRead, [&](const Table& table) {
    const std::optional<std::size_t> number = size_up_to(position, kMaxSmall);
    if (!number) return process.badarg();
    return write_shards(table, table.all_shards(), [&] {
      return table.is_ordered() ? ordered_slot(process, table, *number) : hash_slot(process, table, *number);
    });
  });
}

Term safe_fixtable(Process& process, Term id, Term fixes) {
  return with_table(process, id, Access::kRead, [&](Table& table) {
    if (!is_boolean(fixes)) return process.badarg();
    Registry& registry = process.runtime.tables();
    fixes == boolean(true) ? registry.fix(process, table) : registry.unfix(process.pid, table);
    return boolean(true);
  });
}

constexpr Builtin kRows[] = {
    ets_builtin<"first", start<kForward, false>>(),
    ets_builtin<"first_lookup", start<kForward, true>>(),
    ets_builtin<"last", start<kBackward, false>>(),
    ets_builtin<"last_lookup", start<kBackward, true>>(),
    ets_builtin<"next", step_from<kForward, false>>(),
    ets_builtin<"next_lookup", step_from<kForward, true>>(),
    ets_builtin<"prev", step_from<kBackward, false>>(),
    ets_builtin<"prev_lookup", step_from<kBackward, true>>(),
    ets_builtin<"slot", slot>(),
    ets_builtin<"safe_fixtable", safe_fixtable>(Type::kBoolean),
};

}  // namespace

std::span<const Builtin> ets_traversal_builtins() { return kRows; }

}  // namespace clause
