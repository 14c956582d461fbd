// ets: update_counter and update_element.
#include "rt/builtins/ets_access.h"
#include "rt/term/copy.h"
#include "rt/term/number.h"
#include "rt/term/walk.h"

namespace clause {
namespace {

using namespace ets;

// Changes to one object, which take effect together or not at all.
class Draft {
 public:
  Draft(Process& process, const Table& table, Term tuple) : process_(process), table_(table), tuple_(tuple) {}

  // Of a field that may be changed. Otherwise it raises, and gives nothing.
  std::optional<std::size_t> index_of(Term position) const {
    const auto index = static_cast<std::size_t>(position.as_small() - 1);
    if (!position.is_small()) {
      process_.badarg();
    } else if (index == table_.options.key_index) {
      fail_because(process_, "keypos"_atom);
    } else if (index >= tuple_.as_tuple().size()) {
      fail_because(process_, "position"_atom);
    } else {
      return index;
    }
    return std::nullopt;
  }

  Term get(std::size_t index) const {
    for (std::size_t i = changes_.size(); i-- != 0;) {
      if (changes_[i].first == index) return changes_[i].second;
    }
    return tuple_.as_tuple()[index];
  }

  void set(std::size_t index, Term value) {
    fits_in_place_ = fits_in_place_ && value.is_immediate() && tuple_.as_tuple()[index].is_immediate();
    changes_.emplace_back(index, value);
  }

  // With no entry, the tuple is a default, and gets the key.
  void commit(Shard& shard, Key key, Entry* entry) {
    if (entry != nullptr && fits_in_place_) {
      for (const auto& [index, value] : changes_) entry->first().overwrite(index, value);
      return;
    }
    if (entry == nullptr) set(table_.options.key_index, key.term);
    WorkStack<Word> words(tuple_.object(), tuple_.object() + 1 + tuple_.as_tuple().size());
    for (const auto& [index, value] : changes_) words[1 + index] = value.word();
    Object::Pointer object = Object::copy_of(Term::tagged(words.data(), tag::kTuple));
    process_.charge_for_copy(object->memory_words());
    entry == nullptr ? shard.insert(key, std::move(object)) : shard.replace(*entry, 0, std::move(object));
  }

 private:
  Process& process_;
  const Table& table_;
  Term tuple_;
  WorkStack<std::pair<std::size_t, Term>> changes_;
  bool fits_in_place_ = true;
};

// Here and below, there is no default if `fallback` is none.
bool is_fit_default(const Table& table, Term fallback) {
  return fallback.is_none() || table.can_hold(fallback);
}

// Commits the draft unless `edit` fails. `absent` gives the result if there is neither an object nor a
// default.
[[gnu::always_inline]] inline Term update(Process& process, const Table& table, Term term, Term fallback,
                                          auto absent, auto edit) {
  const Key key = table.key(term);
  return write_key(table, key, [&](Shard& shard) {
    Entry* const entry = shard.find(key);
    if (entry == nullptr && fallback.is_none()) return absent();
    Draft draft(process, table, entry == nullptr ? fallback : entry->first().tuple());
    const Term result = edit(draft);
    if (!result.is_none()) draft.commit(shard, key, entry);
    return result;
  });
}

// `operation` is Position and Increment, and perhaps Threshold and SetValue. Gives the new value.
Term count(Process& process, Draft& draft, std::span<const Term> operation) {
  if (operation.size() != 2 && operation.size() != 4) return process.badarg();
  if (!std::ranges::all_of(operation.subspan(1), &Term::is_integer)) return process.badarg();
  const std::optional<std::size_t> index = draft.index_of(operation[0]);
  if (!index) return Term::none();
  const Term old = draft.get(*index);
  const Term increment = operation[1];
  if (!old.is_integer()) return process.badarg();
  Term value = old.is_small() && increment.is_small()
                   ? make_integer(process.heap, old.as_small() + increment.as_small())
                   : arithmetic::add(process.heap, old, increment);
  if (!value.is_integer()) return process.system_limit();
  // A sum with 0 may be the stored bignum itself.
  if (value == old && !value.is_small()) value = copy_term(value, process.heap);
  if (operation.size() == 4) {
    const int order = compare_terms(value, operation[2]);
    if (compare_terms(increment, Term::small(0)) < 0 ? order < 0 : order > 0) value = operation[3];
  }
  draft.set(*index, value);
  return value;
}

Term count_each(Process& process, Draft& draft, Term operations) {
  ListBuilder values(process.heap);
  for (; operations.is_cons() && operations.head().is_tuple(); operations = operations.tail()) {
    const Term value = count(process, draft, operations.head().as_tuple());
    if (value.is_none()) return value;
    values.push(value);
  }
  return operations.is_nil() ? values.finish() : process.badarg();
}

Term update_counter_or(Process& process, Term id, Term key, Term operations, Term fallback) {
  return with_table(process, id, Access::kWrite, [&](const Table& table) {
    if (!is_fit_default(table, fallback)) return fail_because(process, "default"_atom);
    if (table.is_bag()) return fail_because(process, "table_type"_atom);
    const auto absent = [&] { return fail_because(process, "badkey"_atom); };
    return update(process, table, key, fallback, absent, [&](Draft& draft) {
      if (operations.is_tuple()) return count(process, draft, operations.as_tuple());
      if (operations.is_list()) return count_each(process, draft, operations);
      return count(process, draft, std::array{size_term(table.options.key_index + 2), operations});
    });
  });
}

Term update_counter(Process& process, Term id, Term key, Term operations) {
  return update_counter_or(process, id, key, operations, Term::none());
}

Term set_element(Process& process, Draft& draft, Term change) {
  if (!is_tuple_of_size(change, 2)) return process.badarg();
  const std::optional<std::size_t> index = draft.index_of(change.as_tuple()[0]);
  if (!index) return Term::none();
  draft.set(*index, change.as_tuple()[1]);
  return boolean(true);
}

Term update_element_or(Process& process, Term id, Term key, Term changes, Term fallback) {
  return with_table(process, id, Access::kWrite, [&](const Table& table) {
    if (!is_fit_default(table, fallback)) return fail_because(process, "default"_atom);
    if (table.is_bag()) return process.badarg();
    const auto absent = [] { return boolean(false); };
    return update(process, table, key, fallback, absent, [&](Draft& draft) {
      if (changes.is_tuple()) return set_element(process, draft, changes);
      for (; changes.is_cons(); changes = changes.tail()) {
        if (set_element(process, draft, changes.head()).is_none()) return Term::none();
      }
      return changes.is_nil() ? boolean(true) : process.badarg();
    });
  });
}

Term update_element(Process& process, Term id, Term key, Term changes) {
  return update_element_or(process, id, key, changes, Term::none());
}

constexpr Builtin kRows[] = {
    ets_builtin<"update_counter", update_counter>(),
    ets_builtin<"update_counter", update_counter_or>(),
    ets_builtin<"update_element", update_element>(Type::kBoolean),
    ets_builtin<"update_element", update_element_or>(Type::kBoolean),
};

}  // namespace

std::span<const Builtin> ets_update_builtins() { return kRows; }

}  // namespace clause
