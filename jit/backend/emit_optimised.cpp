// The optimised tier: a native entry, as rt/abi/abi.h describes it.
//
// The heap top, the reductions and the state of an open list are local variables, which LLVM puts
// in registers. Everything that unwinds ends in one shared block.
#include <llvm/IR/MDBuilder.h>

#include "jit/backend/emitter.h"
#include "jit/ir/operators.h"
#include "rt/abi/abi.h"

namespace clause::backend {
namespace {

using ir::Instr;
using ir::Op;

constexpr auto kNative = llvm::CallingConv::PreserveNone;

bool suggests_floats(const Instr* instr) {
  if (instr->op == Op::kIs) return instr->tested_type() == Type::kFloat;
  return instr->op == Op::kBuiltin && (instr->builtin->result == Type::kFloat ||
                                       std::ranges::any_of(instr->operands, [](const Instr* operand) {
                                         return operand->constant.is_float();
                                       }));
}

class OptimisedEmitter : Emitter {
 public:
  OptimisedEmitter(const ir::Graph& graph, llvm::Module& module, Imports& imports, OptimisedCode& code)
      : Emitter(module, imports),
        graph_(graph),
        code_(code),
        values_(graph.instr_limit()),
        blocks_(graph.block_limit()) {}

  void emit(const std::string& symbol) {
    declare(symbol);
    builder_.SetInsertPoint(new_block());
    receive_state();
    receive_parameters();
    for (const ir::Block* block : graph_.blocks) blocks_[block->id] = new_block();
    builder_.CreateBr(blocks_[graph_.entry()->id]);
    for (const ir::Block* block : std::span(graph_.blocks).subspan(1)) {
      builder_.SetInsertPoint(blocks_[block->id]);
      for (const Instr* parameter : block->parameters)
        values_[parameter->id] = builder_.CreatePHI(word_type_, 2);
    }
    for (const ir::Block* block : graph_.blocks) {
      builder_.SetInsertPoint(blocks_[block->id]);
      for (std::size_t i = 0; i + 1 < block->body.size(); ++i)
        emit_instruction(std::span(block->body).subspan(i));
      emit_terminator(*block);
    }
    finish_scratch();
  }

 private:
  Value* fetch(const Instr& instr) override { return values_[instr.id]; }
  llvm::CallingConv::ID slow_path_convention() const override { return llvm::CallingConv::PreserveMost; }

  void store_state() override {
    builder_.CreateStore(load_pointer(heap_top_), process_field(abi::kHeapTopOffset));
    builder_.CreateStore(load_word(reductions_), process_field(abi::kReductionsOffset));
  }

  void load_state() override {
    builder_.CreateStore(load_pointer(process_field(abi::kHeapTopOffset)), heap_top_);
    builder_.CreateStore(load_word(process_field(abi::kReductionsOffset)), reductions_);
  }

  template <typename Predicate>
  bool has_instruction(Predicate predicate) const {
    return std::ranges::any_of(
        graph_.blocks, [&](const ir::Block* block) { return std::ranges::any_of(block->body, predicate); });
  }

  void declare(const std::string& symbol) {
    std::array<llvm::Type*, abi::kParameterCount> parameters{};
    parameters.fill(word_type_);
    parameters[abi::kProcessParameter] = parameters[abi::kHeapTopParameter] =
        parameters[abi::kCalleeParameter] = pointer_type_;
    auto* const result = llvm::StructType::get(word_type_, pointer_type_, word_type_);
    function_ = llvm::Function::Create(llvm::FunctionType::get(result, parameters, false),
                                       llvm::Function::ExternalLinkage, symbol, module_);
    function_->setCallingConv(kNative);
    function_->setDSOLocal(true);
    function_->addFnAttr(llvm::Attribute::NoUnwind);
  }

  Value* variable(Value* initial) {
    Value* const place = builder_.CreateAlloca(initial->getType());
    builder_.CreateStore(initial, place);
    return place;
  }

  void receive_state() {
    process_ = function_->getArg(abi::kProcessParameter);
    heap_top_ = variable(function_->getArg(abi::kHeapTopParameter));
    reductions_ = variable(function_->getArg(abi::kReductionsParameter));
    // A recursion can allocate without bound while it only returns, but only through a builtin.
    checks_at_return_ = has_instruction(
        [](const Instr* instr) { return instr->op == Op::kBuiltin && instr->builtin->effect != kRaises; });
    has_floats_ = !graph_.may_speculate && has_instruction(suggests_floats);
    if (has_instruction([](const Instr* instr) { return instr->op == Op::kExtendList; })) {
      list_first_ = builder_.CreateAlloca(word_type_);
      open_tail_ = variable(list_first_);
      list_point_ = variable(llvm::PoisonValue::get(pointer_type_));
    }
  }

