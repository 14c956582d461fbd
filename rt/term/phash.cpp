// The older portable hash: a polynomial over a term's bytes, with a multiplier for each sort of term.
#include "rt/term/bits.h"
#include "rt/term/fun.h"
#include "rt/term/iolist.h"
#include "rt/term/number.h"
#include "rt/term/portable_hash.h"
#include "rt/term/type.h"
#include "rt/term/walk.h"

namespace clause {
namespace {

constexpr std::uint32_t kTextFactor = 268440163;
constexpr std::uint32_t kDigitFactor = 268439161;
constexpr std::uint32_t kPositiveFactor = 268435459;
constexpr std::uint32_t kNegativeFactor = 268436141;
constexpr std::uint32_t kPidFactor = 268438633;
constexpr std::uint32_t kFloatFactor = 268437017;
constexpr std::uint32_t kListFactor = 268437511;
constexpr std::uint32_t kTupleFactor = 268439627;
constexpr std::uint32_t kClosureFactor = 268440479;
constexpr std::uint32_t kExportFactor = 268440577;
constexpr std::uint32_t kTrailingBitsFactor = 268440581;
constexpr std::uint32_t kMapFactor = 268440593;
constexpr std::uint32_t kMapOffset = 268440611;

class Hasher {
 public:
  std::uint32_t run(Term term) {
    add_outside(term);
    while (!open_.empty()) {
      Container& container = open_.back();
      if (container.rest.empty()) {
        step(container.closing_factor, container.closing_addend);
        open_.pop_back();
        continue;
      }
      const Term part = container.rest.front();
      container.rest = container.rest.subspan(1);
      const bool is_in_list = container.closing_factor == kListFactor;
      const bool is_tail = is_in_list && container.rest.empty();
      if (is_tail && part.is_cons()) {
        // A list closes once, after its last tail.
        container.rest = cell_slots(part);
      } else if (is_in_list && !is_tail && is_byte(part)) {
        step(kDigitFactor, part.as_small());
      } else {
        add_outside(part);
      }
    }
    return hash_;
  }

 private:
  // A term whose parts are being added, and the step that follows them.
  struct Container {
    std::span<const Term> rest;
    std::uint32_t closing_factor = 1;
    std::size_t closing_addend = 0;
  };

  void step(std::uint32_t factor, Word addend = 0) {
    hash_ = hash_ * factor + static_cast<std::uint32_t>(addend);
  }

  void add_outside(Term term) {
    switch (type_of(term)) {
      case Type::kSmall:
      case Type::kBignum: add_integer(term); break;
      case Type::kFloat: add_float(term.as_float()); break;
      case Type::kBoolean:
      case Type::kOtherAtom: step(kTextFactor, portable_atom_hash(term)); break;
      case Type::kNil: step(kPositiveFactor, 1); break;
      case Type::kBits: add_bits(term); break;
      case Type::kFun: add_fun(term); break;
      case Type::kCons: open_.emplace_back(cell_slots(term), kListFactor); break;
      case Type::kTuple: open_.emplace_back(term.as_tuple(), kTupleFactor, term.as_tuple().size()); break;
      case Type::kMap:
      case Type::kNativeRecord: step(kMapFactor, kMapOffset + phash2(term)); break;
      case Type::kPid: add_identity(term, kPidFactor, kFloatFactor); break;
      default: add_identity(term, kTupleFactor, kClosureFactor); break;
    }
  }

  // The bytes of the magnitude from the lowest, padded to a multiple of four.
  void add_integer(Term integer) {
    const IntegerView view(integer);
    const std::size_t size_bytes = 4 * std::max<std::size_t>((view.size_bits() + 31) / 32, 1);
    for (std::size_t i = 0; i < size_bytes; ++i)
      step(kDigitFactor,
           view.limbs().empty() ? 0 : view.limbs()[i / sizeof(Word)] >> i % sizeof(Word) * 8 & 0xFF);
    step(view.is_negative() ? kNegativeFactor : kPositiveFactor);
  }

  void add_float(double value) {
    const Word bits = value == 0 ? 0 : std::bit_cast<Word>(value);
    step(kFloatFactor, bits ^ bits >> 32);
  }

  void add_bits(Term bits) {
    const BinaryBytes bytes(bits);
    for (const std::uint8_t byte : bytes.span()) step(kTextFactor, byte);
    if (!is_binary(bits)) {
      step(kTextFactor, trailing_bits(bits));
      step(kTrailingBitsFactor, bit_size(bits) % 8);
    }
    step(kNegativeFactor, bytes.size());
  }

  void add_identity(Term term, std::uint32_t byte_factor, std::uint32_t closing_factor) {
    for (int shift = 0; shift < 32; shift += 8) step(byte_factor, portable_identity(term) >> shift & 0xFF);
    step(closing_factor, 0);
  }

  void add_fun(Term fun) {
    const Function& function = fun_function(fun);
    const bool is_export = function.module == nullptr;
    step(is_export ? kExportFactor : kClosureFactor, function.name.arity);
    step(kTextFactor, portable_atom_hash(function.name.module));
    step(kTextFactor, is_export ? portable_atom_hash(function.name.function) : function.index);
    open_.emplace_back(fun_captured(fun));
  }

  std::uint32_t hash_ = 0;
  WorkStack<Container> open_;
};

}  // namespace

std::uint32_t phash(Term term) { return Hasher().run(term); }

}  // namespace clause
