// Builtins as machine operations. An argument's type may be known, or assumed from what baseline code
// saw and checked by a guard. Whatever would raise or overflow is a failed guard too, so baseline
// code deals with it.
#include "jit/ir/operators.h"
#include "jit/passes/rewriter.h"

namespace clause::passes {
namespace {

using namespace ir;

class Expander {
 public:
  Expander(Rewriter& rewriter, Instr& call)
      : rewriter_(rewriter),
        graph_(rewriter.graph()),
        call_(call),
        may_guard_(graph_.may_speculate && !overlaps(call.seen.result, Type::kNone)) {}

  Instr* expand() {
    if (Instr* constant = fold_operator(graph_, *call_.builtin, call_.operands)) return constant;
    const Mfa& name = call_.builtin->name;
    Instr* result = nullptr;
    if (name.module == "erlang"_atom && name.arity == 1) result = unary(name.function);
    if (name.module == "erlang"_atom && name.arity == 2) result = binary(name.function);
    if (name == Mfa{"erlang"_atom, "setelement"_atom, 3}) result = set_element();
    if (name == Mfa{"math"_atom, "sqrt"_atom, 1} && is_real(0))
      result = real_operation(Arithmetic::kSquareRoot);
    if (result == nullptr && may_guard_) result = expand_map_access(rewriter_, call_);
    if (result == nullptr && may_guard_) result = expand_bits_build(rewriter_, call_);
    return result != nullptr ? result : without_frame();
  }

 private:
  Instr* argument(std::size_t index) const { return rewriter_.current(call_.operands[index]); }
  Instr* boolean_of(Instr* condition) { return rewriter_.emit(Op::kToBoolean, {condition}); }
  Instr* negated(Instr* condition) { return rewriter_.emit(Op::kNot, {condition}); }

  // Whether the argument is, or may be assumed to be, of the type.
  bool expects(std::size_t index, Type type) const {
    Type expected = rewriter_.type_of(argument(index)) - Type::kNone;
    if (may_guard_ && overlaps(expected, call_.seen.operands[index]))
      expected = expected & call_.seen.operands[index];
    return is_within(expected, type);
  }
  bool expects_smalls() const {
    return expects(0, Type::kSmall) && expects(call_.operands.size() - 1, Type::kSmall);
  }
  bool is_real(std::size_t index) const {
    return may_guard_ && (expects(index, Type::kFloat) || expects(index, Type::kSmall));
  }

  Instr* assume(std::size_t index, Type type) {
    rewriter_.guard_type(argument(index), type);
    return argument(index);
  }
  Instr* small(std::size_t index) { return assume(index, Type::kSmall); }
  Instr* real(std::size_t index) {
    return expects(index, Type::kFloat) ? rewriter_.emit(Op::kUnboxFloat, {assume(index, Type::kFloat)})
                                        : rewriter_.emit(Op::kSmallToReal, {small(index)});
  }

  bool stays_small() const {
    return may_guard_ && expects_smalls() && !overlaps(call_.seen.result, Type::kBignum);
  }

  Instr* real_operation(Arithmetic operation) {
    Values operands;
    for (std::size_t i = 0; i < call_.operands.size(); ++i) operands.push_back(real(i));
    Instr* const result = rewriter_.emit(Op::kReal, operation, operands);
    rewriter_.guard(rewriter_.emit(Op::kIsFinite, {result}));
    return rewriter_.emit(Op::kBoxFloat, {result});
  }

  Instr* unary(Term name) {
    if (name == "-"_atom || name == "abs"_atom) {
      if (is_real(0) && expects(0, Type::kFloat))
        return real_operation(name == "-"_atom ? Arithmetic::kNegate : Arithmetic::kAbsolute);
      if (!stays_small()) return nullptr;
      Instr* const opposite =
          rewriter_.emit(Op::kChecked, Arithmetic::kSubtract, {graph_.small(0), small(0)});
      if (name == "-"_atom) return opposite;
      return rewriter_.emit(Op::kSelect, {rewriter_.emit(Op::kSmallLess, {argument(0), graph_.small(0)}),
                                          opposite, argument(0)});
    }
    if (name == "bnot"_atom && expects_smalls())
      return rewriter_.emit(Op::kSmall, Arithmetic::kXor, {small(0), graph_.small(-1)});
    if (name == "float"_atom && is_real(0)) return rewriter_.emit(Op::kBoxFloat, {real(0)});
    if (name == "not"_atom && expects(0, Type::kBoolean)) {
      return boolean_of(
          rewriter_.emit(Op::kSame, {assume(0, Type::kBoolean), graph_.constant(boolean(false))}));
    }
    if ((name == "hd"_atom || name == "tl"_atom) && expects(0, Type::kCons)) {
      return rewriter_.emit(Op::kCell, {assume(0, Type::kCons)}, name == "hd"_atom ? 0 : 1);
    }
    if ((name == "tuple_size"_atom || name == "size"_atom) && expects(0, Type::kTuple)) {
      return rewriter_.emit(Op::kTupleSize, {assume(0, Type::kTuple)});
    }
    if ((name == "bit_size"_atom || name == "byte_size"_atom) && expects(0, Type::kBits)) {
      Instr* const size = rewriter_.emit(Op::kField, {assume(0, Type::kBits)}, field::kBitsSize);
      rewriter_.narrow(size, Type::kSmall);
      if (name == "bit_size"_atom) return size;
      Instr* const rounded_up = rewriter_.emit(Op::kSmall, Arithmetic::kAdd, {size, graph_.small(7)});
      return rewriter_.emit(Op::kSmall, Arithmetic::kShiftRight, {rounded_up, graph_.small(3)});
    }
    return nullptr;
  }

