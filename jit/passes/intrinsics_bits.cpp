// Building bitstrings. Neighbouring integer segments of fixed sizes are packed into one small integer
// in registers, and the common shapes that this leaves have builtins that decode no segment types.
#include "jit/passes/rewriter.h"
#include "rt/term/bit_syntax.h"

namespace clause::passes {
namespace {

using namespace ir;

// A field of that width, or a whole bitstring if the width is 0.
struct Piece {
  Instr* value;
  std::int64_t width;
};

class Packer {
 public:
  explicit Packer(Rewriter& rewriter) : rewriter_(rewriter), graph_(rewriter.graph()) {}

  // What the segment would be as a piece, if it can be one.
  static std::optional<std::int64_t> width_of(std::span<Instr* const> segment) {
    const BitSegment type = BitSegment::decode(segment[0]->constant);
    const Term size = segment[2]->constant;
    if (type.type == BitSegment::Type::kBits && !type.has_size && std::has_single_bit(type.unit)) return 0;
    if (type.type != BitSegment::Type::kInteger || !size.is_small() || size.as_small() > BitField::kMaxWidth)
      return std::nullopt;
    const std::int64_t width = size.as_small() * type.unit;
    const bool fits = width > 0 && width <= BitField::kMaxWidth && (!type.is_little_endian || width % 8 == 0);
    return fits ? std::optional(width) : std::nullopt;
  }

  void add(std::span<Instr* const> segment) {
    const BitSegment type = BitSegment::decode(segment[0]->constant);
    const std::int64_t width = *width_of(segment);
    Instr* const value = segment[1];
    rewriter_.guard_type(value, width == 0 ? Type::kBits : Type::kSmall);
    if (width == 0) {
      Instr* const size = rewriter_.emit(Op::kField, {value}, field::kBitsSize);
      if (type.unit != 1)
        rewriter_.guard(
            rewriter_.emit(Op::kSame, {apply(Arithmetic::kAnd, size, type.unit - 1), graph_.small(0)}));
      pieces.push_back({value, 0});
    } else if (type.is_little_endian) {
      for (std::int64_t shift = 0; shift < width; shift += 8)
        add_field(apply(Arithmetic::kShiftRight, value, shift), 8);
    } else {
      add_field(value, width);
    }
  }

  std::vector<Piece> pieces;

 private:
  Instr* apply(Arithmetic operation, Instr* left, std::int64_t right) {
    return rewriter_.emit(Op::kSmall, operation, {left, graph_.small(right)});
  }

  void add_field(Instr* value, std::int64_t width) {
    Instr* const low_bits = apply(Arithmetic::kAnd, value, (std::int64_t{1} << width) - 1);
    if (pieces.empty() || pieces.back().width == 0 || pieces.back().width + width > BitField::kMaxWidth) {
      pieces.push_back({low_bits, width});
      return;
    }
    Piece& last = pieces.back();
    Instr* const shifted = apply(Arithmetic::kMultiply, last.value, std::int64_t{1} << width);
    last = {rewriter_.emit(Op::kSmall, Arithmetic::kOr, {shifted, low_bits}), last.width + width};
  }

  Rewriter& rewriter_;
  Graph& graph_;
};

}  // namespace

Instr* expand_bits_build(Rewriter& rewriter, const Instr& call) {
  // Nothing records that a field held a bignum, so this is left out of the later, more careful versions.
  if (call.builtin->name != Mfa{kInternalModule, "bits_build"_atom, 0} || !call.unwinds ||
      !rewriter.graph().omits_cold_paths) {
    return nullptr;
  }
  const std::span<Instr* const> segments = as_span(call.operands);
  for (std::size_t i = 0; i < segments.size(); i += kTermsPerSegment) {
    if (!Packer::width_of(segments.subspan(i))) return nullptr;
  }
  Packer packer(rewriter);
  for (std::size_t i = 0; i < segments.size(); i += kTermsPerSegment) packer.add(segments.subspan(i));

  Graph& graph = rewriter.graph();
  std::string shape = "bits_of";
  Values separate;
  Values general;
  for (const Piece& piece : packer.pieces) {
    shape += piece.width == 0 ? "_bits" : "_field";
    separate.push_back(piece.value);
    if (piece.width != 0) separate.push_back(graph.small(piece.width));
    general.insert(general.end(),
                   {graph.constant((piece.width == 0 ? BitSegment::whole() : BitSegment()).encode()),
                    piece.value, graph.small(piece.width)});
  }
  const Builtin* const special =
      find_builtin({kInternalModule, find_atom(shape), static_cast<std::uint32_t>(separate.size())});
  return special != nullptr ? rewriter.attempt(*special, separate) : rewriter.attempt(*call.builtin, general);
}

}  // namespace clause::passes
