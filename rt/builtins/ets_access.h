// What the builtins of the module ets share: getting at a table, and failing as OTP does.
#pragma once

#include "rt/builtins/portions.h"
#include "rt/ets/registry.h"
#include "rt/runtime.h"
#include "rt/term/construct.h"

namespace clause::ets {

enum class Access : std::uint8_t { kRead, kWrite };

// Raises badarg. The cause lets OTP's explanation of the error point at an argument.
[[gnu::cold]] Term fail_because(Process& process, Term cause);

// What a body returns, having changed nothing, when it finds that its table is not open.
inline constexpr Term kTryAgain = Term::tail_call();

// Does a portion of what keeps the table busy, and gives kTryAgain.
Term help_table(Process& process, Table& table);

namespace detail {

// Fails, or helps a busy table.
[[gnu::cold]] Term refuse_table(Process& process, Term id, Table* table);

template <auto Body, typename Signature = decltype(Body)>
struct Retrying;

template <auto Body, typename... Values>
struct Retrying<Body, Term (*)(Process&, Values...)> {
  static Term run(Process& process, Values... values) {
    const Term result = Body(process, values...);
    return result == kTryAgain ? continue_later<run>(process, values...) : result;
  }
};

}  // namespace detail

// A step that runs Body again for as long as that gives kTryAgain.
template <auto Body>
inline constexpr auto kRetrying = &detail::Retrying<Body>::run;

template <FixedString Name, auto Body>
constexpr Builtin ets_builtin(Type result = Type::kAny) {
  return long_builtin<"ets", Name, kRetrying<Body>>(result);
}

inline bool may_access(const Process& process, const Table& table, Access access) {
  const Protection protection = table.protection.load(std::memory_order_relaxed);
  return protection == Protection::kPublic ||
         (access == Access::kRead && protection == Protection::kProtected) ||
         table.owner.load(std::memory_order_relaxed) == process.pid;
}

// Each of these gives what `use` does, or else fails or gives kTryAgain.

[[gnu::always_inline]] inline Term with_table(Process& process, Term id, Access access, auto use) {
  Table* const table = process.runtime.tables().find(*process.worker, id);
  if (table == nullptr || !table->is_open()) [[unlikely]]
    return detail::refuse_table(process, id, table);
  if (!may_access(process, *table, access)) [[unlikely]]
    return fail_because(process, "access"_atom);
  process.charge(1);
  return use(*table);
}

[[gnu::always_inline]] inline Term read_shard(Process& process, const Table& table, Shard& shard, auto use) {
  const ReadLock lock(shard, process.runtime.tables().mark_of(*process.worker),
                      !table.is_only_writer(process.pid));
  return table.is_open() ? use() : kTryAgain;
}

[[gnu::always_inline]] inline Term write_shards(const Table& table, ShardSet shards, auto use) {
  const WriteLock lock(table, shards);
  return table.is_open() ? use() : kTryAgain;
}

// Calls `use(shard)`, with the key's shard locked for writing.
[[gnu::always_inline]] inline Term write_key(const Table& table, Key key, auto use) {
  return write_shards(table, ShardSet{1} << table.shard_number(key),
                      [&] { return use(table.shard_of(key)); });
}

// The entry's objects as a list, before `tail`.
inline Term fetch_objects(Process& process, Entry entry, Term tail = Term::nil()) {
  const std::span<Object* const> objects = entry.objects();
  for (std::size_t i = objects.size(); i-- != 0;) {
    tail = cons(process.heap, objects[i]->fetch(process.heap), tail);
    process.charge_for_copy(objects[i]->memory_words());
  }
  charge_elements(process, objects.size());
  return tail;
}

inline constexpr Term kEndOfTable = "$end_of_table"_atom;

}  // namespace clause::ets
