// Map iterators, as the module maps defines them. An iterator is one of:
//
//   none
//   {Key, Value, Iterator}
//   [Keys | Map]     the given keys, in their order
//   [Start | Map]    every entry from the hash prefix Start on, in the order of MapEntries; 0 at first
#include "rt/builtins/builtin.h"
#include "rt/builtins/sizes.h"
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

Term step_by_hash(Heap& heap, Term start, Term map) {
  ChainBuilder chain(heap);
  Term last_key = Term::none();
  std::size_t count = 0;
  for (const MapEntry entry : entries_from(start, map)) {
    // A step cannot end between two keys with the same prefix.
    if (count++ >= kEntriesPerStep && hash_prefix(entry.key) != hash_prefix(last_key))
      return chain.finish(cons(heap, hash_prefix(entry.key), map));
    chain.push(entry);
    last_key = entry.key;
  }
  return chain.finish();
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

Term pairs_from(Caller& caller, Term start, Term map, Term tail) {
  charge_elements(caller, map_size(map));
  ListBuilder pairs(caller.heap);
  for (const auto [key, value] : entries_from(start, map)) pairs.push(tuple_of(caller.heap, key, value));
  return pairs.finish(tail);
}

// `mode` is the atom iterator, or a list to put the pairs in front of.
Term map_next(Caller& caller, Term position, Term map, Term mode) {
  if (mode.is_list() && map.is_map() && is_start_in(position, map))
    return pairs_from(caller, position, map, mode);
  const Term next = mode == "iterator"_atom ? step(caller.heap, position, map) : Term::none();
  return next.is_none() ? caller.badarg() : next;
}

Term generator_pairs(Caller& caller, Term source) {
  if (source.is_map()) return pairs_from(caller, Term::small(0), source, Term::nil());
  ListBuilder pairs(caller.heap);
  for (Term iterator = source; iterator != "none"_atom;) {
    if (iterator.is_cons()) {
      iterator = step(caller.heap, iterator.head(), iterator.tail());
    } else if (is_tuple_of_size(iterator, 3)) {
      pairs.push(tuple_from(caller.heap, iterator.as_tuple().first(2)));
      iterator = iterator.as_tuple()[2];
    } else {
      return caller.fail("bad_generator"_atom, source);
    }
  }
  return pairs.finish();
}

constexpr Builtin kRows[] = {
    builtin<"erts_internal", "map_next", map_next>(kPure, Type::kTuple | Type::kOtherAtom | Type::kList),
    builtin<"$clause", "map_pairs", generator_pairs>(kPure, Type::kList),
};

}  // namespace

std::span<const Builtin> map_iteration_builtins() { return kRows; }

}  // namespace clause
