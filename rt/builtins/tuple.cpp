// The builtins on tuples.
#include "rt/builtins/portions.h"
#include "rt/term/bits.h"
#include "rt/term/construct.h"

namespace clause {
namespace {

// The index for a position, which counts from 1. Nothing, unless it is below `size`.
std::optional<std::size_t> index_below(Term position, std::size_t size) {
  const auto index = static_cast<std::size_t>(position.as_small() - 1);
  return position.is_small() && index < size ? std::optional(index) : std::nullopt;
}

std::optional<std::size_t> index_in(Term position, Term tuple) {
  return tuple.is_tuple() ? index_below(position, tuple.as_tuple().size()) : std::nullopt;
}

Unfilled allocate_charged(Caller& caller, std::size_t size) {
  charge_elements(caller, size);
  return allocate_tuple(caller.heap, size);
}

Term tuple_size(Caller& caller, Term tuple) {
  return tuple.is_tuple() ? size_term(tuple.as_tuple().size()) : caller.badarg();
}

Term tuple_or_binary_size(Caller& caller, Term term) {
  return term.is_bits() ? size_term(bit_size(term) / 8) : tuple_size(caller, term);
}

Term element(Caller& caller, Term position, Term tuple) {
  const std::optional<std::size_t> index = index_in(position, tuple);
  return index ? tuple.as_tuple()[*index] : caller.badarg();
}

Term set_element(Caller& caller, Term position, Term tuple, Term value) {
  const std::optional<std::size_t> index = index_in(position, tuple);
  if (!index) return caller.badarg();
  charge_elements(caller, tuple.as_tuple().size());
  return with_field(caller.heap, tuple, *index, value);
}

Term make_tuple_with(Caller& caller, Term size, Term filler, Term placements) {
  const std::optional<std::size_t> count = size_up_to(size, kMaxTupleSize);
  if (!count) return caller.badarg();
  const Unfilled tuple = allocate_charged(caller, *count);
  std::ranges::fill(tuple.fields, filler);
  for (; placements.is_cons() && is_tuple_of_size(placements.head(), 2); placements = placements.tail()) {
    const std::span<const Term> placement = placements.head().as_tuple();
    const std::optional<std::size_t> index = index_below(placement[0], *count);
    if (!index) break;
    tuple.fields[*index] = placement[1];
    caller.charge(1);
  }
  return placements.is_nil() ? tuple.term : caller.badarg();
}

Term make_tuple(Caller& caller, Term size, Term filler) {
  return make_tuple_with(caller, size, filler, Term::nil());
}

Term insert_element(Caller& caller, Term position, Term tuple, Term value) {
  if (!tuple.is_tuple()) return caller.badarg();
  const std::span<const Term> elements = tuple.as_tuple();
  const std::optional<std::size_t> index = index_below(position, elements.size() + 1);
  if (!index || elements.size() == kMaxTupleSize) return caller.badarg();
  return with_field_inserted(allocate_charged(caller, elements.size() + 1), elements, *index, value);
}

Term append_element(Caller& caller, Term tuple, Term value) {
  if (!tuple.is_tuple()) return caller.badarg();
  return insert_element(caller, size_term(tuple.as_tuple().size() + 1), tuple, value);
}

Term delete_element(Caller& caller, Term position, Term tuple) {
  const std::optional<std::size_t> index = index_in(position, tuple);
  if (!index) return caller.badarg();
  return with_field_removed(allocate_charged(caller, tuple.as_tuple().size() - 1), tuple.as_tuple(), *index);
}

// Puts the first `count` elements in front of `tail`, from the last on.
Term list_elements(Process& process, Term tuple, std::size_t count, Term tail) {
  const std::size_t taken = std::min(count, kPortionElements);
  charge_elements(process, taken);
  tail = list_from(process.heap, tuple.as_tuple().first(count).last(taken), tail);
  return taken == count ? tail : continue_later<list_elements>(process, tuple, count - taken, tail);
}

Term tuple_to_list(Process& process, Term tuple) {
  if (!tuple.is_tuple()) return process.badarg();
  return list_elements(process, tuple, tuple.as_tuple().size(), Term::nil());
}

Term list_to_tuple(Caller& caller, Term list) {
  const std::optional<std::size_t> length = list_length(list);
  if (!length || *length > kMaxTupleSize) return caller.badarg();
  const Unfilled tuple = allocate_charged(caller, *length);
  for (Term& field : tuple.fields) {
    field = list.head();
    list = list.tail();
  }
  return tuple.term;
}

constexpr Builtin kRows[] = {
    builtin<"erlang", "size", tuple_or_binary_size>(kPure, Type::kSmall),
    builtin<"erlang", "tuple_size", tuple_size>(kPure, Type::kSmall),
    builtin<"erlang", "element", element>(kPure),
    builtin<"erlang", "setelement", set_element>(kPure, Type::kTuple),
    builtin<"erlang", "make_tuple", make_tuple>(kPure, Type::kTuple),
    builtin<"erlang", "make_tuple", make_tuple_with>(kPure, Type::kTuple),
    builtin<"erlang", "append_element", append_element>(kPure, Type::kTuple),
    builtin<"erlang", "insert_element", insert_element>(kPure, Type::kTuple),
    builtin<"erlang", "delete_element", delete_element>(kPure, Type::kTuple),
    long_builtin<"erlang", "tuple_to_list", tuple_to_list>(Type::kList),
    builtin<"erlang", "list_to_tuple", list_to_tuple>(kPure, Type::kTuple),
};

}  // namespace

std::span<const Builtin> tuple_builtins() { return kRows; }

}  // namespace clause