  void receive_parameters() {
    const ir::Values& parameters = graph_.entry()->parameters;
    const auto argument = [this](std::size_t index) {
      return function_->getArg(abi::kArgumentParameters[index]);
    };
    const auto load_from = [&](Value* row, std::size_t index) {
      return load_word(offset(row, static_cast<std::int64_t>(index * sizeof(Word))));
    };
    for (std::size_t i = 0; i < parameters.size(); ++i) {
      Value*& value = values_[parameters[i]->id];
      if (graph_.resumes != nullptr) {
        value = i + 1 == parameters.size()
                    ? static_cast<Value*>(argument(1))
                    : load_from(builder_.CreateIntToPtr(argument(0), pointer_type_), i);
      } else {
        value = i < abi::kArgumentParameters.size()
                    ? static_cast<Value*>(argument(i))
                    : load_from(load_pointer(process_field(abi::kArgumentsOffset)), i);
      }
    }
  }

  void emit_instruction(std::span<Instr* const> rest) {
    const Instr& instr = *rest.front();
    Value*& value = values_[instr.id];
    if (instr.is_virtual || instr.yields() == ir::Representation::kState) return;
    switch (instr.op) {
      case Op::kEnter: enter(instr); break;
      case Op::kSpend: spend(); break;
      case Op::kGuard: leave_if(builder_.CreateNot(get(instr.operands[0])), exit_to(*instr.state)); break;
      case Op::kChecked:
        value = small_operation(instr.arithmetic(), get(instr.operands[0]), get(instr.operands[1]),
                                exit_to(*instr.state));
        break;
      case Op::kBuiltin: value = builtin(instr); break;
      case Op::kCall:
        value = take_result(call_function(instr));
        leave_if(is_none(value), exit_to(*instr.state));
        break;
      case Op::kExtendList: extend_list(rest); break;
      default: value = instr.allocates() ? allocate_object(rest) : compute(instr);
    }
  }

  // Calls.

  llvm::CallInst* call_native(Value* code, Value* callee, std::span<Instr* const> arguments) {
    store_arguments(arguments, abi::kArgumentParameters.size());
    std::array<Value*, abi::kParameterCount> passed{};
    passed.fill(llvm::PoisonValue::get(word_type_));
    for (std::size_t i = 0; i < std::min(arguments.size(), abi::kArgumentParameters.size()); ++i) {
      passed[abi::kArgumentParameters[i]] = get(arguments[i]);
    }
    passed[abi::kProcessParameter] = process_;
    passed[abi::kHeapTopParameter] = load_pointer(heap_top_);
    passed[abi::kReductionsParameter] = load_word(reductions_);
    passed[abi::kCalleeParameter] = callee;
    llvm::CallInst* const call = builder_.CreateCall(function_->getFunctionType(), code, passed);
    call->setCallingConv(kNative);
    return call;
  }

  llvm::CallInst* call_function(const Instr& instr) {
    const std::span<Instr* const> arguments = ir::as_span(instr.operands).subspan(1);
    if (instr.operands[0]->op == Op::kFunction && instr.operands[0]->function == graph_.function &&
        graph_.resumes == nullptr) {
      return call_native(function_, llvm::PoisonValue::get(pointer_type_), arguments);
    }
    Value* const callee = builder_.CreateIntToPtr(get(instr.operands[0]), pointer_type_);
    return call_native(load_atomic_pointer(offset(callee, abi::kNativeEntryOffset)), callee, arguments);
  }

  Value* take_result(Value* returned) {
    builder_.CreateStore(builder_.CreateExtractValue(returned, 1), heap_top_);
    builder_.CreateStore(builder_.CreateExtractValue(returned, 2), reductions_);
    return builder_.CreateExtractValue(returned, 0);
  }

  // With a list open, the callee's result has yet to be put in its tail.
  void tail_call(llvm::function_ref<llvm::CallInst*()> make_call) {
    if (list_first_ != nullptr) {
      BasicBlock* const is_open = new_block("list_open");
      BasicBlock* const is_empty = new_block();
      builder_.CreateCondBr(has_open_list(), is_open, is_empty);
      builder_.SetInsertPoint(is_open);
      Value* const result = take_result(make_call());
      leave_if(is_none(result), unwound());
      return_value(result);
      builder_.SetInsertPoint(is_empty);
    }
    llvm::CallInst* const call = make_call();
    call->setTailCallKind(llvm::CallInst::TCK_MustTail);
    builder_.CreateRet(call);
  }

  // For one path only: nothing else reads the value of a virtual object.
  void make_real(const Instr& object) {
    if (!object.is_virtual) return;
    for (const Instr* field : object.operands) make_real(*field);
    Instr real = object;
    real.is_virtual = false;
    values_[object.id] = allocate_object(std::array{&real});
  }

