#include "jit/backend/emitter.h"

#include <llvm/IR/MDBuilder.h>

#include "jit/ir/printer.h"
#include "rt/abi/abi.h"

namespace clause::backend {

using ir::Instr;
using ir::Op;

Emitter::Emitter(llvm::Module& module, Imports& imports)
    : module_(module),
      builder_(module.getContext()),
      word_type_(builder_.getInt64Ty()),
      pointer_type_(builder_.getPtrTy()),
      imports_(imports) {}

llvm::Value* Emitter::get(const Instr* instr) {
  switch (instr->op) {
    case Op::kConstant:
      if (instr->constant.is_immediate()) return word(instr->constant);
      return builder_.CreatePtrToInt(address({Target::Kind::kLiteral, instr->constant.word()}), word_type_);
    case Op::kTruth: return builder_.getInt1(instr->number != 0);
    case Op::kFunction: return builder_.CreatePtrToInt(address(instr->function), word_type_);
    default: return fetch(*instr);
  }
}

llvm::Constant* Emitter::address(Target target, std::size_t offset_bytes) {
  llvm::Constant*& global = globals_[{target.kind, target.value}];
  if (global == nullptr) {
    // Of no size and no alignment, so that LLVM assumes nothing about it.
    const std::string symbol = "target." + std::to_string(imports_.size());
    global = module_.getOrInsertGlobal(symbol, llvm::ArrayType::get(builder_.getInt8Ty(), 0));
    imports_.emplace_back(symbol, target);
  }
  return offset_bytes == 0
             ? global
             : llvm::ConstantExpr::getGetElementPtr(builder_.getInt8Ty(), global, word(offset_bytes));
}

llvm::Value* Emitter::offset(Value* pointer, std::int64_t bytes) {
  return bytes == 0 ? pointer : builder_.CreatePtrAdd(pointer, word(static_cast<Word>(bytes)));
}

// The machine orders dependent loads, so the code that such a pointer names is seen complete.
llvm::Value* Emitter::load_atomic_pointer(Value* pointer) {
  llvm::LoadInst* const load = builder_.CreateLoad(pointer_type_, pointer);
  load->setVolatile(true);
  return load;
}

void Emitter::leave_if(Value* condition, BasicBlock* target) {
  BasicBlock* const next = new_block();
  builder_.CreateCondBr(condition, target, next,
                        llvm::MDBuilder(module_.getContext()).createUnlikelyBranchWeights());
  builder_.SetInsertPoint(next);
}

llvm::Value* Emitter::scratch(std::size_t words) {
  if (scratch_ == nullptr) {
    scratch_ = llvm::IRBuilder<>(&function_->getEntryBlock(), function_->getEntryBlock().begin())
                   .CreateAlloca(word_type_);
  }
  scratch_words_ = std::max(scratch_words_, words);
  return scratch_;
}

void Emitter::finish_scratch() {
  if (scratch_ != nullptr) scratch_->setAllocatedType(llvm::ArrayType::get(word_type_, scratch_words_));
}

llvm::Function* Emitter::import(const std::string& name, Target code, llvm::Type* result,
                                llvm::ArrayRef<llvm::Type*> parameters) {
  if (llvm::Function* declared = module_.getFunction(name)) return declared;
  llvm::Function* const declared = llvm::Function::Create(llvm::FunctionType::get(result, parameters, false),
                                                          llvm::Function::ExternalLinkage, name, module_);
  declared->addFnAttr(llvm::Attribute::NoUnwind);
  declared->addFnAttr(llvm::Attribute::NonLazyBind);  // call through the table, with no stub between
  imports_.emplace_back(name, code);
  return declared;
}

llvm::Value* Emitter::call_builtin(const Instr& instr) {
  llvm::SmallVector<Value*> arguments = {process_};
  if (instr.builtin->is_variadic) {
    Value* const row = scratch(instr.operands.size());
    for (std::int64_t i = 0; const Instr* operand : instr.operands)
      builder_.CreateStore(get(operand), offset(row, 8 * i++));
    arguments.append({row, word(instr.operands.size())});
  } else {
    for (const Instr* operand : instr.operands) arguments.push_back(get(operand));
  }
  llvm::SmallVector<llvm::Type*> types;
  for (const Value* argument : arguments) types.push_back(argument->getType());
  const std::string symbol =
      instr.builtin->symbol != nullptr ? instr.builtin->symbol : "builtin " + ir::print(instr.builtin->name);
  store_state();
  Value* const result = builder_.CreateCall(
      import(symbol, Target::of(Target::Kind::kBuiltin, instr.builtin), word_type_, types), arguments);
  load_state();
  return result;
}

llvm::Value* Emitter::spend() {
  Value* const left = builder_.CreateNSWAdd(load_word(reductions_), word(~Word{0}));
  builder_.CreateStore(left, reductions_);
  return left;
}

void Emitter::store_arguments(std::span<Instr* const> arguments, std::size_t first) {
  if (first >= arguments.size()) return;
  Value* const row = load_pointer(process_field(abi::kArgumentsOffset));
  for (std::size_t i = first; i < arguments.size(); ++i) {
    builder_.CreateStore(get(arguments[i]), offset(row, static_cast<std::int64_t>(i * sizeof(Word))));
  }
}

}  // namespace clause::backend
