// ets: inserting, looking up and deleting objects by key.
#include "rt/builtins/ets_access.h"
#include "rt/ets/batch.h"
#include "rt/executor/mail.h"
#include "rt/term/copy.h"
#include "rt/term/walk.h"

namespace clause {
namespace {

using namespace ets;

// Calls `use(entry)`, with null if the table does not have the key.
[[gnu::always_inline]] inline Term read_entry(Process& process, const Table& table, Term term, auto use) {
  const Key key = table.key(term);
  Shard& shard = table.shard_of(key);
  return read_shard(process, table, shard, [&] { return use(std::as_const(shard).find(key)); });
}

// Calls `use(shard, key, entry)` if the table has the key, and otherwise gives `absent`.
Term write_entry(const Table& table, Term term, Term absent, auto use) {
  const Key key = table.key(term);
  return write_key(table, key, [&](Shard& shard) {
    Entry* const entry = shard.find(key);
    return entry == nullptr ? absent : use(shard, key, *entry);
  });
}

Term lookup(Process& process, Term id, Term key) {
  return with_table(process, id, Access::kRead, [&](const Table& table) {
    return read_entry(process, table, key, [&](const Entry* entry) {
      return entry == nullptr ? Term::nil() : fetch_objects(process, *entry);
    });
  });
}

Term member(Process& process, Term id, Term key) {
  return with_table(process, id, Access::kRead, [&](const Table& table) {
    return read_entry(process, table, key, [](const Entry* entry) { return boolean(entry != nullptr); });
  });
}

Term fetch_elements(Process& process, const Table& table, Entry entry, std::size_t index) {
  ListBuilder elements(process.heap);
  for (const Object* object : entry.objects()) {
    if (index >= object->tuple().as_tuple().size()) return process.badarg();
    const Term field = object->field(index);
    const Term element = field.is_immediate() ? field : copy_term(field, process.heap);
    if (!table.is_bag()) return element;
    elements.push(element);
  }
  charge_elements(process, entry.objects().size());
  return elements.finish();
}

// There is no default if `fallback` is none.
Term lookup_element_or(Process& process, Term id, Term key, Term position, Term fallback) {
  return with_table(process, id, Access::kRead, [&](const Table& table) {
    if (!position.is_small() || position.as_small() < 1) return process.badarg();
    return read_entry(process, table, key, [&](const Entry* entry) {
      if (entry == nullptr) return fallback.is_none() ? fail_because(process, "badkey"_atom) : fallback;
      return fetch_elements(process, table, *entry, static_cast<std::size_t>(position.as_small() - 1));
    });
  });
}

Term lookup_element(Process& process, Term id, Term key, Term position) {
  return lookup_element_or(process, id, key, position, Term::none());
}

// A long list on its way into a table.
struct Insertion final : Resource {
  explicit Insertion(bool wants_new_keys) : batch(std::make_shared<Batch>(wants_new_keys)) {}

