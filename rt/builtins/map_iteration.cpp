// Listing a map, and map iterators as the module maps defines them. An iterator is one of:
//
//   none
//   {Key, Value, Iterator}
//   [Keys | Map]     the given keys, in their order
//   [Start | Map]    every entry from the hash prefix Start on, in the order of MapEntries; 0 at first
#include "rt/builtins/portions.h"
#include "rt/term/hash.h"
#include "rt/term/map.h"

namespace clause {
namespace {

// Few enough to stay in the cache until they are used, and enough to pay for finding the place again.
constexpr std::size_t kEntriesPerStep = 64;
static_assert(kEntriesPerStep >= kMaxFlatMapSize, "a flat map takes one step");

// Leaves of a hash what a small integer holds.
constexpr int kPrefixShift = 4;

Term hash_prefix(Term key) { return size_term(hash_term(key) >> kPrefixShift); }

// Builds {Key, Value, Next} tuples from the first on.
class ChainBuilder {
 public:
  explicit ChainBuilder(Heap& heap) : heap_(heap) {}
  ChainBuilder(const ChainBuilder&) = delete;
  ChainBuilder& operator=(const ChainBuilder&) = delete;

  void push(MapEntry entry) {
    const Unfilled link = allocate_tuple(heap_, 3);
    link.fields[0] = entry.key;
    link.fields[1] = entry.value;
    *std::exchange(open_next_, &link.fields[2]) = link.term;
  }

  Term finish(Term rest = "none"_atom) {
    *open_next_ = rest;
    return first_;
  }

 private:
  Heap& heap_;
  Term first_ = Term::none();
  Term* open_next_ = &first_;
};

bool is_start_in(Term start, Term map) {
  return start == Term::small(0) || (start.is_small() && start.as_small() > 0 && !is_flat_map(map));
}

MapEntries entries_from(Term start, Term map) {
  return is_flat_map(map) ? MapEntries(map)
                          : MapEntries(map, static_cast<Word>(start.as_small()) << kPrefixShift);
}

// Visits about `count` entries. Gives the start of those that are left, or none if that was all.
[[gnu::always_inline]] inline Term visit_entries(Term start, Term map, std::size_t count, auto visit) {
  Term last_key = Term::none();
  std::size_t visited = 0;
  for (const MapEntry entry : entries_from(start, map)) {
    // It cannot stop between two keys with the same prefix.
    if (visited++ >= count && hash_prefix(entry.key) != hash_prefix(last_key)) return hash_prefix(entry.key);
    visit(entry);
    last_key = entry.key;
  }
  return Term::none();
}

Term step_by_hash(Heap& heap, Term start, Term map) {
  ChainBuilder chain(heap);
  const Term next = visit_entries(start, map, kEntriesPerStep, [&](MapEntry entry) { chain.push(entry); });
  return next.is_none() ? chain.finish() : chain.finish(cons(heap, next, map));
}

// Gives none if `keys` is not a list of the map's keys.
Term step_by_keys(Heap& heap, Term keys, Term map) {
  ChainBuilder chain(heap);
  for (std::size_t count = 0; keys.is_cons(); keys = keys.tail()) {
    if (count++ == kEntriesPerStep) return chain.finish(cons(heap, keys, map));
    const Term value = map_find(map, keys.head());
    if (value.is_none()) return value;
    chain.push({keys.head(), value});
  }
  return keys.is_nil() ? chain.finish() : Term::none();
}

// The next links of the iterator [Position | Map], or none if it is not one.
Term step(Heap& heap, Term position, Term map) {
  if (!map.is_map()) return Term::none();
  return is_start_in(position, map) ? step_by_hash(heap, position, map) : step_by_keys(heap, position, map);
}

Term key_of(Heap& /*heap*/, MapEntry entry) { return entry.key; }
Term value_of(Heap& /*heap*/, MapEntry entry) { return entry.value; }
Term pair_of(Heap& heap, MapEntry entry) { return tuple_of(heap, entry.key, entry.value); }

template <Term Element(Heap&, MapEntry)>
Term list_entries(Process& process, Term start, Term map, Term tail, Term open) {
  Heap& heap = process.heap;
  charge_elements(process, std::min(map_size(map), kPortionElements));
  ListBuilder list(heap);
  const Term next =
      visit_entries(start, map, kPortionElements, [&](MapEntry entry) { list.push(Element(heap, entry)); });
  if (next.is_none()) return close_open_list(heap, open, list.finish(tail));
  return continue_later<list_entries<Element>>(process, next, map, tail,
                                               extend_open_list(heap, open, list.finish()));
}

template <Term Element(Heap&, MapEntry)>
Term list_onto(Process& process, Term start, Term map, Term tail) {
  if (!is_flat_map(map)) return list_entries<Element>(process, start, map, tail, Term::nil());
  const std::span<const Term> keys = flat_map_keys(map);
  const std::span<const Term> values = flat_map_values(map);
  return make_list(
      process.heap, keys.size(), [&](std::size_t i) { return Element(process.heap, {keys[i], values[i]}); },
      tail);
}

template <Term Element(Heap&, MapEntry)>
Term list_map(Process& process, Term map) {
  if (!map.is_map()) return process.fail("badmap"_atom, map);
  return list_onto<Element>(process, Term::small(0), map, Term::nil());
}

// `mode` is the atom iterator, or a list to put the pairs in front of.
Term map_next(Process& process, Term position, Term map, Term mode) {
  if (mode.is_list() && map.is_map() && is_start_in(position, map))
    return list_onto<pair_of>(process, position, map, mode);
  const Term next = mode == "iterator"_atom ? step(process.heap, position, map) : Term::none();
  return next.is_none() ? process.badarg() : next;
}

Term generator_pairs(Process& process, Term source) {
  if (source.is_map()) return list_map<pair_of>(process, source);
  ListBuilder pairs(process.heap);
  for (Term iterator = source; iterator != "none"_atom;) {
    if (iterator.is_cons()) {
      charge_elements(process, kEntriesPerStep);
      iterator = step(process.heap, iterator.head(), iterator.tail());
    } else if (is_tuple_of_size(iterator, 3)) {
      pairs.push(tuple_from(process.heap, iterator.as_tuple().first(2)));
      iterator = iterator.as_tuple()[2];
    } else {
      return process.fail("bad_generator"_atom, source);
    }
  }
  return pairs.finish();
}

constexpr Builtin kRows[] = {
    long_builtin<"maps", "keys", list_map<key_of>>(Type::kList),
    long_builtin<"maps", "values", list_map<value_of>>(Type::kList),
    long_builtin<"erts_internal", "map_next", map_next>(Type::kTuple | Type::kOtherAtom | Type::kList),
    long_builtin<"$clause", "map_pairs", generator_pairs>(Type::kList),
};

}  // namespace

std::span<const Builtin> map_iteration_builtins() { return kRows; }

}  // namespace clause
