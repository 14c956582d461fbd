// The builtins that make, read and change maps: the native part of the module maps, and the map syntax.
#include <vector>

#include "rt/builtins/portions.h"
#include "rt/term/map.h"

namespace clause {
namespace {

Term badmap(Caller& caller, Term term) { return caller.fail("badmap"_atom, term); }

Term unless_key_is_missing(Caller& caller, Term result, Term key) {
  return result.is_none() ? caller.fail("badkey"_atom, key) : result;
}

Term size(Caller& caller, Term map) { return map.is_map() ? size_term(map_size(map)) : badmap(caller, map); }

Term get(Caller& caller, Term key, Term map) {
  return map.is_map() ? unless_key_is_missing(caller, map_find(map, key), key) : badmap(caller, map);
}

Term is_key(Caller& caller, Term key, Term map) {
  return map.is_map() ? boolean(!map_find(map, key).is_none()) : badmap(caller, map);
}

Term find(Caller& caller, Term key, Term map) {
  if (!map.is_map()) return badmap(caller, map);
  const Term value = map_find(map, key);
  return value.is_none() ? "error"_atom : tuple_of(caller.heap, "ok"_atom, value);
}

Term put(Caller& caller, Term key, Term value, Term map) {
  return map.is_map() ? map_put(caller.heap, map, key, value) : badmap(caller, map);
}

Term update(Caller& caller, Term key, Term value, Term map) {
  if (!map.is_map()) return badmap(caller, map);
  return unless_key_is_missing(caller, map_update(caller.heap, map, key, value), key);
}

Term remove(Caller& caller, Term key, Term map) {
  return map.is_map() ? map_remove(caller.heap, map, key) : badmap(caller, map);
}

Term take(Caller& caller, Term key, Term map) {
  if (!map.is_map()) return badmap(caller, map);
  const Term value = map_find(map, key);
  return value.is_none() ? "error"_atom : tuple_of(caller.heap, value, map_remove(caller.heap, map, key));
}

Term merge(Caller& caller, Term left, Term right) {
  if (!left.is_map()) return badmap(caller, left);
  if (!right.is_map()) return badmap(caller, right);
  charge_elements(caller, std::min(map_size(left), map_size(right)));
  return map_merge(caller.heap, left, right);
}

// Puts the list's entries in `map`, which is none at first. They are keys if there is a `value` for
// them all, and pairs if that is none.
Term put_elements(Process& process, Term list, Term value, Term map) {
  const ListStop stop = skip_portion(process, list);
  if (!stop.is_early() && !stop.rest.is_nil()) return process.badarg();
  std::array<MapEntry, kMaxFlatMapSize> few;
  std::vector<MapEntry> many(stop.passed > few.size() ? stop.passed : 0);
  const std::span<MapEntry> entries(many.empty() ? few.data() : many.data(), stop.passed);
  for (MapEntry& entry : entries) {
    const Term element = std::exchange(list, list.tail()).head();
    if (value.is_none() && !is_tuple_of_size(element, 2)) return process.badarg();
    entry =
        value.is_none() ? MapEntry{element.as_tuple()[0], element.as_tuple()[1]} : MapEntry{element, value};
  }
  process.charge(entries.size());
  const Term made = map_from_entries(process.heap, entries);
  map = map.is_none() ? made : map_merge(process.heap, map, made);
  return stop.is_early() ? continue_later<put_elements>(process, list, value, map) : map;
}

Term from_list(Process& process, Term pairs) {
  return put_elements(process, pairs, Term::none(), Term::none());
}
Term from_keys(Process& process, Term keys, Term value) {
  return put_elements(process, keys, value, Term::none());
}

Term lookup(Caller& /*caller*/, Term map, Term key) { return map_find(map, key); }

// (K1, V1, ...)
Term build(Caller& caller, std::span<const Term> arguments) {
  return map_from_entries(caller.heap, as_entries(arguments));
}

// (Map, K1, V1, ...)
Term put_all(Caller& caller, std::span<const Term> arguments) {
  const std::span<const MapEntry> entries = as_entries(arguments.subspan(1));
  if (entries.size() == 1) return map_put(caller.heap, arguments[0], entries[0].key, entries[0].value);
  return map_put_all(caller.heap, arguments[0], entries);
}

// (Map, K1, V1, ...)
Term update_all(Caller& caller, std::span<const Term> arguments) {
  const Term map = arguments[0];
  const std::span<const MapEntry> entries = as_entries(arguments.subspan(1));
  const Term result = entries.size() == 1 ? map_update(caller.heap, map, entries[0].key, entries[0].value)
                                          : map_update_all(caller.heap, map, entries);
  if (!result.is_none()) return result;
  const auto is_missing = [map](const MapEntry& entry) { return map_find(map, entry.key).is_none(); };
  return caller.fail("badkey"_atom, std::ranges::find_if(entries, is_missing)->key);
}

constexpr Builtin kRows[] = {
    builtin<"erlang", "map_size", size>(kPure, Type::kSmall),
    builtin<"erlang", "map_get", get>(kPure),
    builtin<"erlang", "is_map_key", is_key>(kPure, Type::kBoolean),
    builtin<"maps", "get", get>(kPure),
    builtin<"maps", "is_key", is_key>(kPure, Type::kBoolean),
    builtin<"maps", "find", find>(kPure, Type::kTuple | Type::kOtherAtom),
    builtin<"maps", "put", put>(kPure, Type::kMap),
    builtin<"maps", "update", update>(kPure, Type::kMap),
    builtin<"maps", "remove", remove>(kPure, Type::kMap),
    builtin<"maps", "take", take>(kPure, Type::kTuple | Type::kOtherAtom),
    builtin<"maps", "merge", merge>(kPure, Type::kMap),
    long_builtin<"maps", "from_list", from_list>(Type::kMap),
    long_builtin<"maps", "from_keys", from_keys>(Type::kMap),
    builtin<"$clause", "map_lookup", lookup>(kPure, Type::kAny | Type::kNone),
    builtin<"$clause", "map_build", build>(kPure, Type::kMap),
    builtin<"$clause", "map_put", put_all>(kPure, Type::kMap),
    builtin<"$clause", "map_update", update_all>(kPure, Type::kMap),
};

}  // namespace

std::span<const Builtin> map_builtins() { return kRows; }

}  // namespace clause