  void enter(const Instr& instr) {
    BasicBlock* const preempt = new_block("preempt");
    leave_if(builder_.CreateICmpSLT(spend(), word(0)), preempt);
    const llvm::IRBuilderBase::InsertPointGuard back(builder_);
    builder_.SetInsertPoint(preempt);
    std::ranges::for_each(instr.operands, [this](const Instr* operand) { make_real(*operand); });
    llvm::Function* const adaptor =
        import("CLAUSE_native_preempt_v1", Target::of(Target::Kind::kEntryPoint, &CLAUSE_native_preempt_v1),
               function_->getReturnType(), function_->getFunctionType()->params());
    adaptor->setCallingConv(kNative);
    tail_call([&] { return call_native(adaptor, address(graph_.function), ir::as_span(instr.operands)); });
  }

  // An operator tries the machine's instructions first.
  Value* builtin(const Instr& instr) {
    llvm::SmallVector<std::pair<Value*, BasicBlock*>, 3> results;
    const auto attempt = [&](auto quick_path) {
      BasicBlock* const otherwise = new_block();
      Value* const result = quick_path(get(instr.operands[0]), get(instr.operands[1]), otherwise);
      results.emplace_back(result, builder_.GetInsertBlock());
      builder_.SetInsertPoint(otherwise);
    };
    const std::optional<ir::Arithmetic> on_integers = ir::integer_operation(*instr.builtin);
    if (on_integers) {
      attempt([&](Value* left, Value* right, BasicBlock* otherwise) {
        leave_if(builder_.CreateNot(are_small(left, right)), otherwise);
        return small_operation(*on_integers, left, right, otherwise);
      });
    }
    if (const std::optional<ir::Arithmetic> on_floats = ir::float_operation(*instr.builtin);
        on_floats && has_floats_) {
      attempt([&](Value* left, Value* right, BasicBlock* otherwise) {
        return float_operation(*on_floats, left, right, otherwise);
      });
    }
    Value* const result = call_builtin(instr);
    if (instr.builtin->effect == kRaises) {
      builder_.CreateBr(exit_to(*instr.state));
      builder_.SetInsertPoint(new_block());
    } else if (instr.unwinds) {
      leave_if(is_none(result), exit_to(*instr.state));
    }
    if (results.empty()) return result;

    results.emplace_back(result, builder_.GetInsertBlock());
    BasicBlock* const done = new_block();
    builder_.SetInsertPoint(done);
    llvm::PHINode* const any = builder_.CreatePHI(word_type_, 3);
    for (const auto& [value, end] : results) {
      llvm::IRBuilder<>(end).CreateBr(done);
      any->addIncoming(value, end);
    }
    return any;
  }

  // Open lists. Until the first cell is made, the open tail is `list_first_` itself.

  Value* has_open_list() { return builder_.CreateICmpNE(load_pointer(open_tail_), list_first_); }

  void extend_list(std::span<Instr* const> rest) {
    Value* const cell = allocate_object(rest);
    builder_.CreateStore(cell, load_pointer(open_tail_));
    builder_.CreateStore(offset(builder_.CreateIntToPtr(cell, pointer_type_), sizeof(Word) - tag::kCons),
                         open_tail_);
    builder_.CreateStore(address_in<Point>(Target::Kind::kListPoints, code_.list_points.size()), list_point_);
    code_.list_points.push_back(make_list_point(*rest.front()->point));
  }

  // Leaving.

  void return_state(Value* result) {
    const std::array<Value*, 3> parts = {result, load_pointer(heap_top_), load_word(reductions_)};
    builder_.CreateAggregateRet(parts.data(), parts.size());
  }

  void return_value(Value* result) {
    if (list_first_ != nullptr) {
      builder_.CreateStore(result, load_pointer(open_tail_));
      result = load_word(list_first_);
    }
    if (checks_at_return_) {
      if (safepoint_result_ == nullptr) emit_return_safepoint();
      safepoint_result_->addIncoming(result, builder_.GetInsertBlock());
      leave_if(builder_.CreateICmpSLT(load_word(reductions_), word(0)), safepoint_result_->getParent());
    }
    return_state(result);
  }

  void emit_return_safepoint() {
    const llvm::IRBuilderBase::InsertPointGuard back(builder_);
    builder_.SetInsertPoint(new_block("safepoint"));
    safepoint_result_ = builder_.CreatePHI(word_type_, 1);
    store_state();
    Value* const result = builder_.CreateCall(CLAUSE_IMPORT(CLAUSE_return_v1), {process_, safepoint_result_});
    load_state();
    return_state(result);
  }

