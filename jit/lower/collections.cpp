// Making maps and binaries.
#include "jit/lower/lowering.h"
#include "rt/term/bit_syntax.h"
#include "rt/term/bits.h"
#include "rt/term/map.h"

namespace clause::lower {
namespace {

constexpr BitSegment kWholeBits = BitSegment::whole();

// A constant segment that is wider than this is built at run time, rather than kept as a literal.
constexpr std::int64_t kMaxFoldedSegmentBits = 1 << 16;

bool can_fold(std::span<Instr* const> segment) {
  if (!std::ranges::all_of(segment, &Instr::is_constant)) return false;
  const Term size = segment[2]->constant;
  return size.is_small() &&
         size.as_small() <= kMaxFoldedSegmentBits / BitSegment::decode(segment[0]->constant).unit;
}

// None if one is bad.
Term fold_segments(Heap& heap, std::span<Instr* const> segments) {
  std::vector<Term> terms;
  for (const Instr* part : segments) terms.push_back(part->constant);
  return build_bits(heap, terms);
}

}  // namespace

Instr* Lowering::map_expression(const ast::Map& map) {
  Instr* result = map.base == nullptr ? nullptr : value(*map.base);
  Values pairs;
  for (const ast::Association& association : map.associations) {
    pairs.push_back(value(*association.key));
    pairs.push_back(value(*association.value));
  }
  at(map.location);
  if (result == nullptr) return make_map(pairs);

  builder_.require(builder_.is(Type::kMap, result), error_block("badmap"_atom, result));
  for (std::size_t first = 0, end = 0; first < map.associations.size(); first = end) {
    const bool is_exact = map.associations[first].is_exact;
    while (end < map.associations.size() && map.associations[end].is_exact == is_exact) ++end;
    Values arguments = {result};
    arguments.insert(arguments.end(), &pairs[2 * first], pairs.data() + 2 * end);
    result = internal(is_exact ? "map_update"_atom : "map_put"_atom, arguments);
  }
  return result;
}

Instr* Lowering::make_map(Operands keys_and_values) {
  const bool is_constant = std::ranges::all_of(keys_and_values, &Instr::is_constant);
  // With constant keys the shape is known. Each value of that map is then its operand's position.
  std::vector<MapEntry> entries;
  for (std::size_t i = 0; i < keys_and_values.size(); i += 2) {
    if (!keys_and_values[i]->is_constant()) return query("map_build"_atom, keys_and_values);
    const Term position = Term::small(static_cast<std::int64_t>(i + 1));
    entries.push_back(
        {keys_and_values[i]->constant, is_constant ? keys_and_values[i + 1]->constant : position});
  }
  Heap heap;
  const Term shape = map_from_entries(heap, entries);
  if (is_constant) return literal(shape);
  if (!is_flat_map(shape)) return query("map_build"_atom, keys_and_values);

  Values fields = {literal(shape.fields()[0])};
  for (const Term position : flat_map_values(shape)) {
    fields.push_back(keys_and_values[static_cast<std::size_t>(position.as_small())]);
  }
  return builder_.make_boxed(Kind::kFlatMap, fields);
}

Instr* Lowering::binary_expression(const ast::Binary& binary, Instr* start) {
  Heap heap;
  Values segments;
  const auto add_whole = [&](Instr* bits) {
    segments.insert(segments.end(), {constant(kWholeBits.encode()), bits, builder_.small(0)});
  };
  if (start != nullptr) add_whole(start);

  bool is_constant = start == nullptr;
  for (const ast::Segment& segment : binary.segments) {
    const auto* string = segment.value->try_as<ast::String>();
    Instr* const content = string == nullptr ? value(*segment.value) : nullptr;
    Instr* const size =
        segment.size != nullptr ? value(*segment.size) : builder_.small(default_size(segment.type));
    Values parts;
    if (string == nullptr) parts = {constant(segment.type.encode()), content, size};
    for (const char32_t character : string == nullptr ? std::span<const char32_t>() : string->characters) {
      parts.insert(parts.end(), {constant(segment.type.encode()), builder_.small(character), size});
    }
    const bool is_foldable = parts.empty() || can_fold(ir::as_span(parts).first(kTermsPerSegment));
    is_constant = is_constant && is_foldable;
    // A string stays one segment, so that an error gives the position that the source has.
    const Term text =
        string != nullptr && is_foldable ? fold_segments(heap, ir::as_span(parts)) : Term::none();
    text.is_none() ? static_cast<void>(segments.insert(segments.end(), parts.begin(), parts.end()))
                   : add_whole(literal(text));
  }
  if (const Term folded = is_constant ? fold_segments(heap, ir::as_span(segments)) : Term::none();
      !folded.is_none()) {
    return literal(folded);
  }
  at(binary.location);
  return internal("bits_build"_atom, segments);
}

Instr* Lowering::append_bits(Instr* start, Instr* more) {
  Instr* const whole = constant(kWholeBits.encode());
  return internal("bits_build"_atom, {whole, start, builder_.small(0), whole, more, builder_.small(0)});
}

}  // namespace clause::lower
