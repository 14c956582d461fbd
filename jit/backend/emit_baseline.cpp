// The baseline tier: code that is quick to make. It is an ir::BaselineCode.
//
// It keeps to what LLVM's fast instruction selector handles: the C convention, no switch, no tail
// call. Every value that outlives a block or a point has a slot, so the code can be entered at any
// point, and leaves through one exit with nothing to save by itself.
#include "jit/backend/emitter.h"
#include "jit/backend/feedback.h"
#include "jit/ir/operators.h"
#include "rt/abi/abi.h"

namespace clause::backend {
namespace {

using ir::Instr;
using ir::Op;
using ir::ResumePoint;

class BaselineEmitter : Emitter {
 public:
  BaselineEmitter(const ir::Body& body, llvm::Module& module, Imports& imports)
      : Emitter(module, imports),
        body_(body),
        graph_(*body.graph),
        values_(graph_.instr_limit()),
        blocks_(graph_.block_limit()) {}

  void emit(const std::string& symbol) {
    auto* const type = llvm::FunctionType::get(word_type_, {pointer_type_, pointer_type_, word_type_}, false);
    function_ = llvm::Function::Create(type, llvm::Function::ExternalLinkage, symbol, module_);
    for (const auto attribute :
         {llvm::Attribute::NoUnwind, llvm::Attribute::NoInline, llvm::Attribute::OptimizeNone}) {
      function_->addFnAttr(attribute);
    }
    process_ = function_->getArg(0);
    slots_ = function_->getArg(1);
    BasicBlock* const start = new_block();
    for (const ir::Block* block : graph_.blocks) blocks_[block->id] = new_block();
    for (const ir::Block* block : graph_.blocks) emit_block(*block);

    builder_.SetInsertPoint(start);
    BasicBlock* const resume = resumptions_.empty() ? blocks_[graph_.entry()->id] : new_block("resume");
    builder_.CreateCondBr(builder_.CreateICmpSLT(function_->getArg(2), word(0)), blocks_[graph_.entry()->id],
                          resume);
    if (!resumptions_.empty()) {
      builder_.SetInsertPoint(resume);
      search(function_->getArg(2), resumptions_, nullptr);
    }
    finish_scratch();
  }

 private:
  using Case = std::pair<Word, BasicBlock*>;

  Value* slot(std::int64_t index) { return offset(slots_, index * static_cast<std::int64_t>(sizeof(Word))); }

  Value* address_of(const ResumePoint& point) {
    return address_in<ResumePoint>(Target::Kind::kPoints, point.index);
  }
  Value* address_of(const ir::Feedback& feedback) {
    const auto index = static_cast<std::size_t>(&feedback - body_.layout->feedback.data());
    return address_in<ir::Feedback>(Target::Kind::kFeedback, index);
  }

  Value* fetch(const Instr& instr) override {
    const std::uint32_t index = body_.slots[instr.id];
    return index == ir::kNoSlot ? values_[instr.id] : load_word(slot(index));
  }

  void define(const Instr& instr, Value* value) {
    values_[instr.id] = value;
    if (const std::uint32_t index = body_.slots[instr.id]; index != ir::kNoSlot)
      builder_.CreateStore(value, slot(index));
  }

  // A binary search through sorted cases. If `otherwise` is null, one of them is the value.
  void search(Value* value, std::span<const Case> cases, BasicBlock* otherwise) {
    constexpr std::size_t kMaxChain = 4;
    if (cases.size() > kMaxChain) {
      const std::size_t half = cases.size() / 2;
      BasicBlock* const lower = new_block();
      BasicBlock* const upper = new_block();
      builder_.CreateCondBr(builder_.CreateICmpULT(value, word(cases[half].first)), lower, upper);
      builder_.SetInsertPoint(lower);
      search(value, cases.first(half), otherwise);
      builder_.SetInsertPoint(upper);
      search(value, cases.subspan(half), otherwise);
      return;
    }
    for (const auto& [when, target] : cases.first(cases.size() - (otherwise == nullptr ? 1 : 0))) {
      leave_if(builder_.CreateICmpEQ(value, word(when)), target);
    }
    builder_.CreateBr(otherwise != nullptr ? otherwise : cases.back().second);
  }

  void emit_block(const ir::Block& block) {
    builder_.SetInsertPoint(blocks_[block.id]);
    // A handler is only ever resumed, so it counts after its first instruction.
    const std::size_t counted_at = block.body.front()->op == Op::kResume ? 1 : 0;
    for (std::size_t i = 0; i < block.body.size(); ++i) {
      if (i == counted_at) count(block);
      const std::span<Instr* const> rest = std::span(block.body).subspan(i);
      rest.size() == 1 ? emit_terminator(block) : emit_instruction(rest);
    }
  }

  void count(const ir::Block& block) {
    Value* const counter = address_in<std::uint32_t>(Target::Kind::kBlockCounts, block.id);
    builder_.CreateStore(
        builder_.CreateAdd(builder_.CreateLoad(builder_.getInt32Ty(), counter), builder_.getInt32(1)),
        counter);
  }