  Instr* binary(Term name) {
    if (const std::optional<Arithmetic> operation = integer_operation(*call_.builtin))
      return arithmetic(*operation);
    if (name == "/"_atom) return is_real(0) && is_real(1) ? real_operation(Arithmetic::kDivide) : nullptr;
    if (name == "<"_atom) return boolean_of(less(0, 1));
    if (name == ">"_atom) return boolean_of(less(1, 0));
    if (name == ">="_atom) return boolean_of(negated(less(0, 1)));
    if (name == "=<"_atom) return boolean_of(negated(less(1, 0)));
    if (name == "=="_atom) return boolean_of(loosely_equal());
    if (name == "/="_atom) return boolean_of(negated(loosely_equal()));
    if (name == "min"_atom) return rewriter_.emit(Op::kSelect, {less(1, 0), argument(1), argument(0)});
    if (name == "max"_atom) return rewriter_.emit(Op::kSelect, {less(0, 1), argument(1), argument(0)});
    if ((name == "and"_atom || name == "or"_atom) && expects(0, Type::kBoolean) &&
        expects(1, Type::kBoolean)) {
      Instr* const decides =
          rewriter_.emit(Op::kSame, {assume(0, Type::kBoolean), graph_.constant(boolean(name == "or"_atom))});
      return rewriter_.emit(Op::kSelect, {decides, argument(0), assume(1, Type::kBoolean)});
    }
    return name == "element"_atom && may_guard_ && expects(1, Type::kTuple) ? element() : nullptr;
  }

  Instr* arithmetic(Arithmetic operation) {
    if (operation <= Arithmetic::kMultiply && is_real(0) && is_real(1) && !expects_smalls())
      return real_operation(operation);
    if (!expects_smalls()) return nullptr;
    const Term count = argument(1)->constant;
    const bool is_short_shift = count.is_small() && count.as_small() >= 0 && count.as_small() <= kMaxShift;
    const bool is_bitwise = operation >= Arithmetic::kAnd && operation <= Arithmetic::kXor;
    if (is_bitwise || (operation == Arithmetic::kShiftRight && is_short_shift)) {
      return rewriter_.emit(Op::kSmall, operation, {small(0), small(1)});
    }
    // Nothing records the range of a shift's count, so a variable one keeps its slow path.
    if (!stays_small() || (operation >= Arithmetic::kShiftLeft && !is_short_shift)) return nullptr;
    return rewriter_.emit(Op::kChecked, operation, {small(0), small(1)});
  }

  // An integer is compared as a real only if it is a constant that converts exactly.
  bool compares_as_real(std::size_t index) const {
    constexpr std::int64_t kMaxExact = std::int64_t{1} << 53;
    const Term constant = argument(index)->constant;
    return expects(index, Type::kFloat) ||
           (constant.is_small() && std::abs(constant.as_small()) <= kMaxExact);
  }

  Instr* less(std::size_t left, std::size_t right) {
    if (expects_smalls()) return rewriter_.emit(Op::kSmallLess, {small(left), small(right)});
    if (compares_as_real(0) && compares_as_real(1))
      return rewriter_.emit(Op::kRealLess, {real(left), real(right)});
    return rewriter_.emit(Op::kLess, {argument(left), argument(right)});
  }

  Instr* loosely_equal() {
    return expects_smalls() ? rewriter_.emit(Op::kSame, {small(0), small(1)})
                            : rewriter_.emit(Op::kLooselyEqual, call_.operands);
  }

  Instr* element() {
    Instr* const size = rewriter_.emit(Op::kTupleSize, {assume(1, Type::kTuple)});
    rewriter_.guard(rewriter_.emit(Op::kSmallLess, {graph_.small(0), small(0)}));
    rewriter_.guard(negated(rewriter_.emit(Op::kSmallLess, {size, argument(0)})));
    Instr* const index = rewriter_.emit(Op::kSmall, Arithmetic::kSubtract, {argument(0), graph_.small(1)});
    return rewriter_.emit(Op::kElementAt, {argument(1), index});
  }

  Instr* set_element() {
    const Term position = argument(0)->constant;
    if (!position.is_small() || rewriter_.type_of(argument(1)) != Type::kTuple) return nullptr;
    const Term size = rewriter_.emit(Op::kTupleSize, {argument(1)})->constant;
    if (!size.is_small() || position.as_small() < 1 || position.as_small() > size.as_small()) return nullptr;
    return rewriter_.emit(Op::kUpdateTuple, {argument(1), graph_.small(position.as_small() - 1), argument(2)},
                          size.as_small());
  }

  // A pure builtin that has never raised shares the exit of the guards around it.
  Instr* without_frame() {
    if (!may_guard_ || !call_.unwinds || call_.builtin->effect != kPure) return nullptr;
    return rewriter_.attempt(*call_.builtin, call_.operands);
  }

  Rewriter& rewriter_;
  Graph& graph_;
  Instr& call_;
  bool may_guard_;
};

}  // namespace

Instr* expand_builtin(Rewriter& rewriter, Instr& call) { return Expander(rewriter, call).expand(); }

}  // namespace clause::passes