  std::shared_ptr<Batch> batch;
  bool has_begun = false;
};

// Gives the rest of the list, or none if the table cannot hold an element.
Term add_portion(Process& process, const Table& table, Batch& batch, Term list) {
  for (std::size_t i = 0; i < Batch::kPortionObjects && list.is_cons(); ++i, list = list.tail()) {
    if (!table.can_hold(list.head())) return Term::none();
    process.charge(1);
    process.charge_for_copy(batch.add(table, list.head()));
  }
  return list.is_list() ? list : Term::none();
}

// `id` holds the table.
Term insert_in_portions(Process& process, Term id, Term state, Term list) {
  Table& table = *resource_of<Table>(id);
  Insertion& insertion = *resource_of<Insertion>(state);
  if (list.is_cons()) {
    list = add_portion(process, table, *insertion.batch, list);
    return list.is_none() ? process.badarg() : continue_later<insert_in_portions>(process, id, state, list);
  }
  insertion.has_begun = insertion.has_begun || Batch::begin(table, insertion.batch);
  // The outcome is set before a later deletion, so the status is read first.
  const bool is_deleted = table.status == Table::Status::kDeleted;
  if (const Batch::Outcome outcome = insertion.batch->outcome(); outcome != Batch::Outcome::kPending)
    return boolean(outcome == Batch::Outcome::kInserted);
  if (is_deleted) return fail_because(process, "id"_atom);
  help_table(process, table);
  return continue_later<insert_in_portions>(process, id, state, list);
}

Term insert_list(Process& process, Table& table, Term list, bool wants_new_keys) {
  Term rest = list;
  for (std::size_t i = 0; i < Batch::kPortionObjects && rest.is_cons(); ++i) rest = rest.tail();
  if (rest.is_cons()) {
    const Term state =
        make_resource<Insertion>(process.heap, new_reference_number(process), kPortionBytes, wants_new_keys);
    return insert_in_portions(process, table.make_identifier(process.heap), state, list);
  }
  Batch batch(wants_new_keys);
  if (add_portion(process, table, batch, list).is_none()) return process.badarg();
  return write_shards(table, batch.shards(), [&] {
    batch.apply_portion(table);
    return boolean(batch.outcome() == Batch::Outcome::kInserted);
  });
}

template <bool WantsNewKeys>
Term insert(Process& process, Term id, Term objects) {
  return with_table(process, id, Access::kWrite, [&](Table& table) {
    if (!table.can_hold(objects)) return insert_list(process, table, objects, WantsNewKeys);
    const Key key = table.key(objects.as_tuple()[table.options.key_index]);
    Object::Pointer object = Object::copy_of(objects);
    process.charge_for_copy(object->memory_words());
    return write_key(table, key, [&](Shard& shard) {
      if (WantsNewKeys && shard.find(key) != nullptr) return boolean(false);
      shard.insert(key, std::move(object));
      return boolean(true);
    });
  });
}

template <bool GivesObjects>
Term delete_key(Process& process, Term id, Term term) {
  constexpr Term kNothing = GivesObjects ? Term::nil() : boolean(true);
  return with_table(process, id, Access::kWrite, [&](const Table& table) {
    return write_entry(table, term, kNothing, [&](Shard& shard, Key key, const Entry& entry) {
      const Term result = GivesObjects ? fetch_objects(process, entry) : kNothing;
      shard.erase(key, entry);
      return result;
    });
  });
}

Term delete_object(Process& process, Term id, Term tuple) {
  return with_table(process, id, Access::kWrite, [&](const Table& table) {
    if (!table.can_hold(tuple)) return process.badarg();
    const Term term = tuple.as_tuple()[table.options.key_index];
    return write_entry(table, term, boolean(true), [&](Shard& shard, Key key, Entry& entry) {
      WorkStack<std::size_t> positions;
      const std::span<Object* const> objects = entry.objects();
      for (std::size_t i = 0; i < objects.size(); ++i) {
        if (exactly_equal(objects[i]->tuple(), tuple)) positions.push_back(i);
      }
      charge_elements(process, objects.size());
      shard.erase_objects(key, entry, {positions.data(), positions.size()});
      return boolean(true);
    });
  });
}

// Gives how many objects there were.
Term delete_all(Process& process, Term id, Term /*state*/) {
  return with_table(process, id, Access::kWrite, [&](const Table& table) {
    std::vector<Indexes> contents;
    const Term result = write_shards(table, table.all_shards(), [&] {
      std::size_t count = 0;
      for (Shard& shard : table.shards()) {
        count += shard.size();
        contents.push_back(shard.take_all());
      }
      return size_term(count);
    });
    process.runtime.tables().dispose(std::move(contents));
    return result;
  });
}

constexpr Builtin kRows[] = {
    ets_builtin<"lookup", lookup>(Type::kList),
    ets_builtin<"member", member>(Type::kBoolean),
    ets_builtin<"lookup_element", lookup_element>(),
    ets_builtin<"lookup_element", lookup_element_or>(),
    ets_builtin<"insert", insert<false>>(Type::kBoolean),
    ets_builtin<"insert_new", insert<true>>(Type::kBoolean),
    ets_builtin<"delete", delete_key<false>>(Type::kBoolean),
    ets_builtin<"take", delete_key<true>>(Type::kList),
    ets_builtin<"delete_object", delete_object>(Type::kBoolean),
    ets_builtin<"internal_delete_all", delete_all>(Type::kSmall),
};

}  // namespace

std::span<const Builtin> ets_objects_builtins() { return kRows; }

}  // namespace clause