  void emit_instruction(std::span<Instr* const> rest) {
    const Instr& instr = *rest.front();
    if (instr.role() == ir::Role::kCalls) {
      if (instr.unwinds)
        builder_.CreateStore(address_of(*static_cast<const ResumePoint*>(instr.point)), slot(-1));
      Value* const result = instr.op == Op::kCall ? call(instr) : builtin(instr);
      if (instr.unwinds && rest[1]->op == Op::kUnreachable) return;
      define(instr, result);
      if (instr.unwinds) leave_if(is_none(result), exit_block());
    } else if (instr.op == Op::kEnter) {
      enter();
    } else if (instr.allocates()) {
      heap_top_ = process_field(abi::kHeapTopOffset);
      define(instr, allocate_object(rest));
    } else if (instr.op != Op::kResume) {
      define(instr, compute(instr));
    }
    if (const auto* point = static_cast<const ResumePoint*>(instr.point);
        point != nullptr && point->is_resumable) {
      if (!builder_.GetInsertBlock()->empty()) {
        BasicBlock* const next = new_block();
        builder_.CreateBr(next);
        builder_.SetInsertPoint(next);
      }
      resumptions_.emplace_back(point->index, builder_.GetInsertBlock());
    }
  }

  // The arguments are still where the caller put them, and no frame is to be saved.
  void enter() {
    reductions_ = process_field(abi::kReductionsOffset);
    BasicBlock* const preempt = new_block("preempt");
    leave_if(builder_.CreateICmpSLT(spend(), word(0)), preempt);
    const llvm::IRBuilderBase::InsertPointGuard back(builder_);
    builder_.SetInsertPoint(preempt);
    builder_.CreateRet(
        builder_.CreateCall(CLAUSE_IMPORT(CLAUSE_preempt_v1), {process_, address(graph_.function)}));
  }

  BasicBlock* exit_block() {
    if (exit_ == nullptr) {
      exit_ = new_block("exit");
      llvm::IRBuilder<>(exit_).CreateRet(word(Term::none()));
    }
    return exit_;
  }

  Value* builtin(const Instr& instr) {
    ir::Feedback* const feedback = body_.feedback[instr.id];
    if (feedback == nullptr) return call_builtin(instr);
    if (const std::optional<ir::MapAccess> access = ir::map_access(instr)) {
      builder_.CreateCall(CLAUSE_IMPORT(CLAUSE_observe_map_v1), {address_of(*feedback), get(access->map)});
      return call_builtin(instr);
    }
    return builder_.CreateCall(
        CLAUSE_IMPORT(CLAUSE_observe_builtin_v1),
        {process_, address_of(*feedback), get(instr.operands.front()), get(instr.operands.back())});
  }

  // Passes the arguments, and gives the callee.
  Value* prepare_call(const Instr& instr) {
    Value* const callee = builder_.CreateIntToPtr(get(instr.operands[0]), pointer_type_);
    if (ir::Feedback* feedback = body_.feedback[instr.id]) {
      builder_.CreateCall(CLAUSE_IMPORT(CLAUSE_observe_callee_v1), {address_of(*feedback), callee});
    }
    store_arguments(ir::as_span(instr.operands).subspan(1), 0);
    return callee;
  }

  Value* call(const Instr& instr) {
    return builder_.CreateCall(CLAUSE_IMPORT(CLAUSE_call_v1), {process_, prepare_call(instr)});
  }

  void emit_terminator(const ir::Block& block) {
    const Instr& last = block.terminator();
    const auto target = [&](std::size_t edge) { return blocks_[block.edges[edge].target->id]; };
    switch (last.op) {
      case Op::kJump: {
        // No loop has parameters, so no argument is one of those being set.
        const ir::Edge& edge = block.edges[0];
        for (std::size_t i = 0; i < edge.arguments.size(); ++i)
          define(*edge.target->parameters[i], get(edge.arguments[i]));
        builder_.CreateBr(target(0));
        break;
      }
      case Op::kBranch: builder_.CreateCondBr(get(last.operands[0]), target(0), target(1)); break;
      case Op::kSwitch: {
        std::vector<Case> cases;
        for (std::size_t i = 0; i + 1 < block.edges.size(); ++i)
          cases.emplace_back(block.edges[i].when.word(), target(i));
        std::ranges::sort(cases);
        search(get(last.operands[0]), cases, target(cases.size()));
        break;
      }
      case Op::kReturn: builder_.CreateRet(get(last.operands[0])); break;
      case Op::kTailCall: {
        Value* const callee = prepare_call(last);
        builder_.CreateStore(callee, process_field(abi::kCalleeOffset));
        builder_.CreateRet(word(Term::tail_call()));
        break;
      }
      default: builder_.CreateRet(word(Term::none()));  // what came before has raised
    }
  }

  const ir::Body& body_;
  const ir::Graph& graph_;
  std::vector<Value*> values_;
  std::vector<BasicBlock*> blocks_;
  std::vector<Case> resumptions_;  // by point index, which grows in the order of the blocks
  Value* slots_ = nullptr;
  BasicBlock* exit_ = nullptr;
};

}  // namespace

void emit_baseline(const ir::Body& body, llvm::Module& module, const std::string& symbol, Imports& imports) {
  BaselineEmitter(body, module, imports).emit(symbol);
}

}  // namespace clause::backend
