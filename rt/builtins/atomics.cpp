// What OTP's modules atomics and counters stand on: shared arrays of 64-bit integers, which wrap round.
#include <cstdlib>

#include "rt/builtins/builtin.h"
#include "rt/builtins/sizes.h"
#include "rt/executor/mail.h"
#include "rt/runtime.h"
#include "rt/term/map.h"
#include "rt/term/number.h"
#include "rt/term/resource.h"

namespace clause {
namespace {

using Cell = std::atomic<std::uint64_t>;

// 32 GB. A larger array is a system_limit.
constexpr std::size_t kMaxCells = std::size_t{1} << 32;
constexpr std::size_t kCellsPerCacheLine = 64 / sizeof(Cell);

// Rows of `size` cells. Atomics have one row. Counters with write_concurrency have one for each worker, a
// cache line apart, and a counter's value is the sum of its column.
class CellArray final : public Resource {
 public:
  enum class Use : std::uint8_t { kUnsigned, kSigned, kCounters };
  struct Shape {
    Use use;
    std::size_t size;
    std::size_t row_count = 1;

    std::size_t row_cells() const { return row_count == 1 ? size : size + kCellsPerCacheLine; }
    std::size_t bytes() const { return row_count * row_cells() * sizeof(Cell); }
  };

  // Takes over `cells`, which is from calloc.
  CellArray(const Shape& own_shape, Cell* cells) : shape(own_shape), cells_(cells, std::free) {}

  Cell& cell(std::size_t index, std::size_t row = 0) { return cells_.get()[row * shape.row_cells() + index]; }

  const Shape shape;

 private:
  std::unique_ptr<Cell, void (*)(void*)> cells_;
};
using enum CellArray::Use;

Term make_array(Process& process, Term size, CellArray::Use use, std::size_t row_count) {
  if (!size.is_integer() || size == Term::small(0) || IntegerView(size).is_negative())
    return process.badarg();
  const std::optional<std::size_t> count = size_up_to(size, kMaxCells / row_count);
  if (!count) return process.system_limit();
  const CellArray::Shape shape{use, *count, row_count};
  // The pages of a large one cost nothing until they are written.
  auto* const cells = static_cast<Cell*>(std::calloc(shape.bytes(), 1));
  if (cells == nullptr) return process.system_limit();
  return make_resource<CellArray>(process.heap, new_reference_number(process), shape.bytes(), shape, cells);
}

// One element of an array, or of none if an argument was bad.
struct Element {
  CellArray* array = nullptr;
  std::size_t index = 0;

  Cell& cell(std::size_t row = 0) const { return array->cell(index, row); }

  Term term_of(Heap& heap, std::uint64_t bits) const {
    return array->shape.use == kUnsigned ? make_unsigned(heap, bits)
                                         : make_integer(heap, static_cast<std::int64_t>(bits));
  }

  // Nothing, unless there is an element and it can hold the value.
  std::optional<std::uint64_t> bits_of(Term value) const {
    if (array == nullptr) return std::nullopt;
    if (array->shape.use == kUnsigned) return to_uint64(value);
    return to_int64(value);
  }

