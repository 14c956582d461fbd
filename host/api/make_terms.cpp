// clause.h: the functions that give a term.
#include <cmath>

#include "host/api/arena.h"
#include "rt/term/bits.h"
#include "rt/term/copy.h"
#include "rt/term/identifier.h"
#include "rt/term/map.h"
#include "rt/term/number.h"
#include "rt/term/text.h"
#include "rt/term/walk.h"

using namespace clause;

namespace {

constexpr Term kFailed = Term::none();

// Calls `make` with the heap and the unwrapped `parts`, if all is in order.
template <typename Make>
CLAUSE_Term give(CLAUSE_Arena* arena, Make make, std::same_as<CLAUSE_Term> auto... parts) noexcept {
  if (!is_usable(arena) || (arena->unwrap(parts).is_none() || ...)) return {};
  return arena->wrap(make(arena->heap(), arena->unwrap(parts)...));
}

// Whether it means the same in every runtime.
bool is_plain_data(Term term) {
  bool is_plain = true;
  walk_slots(std::span<const Term>(&term, 1), [&](Term part) -> std::span<const Term> {
    is_plain = is_plain && !part.is_pid() && !part.is_port() && !part.is_reference() && !part.is_fun();
    if (!is_plain || part.is_immediate()) return {};
    if (part.is_cons()) return cell_slots(part);
    return part.header().holds_terms() ? part.fields() : std::span<const Term>();
  });
  return is_plain;
}

}  // namespace

CLAUSE_Term CLAUSE_copy_v1(CLAUSE_Arena* to, CLAUSE_Arena* from, CLAUSE_Term term) {
  return give(to, [=](Heap& heap) {
    const Term source = is_usable(from) ? from->unwrap(term) : kFailed;
    if (source.is_none() || (&from->runtime() != &to->runtime() && !is_plain_data(source))) return kFailed;
    return copy_term(source, heap);
  });
}

CLAUSE_Term CLAUSE_make_int64_v1(CLAUSE_Arena* arena, int64_t value) {
  return give(arena, [=](Heap& heap) { return make_integer(heap, value); });
}

CLAUSE_Term CLAUSE_make_uint64_v1(CLAUSE_Arena* arena, uint64_t value) {
  return give(arena, [=](Heap& heap) { return make_unsigned(heap, value); });
}

CLAUSE_Term CLAUSE_make_integer_v1(CLAUSE_Arena* arena, const char* digits, int base) {
  return give(arena, [=](Heap& heap) {
    if (digits == nullptr || base < kMinBase || base > kMaxBase) return kFailed;
    const Term integer = parse_integer(heap, digits, base);
    return integer.is_integer() ? integer : kFailed;
  });
}

CLAUSE_Term CLAUSE_make_float_v1(CLAUSE_Arena* arena, double value) {
  return give(arena, [=](Heap& heap) { return std::isfinite(value) ? make_float(heap, value) : kFailed; });
}

CLAUSE_Term CLAUSE_make_atom_v1(CLAUSE_Arena* arena, const char* name) {
  return give(arena, [=](Heap& /*heap*/) { return host::atom_from_host(name); });
}

CLAUSE_Term CLAUSE_make_binary_v1(CLAUSE_Arena* arena, const void* bytes, size_t size) {
  return give(arena, [=](Heap& heap) {
    if ((bytes == nullptr && size != 0) || size > kMaxByteSize) return kFailed;
    return make_binary(heap, std::string_view(size == 0 ? "" : static_cast<const char*>(bytes), size));
  });
}

CLAUSE_Term CLAUSE_make_string_v1(CLAUSE_Arena* arena, const char* text, size_t size) {
  return give(arena, [=](Heap& heap) {
    if (size == 0) return Term::nil();
    return text != nullptr && utf8_length({text, size}) ? make_string(heap, {text, size}) : kFailed;
  });
}

CLAUSE_Term CLAUSE_make_list_v1(CLAUSE_Arena* arena, const CLAUSE_Term* elements, size_t count) {
  return give(arena, [=](Heap& heap) {
    const auto terms = arena->unwrap_all(elements, count);
    return terms ? list_from(heap, *terms) : kFailed;
  });
}

CLAUSE_Term CLAUSE_make_cons_v1(CLAUSE_Arena* arena, CLAUSE_Term head, CLAUSE_Term tail) {
  return give(arena, cons, head, tail);
}

CLAUSE_Term CLAUSE_make_tuple_v1(CLAUSE_Arena* arena, const CLAUSE_Term* elements, size_t count) {
  return give(arena, [=](Heap& heap) {
    const auto terms = count <= kMaxTupleSize ? arena->unwrap_all(elements, count) : std::nullopt;
    return terms ? tuple_from(heap, *terms) : kFailed;
  });
}

CLAUSE_Term CLAUSE_make_map_v1(CLAUSE_Arena* arena, const CLAUSE_Term* keys, const CLAUSE_Term* values,
                               size_t count) {
  return give(arena, [=](Heap& heap) {
    const auto key_terms = arena->unwrap_all(keys, count);
    const auto value_terms = arena->unwrap_all(values, count);
    if (!key_terms || !value_terms) return kFailed;
    std::vector<MapEntry> entries(count);
    for (std::size_t i = 0; i < count; ++i) entries[i] = {(*key_terms)[i], (*value_terms)[i]};
    return map_from_entries(heap, entries);
  });
}

CLAUSE_Term CLAUSE_make_pid_v1(CLAUSE_Arena* arena, uint64_t number) {
  return give(arena, [=](Heap& /*heap*/) {
    return number <= kMaxIdentity && arena->has_issued(Term::pid(number)) ? Term::pid(number) : kFailed;
  });
}

CLAUSE_Term CLAUSE_element_v1(CLAUSE_Arena* arena, CLAUSE_Term tuple, size_t index) {
  const auto take = [=](Heap& /*heap*/, Term whole) {
    return whole.is_tuple() && index < whole.as_tuple().size() ? whole.as_tuple()[index] : kFailed;
  };
  return give(arena, take, tuple);
}

CLAUSE_Term CLAUSE_head_v1(CLAUSE_Arena* arena, CLAUSE_Term list) {
  return give(arena, [](Heap& /*heap*/, Term cell) { return cell.is_cons() ? cell.head() : kFailed; }, list);
}

CLAUSE_Term CLAUSE_tail_v1(CLAUSE_Arena* arena, CLAUSE_Term list) {
  return give(arena, [](Heap& /*heap*/, Term cell) { return cell.is_cons() ? cell.tail() : kFailed; }, list);
}

CLAUSE_Term CLAUSE_map_get_v1(CLAUSE_Arena* arena, CLAUSE_Term map, CLAUSE_Term key) {
  const auto find = [](Heap& /*heap*/, Term whole, Term wanted) {
    return whole.is_map() ? map_find(whole, wanted) : kFailed;
  };
  return give(arena, find, map, key);
}

CLAUSE_Term CLAUSE_map_to_list_v1(CLAUSE_Arena* arena, CLAUSE_Term map) {
  const auto list_entries = [](Heap& heap, Term whole) {
    if (!whole.is_map()) return kFailed;
    ListBuilder pairs(heap);
    for (const auto [key, value] : sorted_map_entries(whole)) pairs.push(tuple_of(heap, key, value));
    return pairs.finish();
  };
  return give(arena, list_entries, map);
}