  // Where the function's own frames are saved already.
  BasicBlock* unwound() {
    if (unwound_ != nullptr) return unwound_;
    const llvm::IRBuilderBase::InsertPointGuard back(builder_);
    builder_.SetInsertPoint(unwound_ = new_block("unwound"));
    if (list_first_ != nullptr) {
      BasicBlock* const done = new_block();
      leave_if(builder_.CreateNot(has_open_list()), done);
      builder_.CreateCall(
          CLAUSE_IMPORT(CLAUSE_save_list_v1),
          {process_, load_pointer(list_point_), load_word(list_first_), load_pointer(open_tail_)});
      builder_.CreateBr(done);
      builder_.SetInsertPoint(done);
    }
    return_state(word(Term::none()));
    return unwound_;
  }

  void emit_leave() {
    builder_.SetInsertPoint(new_block("leave"));
    taken_exit_ = builder_.CreatePHI(pointer_type_, 2);
    store_state();
    builder_.CreateCall(CLAUSE_IMPORT(CLAUSE_leave_v1), {process_, taken_exit_, scratch(1)});
    load_state();
    builder_.CreateBr(unwound());
  }

  BasicBlock* exit_to(const Instr& state) {
    BasicBlock*& block = exits_[&state];
    if (block != nullptr) return block;
    const llvm::IRBuilderBase::InsertPointGuard back(builder_);
    if (taken_exit_ == nullptr) emit_leave();
    builder_.SetInsertPoint(block = new_block("exit"));

    Exit& exit = code_.exits.emplace_back();
    if (state.op == Op::kCheckpoint) exit.gives_up = &code_;
    const ir::Values inputs = describe_exit(state, exit);
    Value* const row = scratch(inputs.size());
    // Volatile, or LLVM would merge the stores of all exits and keep their values in the same registers.
    for (std::int64_t i = 0; const Instr* input : inputs)
      builder_.CreateStore(get(input), offset(row, 8 * i++), true);
    taken_exit_->addIncoming(address_in<Exit>(Target::Kind::kExits, code_.exits.size() - 1), block);
    builder_.CreateBr(taken_exit_->getParent());
    return block;
  }

  llvm::MDNode* weights_of(const ir::Block& block, bool default_first) {
    constexpr float kScale = 2000;
    llvm::SmallVector<std::uint32_t> weights;
    for (const ir::Edge& edge : block.edges) {
      const float share = std::min(1.0F, edge.target->frequency / std::max(block.frequency, 1e-9F));
      weights.push_back(1 + static_cast<std::uint32_t>(share * kScale));
    }
    if (default_first) std::ranges::rotate(weights, weights.end() - 1);
    return llvm::MDBuilder(module_.getContext()).createBranchWeights(weights);
  }

  void emit_terminator(const ir::Block& block) {
    const Instr& last = block.terminator();
    const auto target = [&](const ir::Edge& edge) { return blocks_[edge.target->id]; };
    switch (last.op) {
      case Op::kJump: {
        const ir::Edge& edge = block.edges[0];
        for (std::size_t i = 0; i < edge.arguments.size(); ++i) {
          llvm::cast<llvm::PHINode>(get(edge.target->parameters[i]))
              ->addIncoming(get(edge.arguments[i]), builder_.GetInsertBlock());
        }
        builder_.CreateBr(target(edge));
        break;
      }
      case Op::kBranch:
        builder_.CreateCondBr(get(last.operands[0]), target(block.edges[0]), target(block.edges[1]),
                              weights_of(block, false));
        break;
      case Op::kSwitch: {
        llvm::SwitchInst* const choice = builder_.CreateSwitch(
            get(last.operands[0]), target(block.edges.back()), 0, weights_of(block, true));
        for (const ir::Edge& edge : block.edges) {
          if (!edge.when.is_none()) choice->addCase(word(edge.when), target(edge));
        }
        break;
      }
      case Op::kReturn: return_value(get(last.operands[0])); break;
      case Op::kTailCall: tail_call([&] { return call_function(last); }); break;
      case Op::kDeoptimise: builder_.CreateBr(exit_to(*last.state)); break;
      default: builder_.CreateUnreachable();
    }
  }

  const ir::Graph& graph_;
  OptimisedCode& code_;
  std::vector<Value*> values_;
  std::vector<BasicBlock*> blocks_;

  boost::unordered_flat_map<const Instr*, BasicBlock*> exits_;
  llvm::PHINode* taken_exit_ = nullptr;
  BasicBlock* unwound_ = nullptr;
  bool checks_at_return_ = false;
  bool has_floats_ = false;  // or probably has, and no profile to say where
  llvm::PHINode* safepoint_result_ = nullptr;

  // Null unless the function extends a list.
  Value* list_first_ = nullptr;
  Value* open_tail_ = nullptr;
  Value* list_point_ = nullptr;
};

}  // namespace

void emit_optimised(const ir::Graph& graph, llvm::Module& module, const std::string& symbol, Imports& imports,
                    OptimisedCode& code) {
  OptimisedEmitter(graph, module, imports, code).emit(symbol);
}

}  // namespace clause::backend
