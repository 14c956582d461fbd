// Tests, comparisons and arithmetic.
#include "jit/backend/emitter.h"
#include "jit/ir/operators.h"
#include "rt/abi/abi.h"

namespace clause::backend {

using ir::Arithmetic;
using ir::Instr;
using ir::Op;

llvm::Value* Emitter::compute(const Instr& instr) {
  const auto operand = [&](std::size_t index) { return get(instr.operands[index]); };
  switch (instr.op) {
    case Op::kIs: return is_type(operand(0), instr.tested_type());
    case Op::kIsFunOfArity: {
      const Header header(Kind::kFun, 0, static_cast<std::uint32_t>(instr.number));
      return is_boxed_with(operand(0), [&](Value* low) {
        return builder_.CreateICmpEQ(low, builder_.getInt32(static_cast<std::uint32_t>(header.word())));
      });
    }
    case Op::kSame: return builder_.CreateICmpEQ(operand(0), operand(1));
    case Op::kEqual:
    case Op::kLooselyEqual:
    case Op::kLess: return compare(instr);
    case Op::kSmallLess: return builder_.CreateICmpSLT(operand(0), operand(1));
    case Op::kRealLess: return builder_.CreateFCmpOLT(operand(0), operand(1));
    case Op::kIsFinite: return is_finite(operand(0));
    case Op::kNot: return builder_.CreateNot(operand(0));
    case Op::kToBoolean: return builder_.CreateSelect(operand(0), word(boolean(true)), word(boolean(false)));
    case Op::kSelect: return builder_.CreateSelect(operand(0), operand(1), operand(2));
    case Op::kExportTarget:
      return builder_.CreatePtrToInt(
          load_atomic_pointer(offset(address(instr.function), abi::kExportTargetOffset)), word_type_);
    case Op::kSmall: return small_operation(instr.arithmetic(), operand(0), operand(1), nullptr);
    case Op::kReal: return real_operation(instr.arithmetic(), operand(0), get(instr.operands.back()));
    case Op::kRealToWord: return builder_.CreateBitCast(operand(0), word_type_);
    case Op::kWordToReal: return builder_.CreateBitCast(operand(0), builder_.getDoubleTy());
    case Op::kSmallToReal:
      return builder_.CreateSIToFP(builder_.CreateAShr(operand(0), tag::kBits), builder_.getDoubleTy());
    default: return read_object(instr);
  }
}

llvm::Value* Emitter::has_tag(Value* term, Word mask, Word tag) {
  return builder_.CreateICmpEQ(builder_.CreateAnd(term, mask), word(tag));
}

llvm::Value* Emitter::are_small(Value* left, Value* right) {
  return has_tag(builder_.CreateOr(left, right), tag::kMask, tag::kSmall);
}

// False unless the term is boxed. `test` gets the header's low half, with the kind and `aux`.
llvm::Value* Emitter::is_boxed_with(Value* term, llvm::function_ref<Value*(Value*)> test) {
  BasicBlock* const boxed = new_block();
  BasicBlock* const done = new_block();
  BasicBlock* const other = builder_.GetInsertBlock();
  builder_.CreateCondBr(has_tag(term, tag::kMask, tag::kBoxed), boxed, done);
  builder_.SetInsertPoint(boxed);
  Value* const holds = test(builder_.CreateLoad(builder_.getInt32Ty(), field_address(term, tag::kBoxed, 0)));
  builder_.CreateBr(done);
  builder_.SetInsertPoint(done);
  llvm::PHINode* const result = builder_.CreatePHI(builder_.getInt1Ty(), 2);
  result->addIncoming(builder_.getFalse(), other);
  result->addIncoming(holds, boxed);
  return result;
}

llvm::Value* Emitter::is_type(Value* term, Type type) {
  struct Tagged {
    Type type;
    Word mask;
    Word tag;
  };
  constexpr Word kWhole = ~Word{0};
  static constexpr Tagged kTagged[] = {
      {Type::kSmall, tag::kMask, tag::kSmall},        {Type::kCons, tag::kMask, tag::kCons},
      {Type::kTuple, tag::kMask, tag::kTuple},        {Type::kFloat, tag::kMask, tag::kFloat},
      {Type::kAtom, tag::kAtomMask, tag::kAtom},      {Type::kPid, tag::kImmediateMask, tag::kPid},
      {Type::kPort, tag::kImmediateMask, tag::kPort}, {Type::kNil, kWhole, Term::nil().word()},
      {Type::kBoolean, kWhole, boolean(true).word()}, {Type::kBoolean, kWhole, boolean(false).word()}};
  static constexpr std::pair<Type, Kind> kBoxed[] = {{Type::kBignum, Kind::kBignum},
                                                     {Type::kReference, Kind::kReference},
                                                     {Type::kFun, Kind::kFun},
                                                     {Type::kMap, Kind::kFlatMap},
                                                     {Type::kNativeRecord, Kind::kNativeRecord},
                                                     {Type::kMap, Kind::kHashMap},
                                                     {Type::kBits, Kind::kBits}};
  const auto either = [this](Value*& any, Value* one) {
    any = any == nullptr ? one : builder_.CreateOr(any, one);
  };

  Value* result = nullptr;
  if (std::ranges::any_of(kBoxed, [=](const auto& row) { return is_within(row.first, type); })) {
    result = is_boxed_with(term, [&](Value* low) {
      Value* const kind = builder_.CreateTrunc(low, builder_.getInt8Ty());
      Value* any = nullptr;
      for (const auto& [part, boxed_kind] : kBoxed) {
        const auto wanted = static_cast<std::uint8_t>(Header(boxed_kind, 0).word());
        if (is_within(part, type)) either(any, builder_.CreateICmpEQ(kind, builder_.getInt8(wanted)));
      }
      return any;
    });
  }
  for (const Tagged& row : kTagged) {
    const bool is_implied = row.type == Type::kBoolean && is_within(Type::kAtom, type);
    if (is_within(row.type, type) && !is_implied) either(result, has_tag(term, row.mask, row.tag));
  }
  return result;
}

// The words decide in the common case, and the runtime in the others.
llvm::Value* Emitter::compare(const Instr& instr) {
  Value* const left = get(instr.operands[0]);
  Value* const right = get(instr.operands[1]);
  llvm::Function* const slow = instr.op == Op::kLess    ? CLAUSE_IMPORT(CLAUSE_less_v1)
                               : instr.op == Op::kEqual ? CLAUSE_IMPORT(CLAUSE_exactly_equal_v1)
                                                        : CLAUSE_IMPORT(CLAUSE_loosely_equal_v1);
  const auto ask_runtime = [&] {
    return builder_.CreateICmpNE(builder_.CreateCall(slow, {left, right}), builder_.getInt8(0));
  };
  const auto is_immediate = [](const Instr* operand) {
    return operand->is_constant() && operand->constant.is_immediate();
  };
  if (instr.op == Op::kEqual && std::ranges::any_of(instr.operands, is_immediate))
    return builder_.CreateICmpEQ(left, right);
  if (function_->hasOptNone()) return ask_runtime();

  Value* quick = nullptr;
  Value* is_decided = nullptr;
  if (instr.op == Op::kLess) {
    quick = builder_.CreateICmpSLT(left, right);
    is_decided = are_small(left, right);
  } else {
    // As in Term::is_pointer().
    Value* const first = builder_.CreateAdd(left, word(1));
    Value* const second = builder_.CreateAdd(right, word(1));
    Value* const pointers =
        instr.op == Op::kEqual ? builder_.CreateAnd(first, second) : builder_.CreateOr(first, second);
    quick = builder_.CreateICmpEQ(left, right);
    is_decided = builder_.CreateOr(quick, has_tag(pointers, 2, 0));
  }
  BasicBlock* const decided = builder_.GetInsertBlock();
  BasicBlock* const undecided = new_block();
  BasicBlock* const done = new_block();
  builder_.CreateCondBr(is_decided, done, undecided);
  builder_.SetInsertPoint(undecided);
  Value* const answer = ask_runtime();
  builder_.CreateBr(done);
  builder_.SetInsertPoint(done);
  llvm::PHINode* const result = builder_.CreatePHI(builder_.getInt1Ty(), 2);
  result->addIncoming(quick, decided);
  result->addIncoming(answer, undecided);
  return result;
}

llvm::Value* Emitter::checked(llvm::Intrinsic::ID operation, Value* left, Value* right,
                              BasicBlock* otherwise) {
  Value* const pair = builder_.CreateBinaryIntrinsic(operation, left, right);
  leave_if(builder_.CreateExtractValue(pair, 1), otherwise);
  return builder_.CreateExtractValue(pair, 0);
}

// A small integer fills the word from the top, so the machine's overflow is Erlang's.
llvm::Value* Emitter::small_operation(Arithmetic operation, Value* left, Value* right,
                                      BasicBlock* otherwise) {
  namespace intrinsic = llvm::Intrinsic;
  const auto untagged = [this](Value* small) { return builder_.CreateAShr(small, tag::kBits, "", true); };
  const bool checks = otherwise != nullptr;
  if (checks && (operation == Arithmetic::kDivide || operation == Arithmetic::kRemainder)) {
    leave_if(builder_.CreateICmpEQ(right, word(0)), otherwise);
  }
  if (checks && (operation == Arithmetic::kShiftLeft || operation == Arithmetic::kShiftRight)) {
    leave_if(builder_.CreateICmpUGT(right, word(Term::small(ir::kMaxShift))), otherwise);
  }
  switch (operation) {
    case Arithmetic::kAdd:
      return checks ? checked(intrinsic::sadd_with_overflow, left, right, otherwise)
                    : builder_.CreateNSWAdd(left, right);
    case Arithmetic::kSubtract:
      return checks ? checked(intrinsic::ssub_with_overflow, left, right, otherwise)
                    : builder_.CreateNSWSub(left, right);
    case Arithmetic::kMultiply:
      if (llvm::isa<llvm::Constant>(left)) std::swap(left, right);
      return checks ? checked(intrinsic::smul_with_overflow, left, untagged(right), otherwise)
                    : builder_.CreateNSWMul(left, untagged(right));
    case Arithmetic::kDivide: {
      // The tags cancel out. Only the least integer divided by -1 is not small.
      Value* const quotient = builder_.CreateSDiv(left, right);
      const auto* divisor = llvm::dyn_cast<llvm::ConstantInt>(right);
      if (divisor == nullptr || divisor->isNegative())
        leave_if(builder_.CreateICmpSGT(quotient, word(kMaxSmall)), otherwise);
      return builder_.CreateShl(quotient, tag::kBits);
    }
    case Arithmetic::kRemainder: return builder_.CreateSRem(left, right);
    case Arithmetic::kAnd: return builder_.CreateAnd(left, right);
    case Arithmetic::kOr: return builder_.CreateOr(left, right);
    case Arithmetic::kXor: return builder_.CreateXor(left, right);
    case Arithmetic::kShiftLeft: {
      Value* const shifted = builder_.CreateShl(left, untagged(right));
      leave_if(builder_.CreateICmpNE(builder_.CreateAShr(shifted, untagged(right)), left), otherwise);
      return shifted;
    }
    default: return builder_.CreateAnd(builder_.CreateAShr(left, untagged(right)), ~tag::kMask);
  }
}

// x - x is 0, or else NaN. That needs no constants, and stays in the floating-point registers.
llvm::Value* Emitter::is_finite(Value* real) {
  Value* const difference = builder_.CreateFSub(real, real);
  return builder_.CreateFCmpORD(difference, difference);
}

llvm::Value* Emitter::float_operation(Arithmetic operation, Value* left, Value* right,
                                      BasicBlock* otherwise) {
  const auto unboxed = [&](Value* term) {
    leave_if(builder_.CreateNot(has_tag(term, tag::kMask, tag::kFloat)), otherwise);
    return builder_.CreateLoad(builder_.getDoubleTy(), field_address(term, tag::kFloat, 1));
  };
  Value* const first = unboxed(left);
  Value* const result = real_operation(operation, first, unboxed(right));
  leave_if(builder_.CreateNot(is_finite(result)), otherwise);

  Value* const object = load_pointer(heap_top_);
  Value* const end = offset(object, 2 * sizeof(Word));
  leave_if(builder_.CreateICmpUGT(end, load_pointer(process_field(abi::kHeapLimitOffset))), otherwise);
  builder_.CreateStore(end, heap_top_);
  builder_.CreateStore(word(Header(Kind::kFloat, 1).word()), object);
  builder_.CreateStore(result, offset(object, sizeof(Word)));
  return builder_.CreatePtrToInt(offset(object, tag::kFloat), word_type_);
}

llvm::Value* Emitter::real_operation(Arithmetic operation, Value* left, Value* right) {
  switch (operation) {
    case Arithmetic::kAdd: return builder_.CreateFAdd(left, right);
    case Arithmetic::kSubtract: return builder_.CreateFSub(left, right);
    case Arithmetic::kMultiply: return builder_.CreateFMul(left, right);
    case Arithmetic::kDivide: return builder_.CreateFDiv(left, right);
    case Arithmetic::kNegate: return builder_.CreateFNeg(left);
    case Arithmetic::kAbsolute: return builder_.CreateUnaryIntrinsic(llvm::Intrinsic::fabs, left);
    default: return builder_.CreateUnaryIntrinsic(llvm::Intrinsic::sqrt, left);
  }
}

}  // namespace clause::backend
