// From Clause IR to LLVM IR: what both tiers do alike. They differ in where values live, how they
// call, and how they leave.
#pragma once

#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/Module.h>

#include "jit/backend/exit.h"
#include "jit/backend/machine_code.h"
#include "jit/ir/graph.h"

namespace clause::backend {

// What a module refers to outside itself, by symbol.
using Imports = std::vector<std::pair<std::string, Target>>;

// Each adds one function to the module.
void emit_baseline(const ir::Body& body, llvm::Module& module, const std::string& symbol, Imports& imports);
void emit_optimised(const ir::Graph& graph, llvm::Module& module, const std::string& symbol, Imports& imports,
                    OptimisedCode& code);

// The LLVM declaration of a runtime function comes from its C++ type.
#define CLAUSE_IMPORT(function) import_function(#function, &(function))

class Emitter {
 public:
  Emitter(const Emitter&) = delete;
  Emitter& operator=(const Emitter&) = delete;
  virtual ~Emitter() = default;

 protected:
  using Value = llvm::Value;
  using BasicBlock = llvm::BasicBlock;

  Emitter(llvm::Module& module, Imports& imports);

  // The value of an instruction that is no constant.
  virtual Value* fetch(const ir::Instr& instr) = 0;
  // The runtime finds the heap top and the reductions in the process. A tier that keeps them
  // elsewhere writes them before a call and reads them after it.
  virtual void store_state() {}
  virtual void load_state() {}
  virtual llvm::CallingConv::ID slow_path_convention() const { return llvm::CallingConv::C; }

  // emitter.cpp
  Value* get(const ir::Instr* instr);
  llvm::ConstantInt* word(Word value) { return builder_.getInt64(value); }
  llvm::ConstantInt* word(Term term) { return word(term.word()); }
  // The one way in which code comes to hold an address, so that it can be moved to another run.
  llvm::Constant* address(Target target, std::size_t offset_bytes = 0);
  llvm::Constant* address(const Function* function) {
    return address(Target::of(Target::Kind::kFunction, function));
  }
  // Of an item of one of the code's tables.
  template <typename Item>
  llvm::Constant* address_in(Target::Kind table, std::size_t index) {
    return address({table}, index * sizeof(Item));
  }
  Value* offset(Value* pointer, std::int64_t bytes);
  Value* process_field(std::size_t bytes) { return offset(process_, static_cast<std::int64_t>(bytes)); }
  Value* load_word(Value* pointer) { return builder_.CreateLoad(word_type_, pointer); }
  Value* load_pointer(Value* pointer) { return builder_.CreateLoad(pointer_type_, pointer); }
  Value* load_atomic_pointer(Value* pointer);
  Value* is_none(Value* term) { return builder_.CreateICmpEQ(term, word(Term::none())); }
  BasicBlock* new_block(const char* name = "") {
    return BasicBlock::Create(module_.getContext(), name, function_);
  }
  // Goes on in a new block unless the condition holds, which is taken to be rare.
  void leave_if(Value* condition, BasicBlock* target);
  // Room for that many words in the native frame. All users share it.
  Value* scratch(std::size_t words);
  void finish_scratch();

  template <typename Result, typename... Parameters>
  llvm::Function* import_function(const char* name, Result (*function)(Parameters...)) {
    return import(name, Target::of(Target::Kind::kEntryPoint, function), type_for<Result>(),
                  {type_for<Parameters>()...});
  }
  llvm::Function* import(const std::string& name, Target code, llvm::Type* result,
                         llvm::ArrayRef<llvm::Type*> parameters);

  Value* call_builtin(const ir::Instr& instr);
  // Counts a reduction, and gives what is left.
  Value* spend();
  // Into Caller::arguments, from that index on.
  void store_arguments(std::span<ir::Instr* const> arguments, std::size_t first);

  // emit_objects.cpp. `rest` is the instruction and what follows it in its block.
  Value* allocate_object(std::span<ir::Instr* const> rest);
  Value* read_object(const ir::Instr& instr);

  // emit_values.cpp
  // Any instruction whose role is kPure or kReads.
  Value* compute(const ir::Instr& instr);
  // Goes to `otherwise` unless the result is small; if that is null, it is known to be.
  Value* small_operation(ir::Arithmetic operation, Value* left, Value* right, BasicBlock* otherwise);
  // Of two terms. Goes to `otherwise` unless both are floats, and the result is finite and fits on the heap.
  Value* float_operation(ir::Arithmetic operation, Value* left, Value* right, BasicBlock* otherwise);
  Value* are_small(Value* left, Value* right);

  llvm::Module& module_;
  llvm::IRBuilder<> builder_;
  llvm::IntegerType* word_type_;
  llvm::PointerType* pointer_type_;
  llvm::Function* function_ = nullptr;
  Value* process_ = nullptr;
  Value* heap_top_ = nullptr;  // where each is kept
  Value* reductions_ = nullptr;

 private:
  template <typename T>
  llvm::Type* type_for() {
    if constexpr (std::is_void_v<T>)
      return builder_.getVoidTy();
    else if constexpr (std::is_same_v<T, bool>)
      return builder_.getInt8Ty();
    else if constexpr (std::is_pointer_v<T> || std::is_reference_v<T>)
      return pointer_type_;
    else {
      static_assert(sizeof(T) == sizeof(Word) && !std::is_floating_point_v<T>);
      return word_type_;
    }
  }

  // emit_objects.cpp
  Value* field_address(Value* term, Word tag, std::int64_t index);
  void reserve(std::span<ir::Instr* const> rest);
  void copy_updated(const ir::Instr& update, Value* object);
  Value* load_bits(Value* address, ir::BitField field);

  // emit_values.cpp
  Value* has_tag(Value* term, Word mask, Word tag);
  Value* is_type(Value* term, Type type);
  Value* is_boxed_with(Value* term, llvm::function_ref<Value*(Value* header_low)> test);
  Value* compare(const ir::Instr& instr);
  Value* checked(llvm::Intrinsic::ID operation, Value* left, Value* right, BasicBlock* otherwise);
  Value* real_operation(ir::Arithmetic operation, Value* left, Value* right);
  Value* is_finite(Value* real);

  Imports& imports_;
  boost::unordered_flat_map<std::pair<Target::Kind, Word>, llvm::Constant*> globals_;
  llvm::AllocaInst* scratch_ = nullptr;
  std::size_t scratch_words_ = 0;
  std::size_t reserved_words_ = 0;  // checked for, but not yet allocated
};

}  // namespace clause::backend