  // An increment may be of either kind, whichever the array is.
  std::optional<std::uint64_t> bits_of_increment(Term value) const {
    if (array == nullptr) return std::nullopt;
    if (value.is_small()) return value.as_small();
    if (const std::optional<std::int64_t> bits = to_int64(value)) return bits;
    return to_uint64(value);
  }
};

CellArray* array_of(Term reference, bool is_of_counters) {
  auto* const array = resource_of<CellArray>(reference);
  return array != nullptr && (array->shape.use == kCounters) == is_of_counters ? array : nullptr;
}

Element element_of(Term reference, Term position, bool is_of_counters = false) {
  CellArray* const array = array_of(reference, is_of_counters);
  const std::size_t found = array == nullptr ? 0 : size_up_to(position, array->shape.size).value_or(0);
  return found == 0 ? Element() : Element{array, found - 1};
}

// The lowest bit of `options` says whether it is signed.
Term new_atomics(Process& process, Term size, Term options) {
  if (!options.is_small()) return process.badarg();
  return make_array(process, size, (options.as_small() & 1) != 0 ? kSigned : kUnsigned, 1);
}

Term new_counters(Process& process, Term size) {
  return make_array(process, size, kCounters, process.runtime.executor().worker_count());
}

std::uint64_t sum_from_row(const Element& element, std::size_t first_row) {
  std::uint64_t sum = 0;
  for (std::size_t row = first_row; row < element.array->shape.row_count; ++row) sum += element.cell(row);
  return sum;
}

template <bool kIsOfCounters>
Term get(Caller& caller, Term reference, Term position) {
  const Element element = element_of(reference, position, kIsOfCounters);
  return element.array == nullptr ? caller.badarg() : element.term_of(caller.heap, sum_from_row(element, 0));
}

// One store, so that a reader of a counter sees either the old sum or the new.
template <bool kIsOfCounters>
Term put(Caller& caller, Term reference, Term position, Term value) {
  const Element element = element_of(reference, position, kIsOfCounters);
  const std::optional<std::uint64_t> bits = element.bits_of(value);
  if (!bits) return caller.badarg();
  element.cell() = *bits - sum_from_row(element, 1);
  return "ok"_atom;
}

template <bool kIsOfCounters>
Term add(Process& process, Term reference, Term position, Term increment) {
  const Element element = element_of(reference, position, kIsOfCounters);
  const std::optional<std::uint64_t> bits = element.bits_of_increment(increment);
  if (!bits) return process.badarg();
  element.cell(kIsOfCounters ? process.worker->index : 0) += *bits;
  return "ok"_atom;
}

Term add_get(Caller& caller, Term reference, Term position, Term increment) {
  const Element element = element_of(reference, position);
  const std::optional<std::uint64_t> bits = element.bits_of_increment(increment);
  return bits ? element.term_of(caller.heap, element.cell() += *bits) : caller.badarg();
}

Term exchange(Caller& caller, Term reference, Term position, Term value) {
  const Element element = element_of(reference, position);
  const std::optional<std::uint64_t> bits = element.bits_of(value);
  return bits ? element.term_of(caller.heap, element.cell().exchange(*bits)) : caller.badarg();
}

Term compare_exchange(Caller& caller, Term reference, Term position, Term expected, Term desired) {
  const Element element = element_of(reference, position);
  std::optional<std::uint64_t> found = element.bits_of(expected);
  const std::optional<std::uint64_t> bits = element.bits_of(desired);
  if (!found || !bits) return caller.badarg();
  return element.cell().compare_exchange_strong(*found, *bits) ? "ok"_atom
                                                               : element.term_of(caller.heap, *found);
}

template <bool kIsOfCounters>
Term info(Caller& caller, Term reference) {
  CellArray* const array = array_of(reference, kIsOfCounters);
  if (array == nullptr) return caller.badarg();
  const Element any{array};
  const std::uint64_t least = array->shape.use == kUnsigned ? 0 : std::uint64_t{1} << 63;
  const MapEntry entries[] = {{"size"_atom, size_term(array->shape.size)},
                              {"memory"_atom, size_term(sizeof(CellArray) + array->shape.bytes())},
                              {"min"_atom, any.term_of(caller.heap, least)},
                              {"max"_atom, any.term_of(caller.heap, least - 1)}};
  return map_from_entries(caller.heap, std::span(entries).first(kIsOfCounters ? 2 : 4));
}

constexpr Builtin kRows[] = {
    builtin<"erts_internal", "atomics_new", new_atomics>(kImpure, Type::kReference),
    builtin<"atomics", "get", get<false>>(kReads, Type::kInteger),
    builtin<"atomics", "put", put<false>>(kImpure, Type::kOtherAtom),
    builtin<"atomics", "add", add<false>>(kImpure, Type::kOtherAtom),
    builtin<"atomics", "add_get", add_get>(kImpure, Type::kInteger),
    builtin<"atomics", "exchange", exchange>(kImpure, Type::kInteger),
    builtin<"atomics", "compare_exchange", compare_exchange>(kImpure),
    builtin<"atomics", "info", info<false>>(kReads),
    builtin<"erts_internal", "counters_new", new_counters>(kImpure, Type::kReference),
    builtin<"erts_internal", "counters_get", get<true>>(kReads, Type::kInteger),
    builtin<"erts_internal", "counters_put", put<true>>(kImpure, Type::kOtherAtom),
    builtin<"erts_internal", "counters_add", add<true>>(kImpure, Type::kOtherAtom),
    builtin<"erts_internal", "counters_info", info<true>>(kReads),
};

}  // namespace

std::span<const Builtin> atomics_builtins() { return kRows; }

}  // namespace clause
