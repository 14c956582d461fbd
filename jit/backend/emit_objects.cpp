// Making objects and reading them. Nothing moves while a native frame lives, so addresses stay valid.
#include "jit/backend/emitter.h"
#include "rt/abi/abi.h"

namespace clause::backend {

using ir::Instr;
using ir::Op;

namespace {

constexpr std::int64_t kWordBytes = sizeof(Word);
// Word by word, a copy can read fields that were just written without waiting for the cache.
constexpr std::int64_t kMaxUnrolledCopy = 24;

}  // namespace

llvm::Value* Emitter::field_address(Value* term, Word tag, std::int64_t index) {
  return offset(builder_.CreateIntToPtr(term, pointer_type_),
                index * kWordBytes - static_cast<std::int64_t>(tag));
}

// One check covers every allocation up to the next call, which may allocate by itself.
void Emitter::reserve(std::span<Instr* const> rest) {
  for (const Instr* instr : rest) {
    if (instr->role() == ir::Role::kCalls || instr->op == Op::kResume || instr->op == Op::kEnter) break;
    if (instr->allocates()) reserved_words_ += instr->object_words();
  }
  Value* const end = offset(load_pointer(heap_top_), static_cast<std::int64_t>(reserved_words_) * kWordBytes);
  BasicBlock* const full = new_block("heap_full");
  leave_if(builder_.CreateICmpUGT(end, load_pointer(process_field(abi::kHeapLimitOffset))), full);
  BasicBlock* const next = builder_.GetInsertBlock();

  builder_.SetInsertPoint(full);
  store_state();
  llvm::Function* const make_room =
      import("CLAUSE_make_room_v1", Target::of(Target::Kind::kEntryPoint, &CLAUSE_make_room_v1),
             builder_.getVoidTy(), {pointer_type_, word_type_});
  make_room->setCallingConv(slow_path_convention());
  builder_.CreateCall(make_room, {process_, word(reserved_words_)})->setCallingConv(slow_path_convention());
  load_state();
  builder_.CreateBr(next);
  builder_.SetInsertPoint(next);
}

llvm::Value* Emitter::allocate_object(std::span<Instr* const> rest) {
  const Instr& instr = *rest.front();
  if (reserved_words_ == 0) reserve(rest);
  reserved_words_ -= instr.object_words();
  Value* const object = load_pointer(heap_top_);
  builder_.CreateStore(offset(object, static_cast<std::int64_t>(instr.object_words()) * kWordBytes),
                       heap_top_);

  std::int64_t index = 0;
  const auto write = [&](Value* value) { builder_.CreateStore(value, offset(object, kWordBytes * index++)); };
  if (instr.is_update()) {
    copy_updated(instr, object);
  } else {
    if (instr.object_tag() != tag::kCons) write(word(instr.header().word()));
    for (const Instr* field : instr.operands) write(get(field));
  }
  return builder_.CreatePtrToInt(offset(object, static_cast<std::int64_t>(instr.object_tag())), word_type_);
}

void Emitter::copy_updated(const Instr& update, Value* object) {
  Value* const source = get(update.operands[0]);
  std::vector<const Instr*> changes(static_cast<std::size_t>(update.number));
  for (std::size_t i = 1; i < update.operands.size(); i += 2) {
    changes[static_cast<std::size_t>(update.operands[i]->constant.as_small())] = update.operands[i + 1];
  }
  const bool is_unrolled = update.number <= kMaxUnrolledCopy && !function_->hasOptNone();
  if (is_unrolled) {
    builder_.CreateStore(word(update.header().word()), object);
  } else {
    builder_.CreateCall(CLAUSE_IMPORT(memcpy), {object, field_address(source, update.object_tag(), 0),
                                                word(update.object_words() * sizeof(Word))});
  }
  for (std::int64_t index = 1; const Instr* change : changes) {
    if (change != nullptr || is_unrolled) {
      Value* const element =
          change != nullptr ? get(change) : load_word(field_address(source, update.object_tag(), index));
      builder_.CreateStore(element, offset(object, index * kWordBytes));
    }
    ++index;
  }
}

llvm::Value* Emitter::read_object(const Instr& instr) {
  Value* const object = get(instr.operands[0]);
  switch (instr.op) {
    case Op::kTupleSize: {
      static_assert(std::endian::native == std::endian::little && Header::kSizeShift == 32);
      Value* const size =
          builder_.CreateLoad(builder_.getInt32Ty(), offset(field_address(object, tag::kTuple, 0), 4));
      return builder_.CreateShl(builder_.CreateZExt(size, word_type_), tag::kBits);
    }
    case Op::kIsFlatMapOfSize: {
      const Header header(Kind::kFlatMap,
                          static_cast<std::size_t>(ir::field::kFlatMapFirstValue + instr.number));
      return builder_.CreateICmpEQ(load_word(field_address(object, tag::kBoxed, 0)), word(header.word()));
    }
    case Op::kElement: return load_word(field_address(object, tag::kTuple, 1 + instr.number));
    case Op::kElementAt:
      // A small integer's word is its value times the size of a word.
      return load_word(builder_.CreatePtrAdd(field_address(object, tag::kTuple, 1), get(instr.operands[1])));
    case Op::kCell: return load_word(field_address(object, tag::kCons, instr.number));
    case Op::kField: return load_word(field_address(object, tag::kBoxed, 1 + instr.number));
    case Op::kUnboxFloat:
      if (const Term constant = instr.operands[0]->constant; constant.is_float()) {
        return llvm::ConstantFP::get(builder_.getDoubleTy(), constant.as_float());
      }
      return builder_.CreateLoad(builder_.getDoubleTy(), field_address(object, tag::kFloat, 1));
    default: return load_bits(object, ir::BitField::decode(instr.number));
  }
}

llvm::Value* Emitter::load_bits(Value* address, ir::BitField field) {
  Value* const byte = builder_.CreateIntToPtr(builder_.CreateLShr(address, tag::kBits + 3), pointer_type_);
  Value* const skipped = builder_.CreateAnd(builder_.CreateLShr(address, tag::kBits), 7);
  Value* const loaded = builder_.CreateAlignedLoad(word_type_, byte, llvm::Align(1));
  Value* high = builder_.CreateShl(builder_.CreateUnaryIntrinsic(llvm::Intrinsic::bswap, loaded), skipped);
  const auto unused = static_cast<std::uint64_t>(64 - field.width);
  if (field.is_little_endian)
    high = builder_.CreateShl(builder_.CreateUnaryIntrinsic(llvm::Intrinsic::bswap, high), unused);
  return builder_.CreateShl(
      field.is_signed ? builder_.CreateAShr(high, unused) : builder_.CreateLShr(high, unused), tag::kBits);
}

}  // namespace clause::backend
