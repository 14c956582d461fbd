// Inlining, of local calls, remote calls and funs alike. Where the callee could change (a module is
// replaced, another fun arrives), one guard compares it with the one that was inlined.
//
// A loop is never inlined. Every loop then starts at a function's entry, where a suspended process
// resumes in the same optimised code.
#include <algorithm>

#include "jit/ir/control_flow.h"
#include "jit/passes/copy_body.h"
#include "jit/passes/passes.h"

namespace clause::passes {
namespace {

using namespace ir;

// Sizes are in instructions of the unoptimised code.
constexpr std::size_t kTinySize = 16;  // no larger than the call
constexpr std::size_t kMaxSize = 260;
constexpr std::size_t kMaxUnprofiledSize = 40;
constexpr std::size_t kMaxRecursiveSize = 40;
constexpr std::size_t kMaxGraphSize = 700;
constexpr float kMinFrequency = 0.02F;
constexpr std::int64_t kMaxDepth = 6;

struct Candidate {
  Block* block;
  Instr* call;
  Procedure* callee;
  std::size_t size;

  float benefit() const { return block->frequency / static_cast<float>(size); }
};

bool is_call(const Instr& instr) { return instr.op == Op::kCall || instr.op == Op::kTailCall; }

Procedure* expected_callee(const Graph& graph, const Instr& call, const Callees& callees) {
  const Instr& target = *call.operands[0];
  if (target.op == Op::kFunction) return as_procedure(target.function);
  if (!graph.may_speculate) return nullptr;
  if (target.op == Op::kExportTarget)
    return as_procedure(callees.target_of(*static_cast<Export*>(target.function)));
  return call.seen.callee == nullptr ? nullptr : as_procedure(call.seen.callee);
}

struct Traits {
  bool calls_itself = false;
  bool receives = false;
};

Traits traits_of(const Graph& callee) {
  Traits traits;
  for (const Block* block : callee.blocks) {
    for (const Instr* instr : block->body) {
      traits.calls_itself |= is_call(*instr) && instr->operands[0]->function == callee.function;
      traits.receives |=
          instr->op == Op::kBuiltin && instr->builtin->name.function == "wait_for_message"_atom;
    }
  }
  return traits;
}

std::optional<Candidate> consider(const Graph& graph, Block& block, Instr& call, const Callees& callees) {
  Procedure* const callee = expected_callee(graph, call, callees);
  const Body* const body = callee == nullptr || call.number >= kMaxDepth ? nullptr : callees.body_of(*callee);
  if (body == nullptr) return std::nullopt;
  if (graph.may_speculate && body->layout->block_counts[body->graph->entry()->id].get() == 0)
    return std::nullopt;

  const std::size_t size = copied_size(graph, *body);
  if (size > (graph.may_speculate ? kMaxSize : kMaxUnprofiledSize)) return std::nullopt;
  if (size > kTinySize && block.frequency < kMinFrequency) return std::nullopt;
  const Traits traits = traits_of(*body->graph);
  if (traits.receives) return std::nullopt;
  // One level of a function's own recursion saves the calls that only meet the base case.
  const bool is_first_level =
      callee == graph.function && call.op == Op::kCall && call.number == 0 && graph.resumes == nullptr;
  if ((traits.calls_itself || callee == graph.function) && !(is_first_level && size <= kMaxRecursiveSize))
    return std::nullopt;
  return Candidate{&block, &call, callee, size};
}

// Gives the block that now holds what followed the call, if anything did.
Block* inline_call(Graph& graph, const Candidate& candidate) {
  Block& block = *candidate.block;
  Instr& call = *candidate.call;
  const auto position = std::ranges::find(block.body, &call);
  Block* continuation = nullptr;
  if (call.op == Op::kCall) {
    continuation = graph.new_block();
    continuation->frequency = block.frequency;
    continuation->body.assign(position + 1, block.body.end());
    continuation->edges = std::move(block.edges);
    call.replacement = graph.add_parameter(continuation);
  }
  block.body.erase(position, block.body.end());

  if (call.operands[0]->op != Op::kFunction) {
    const std::array compared = {call.operands[0], graph.function_address(*candidate.callee)};
    Instr* const is_expected = block.body.emplace_back(graph.new_instr(Op::kSame, compared));
    block.body.push_back(graph.new_instr(Op::kGuard, {&is_expected, 1}));
  }
  Block* const first = copy_callee(graph, *candidate.callee->body,
                                   {call.state, continuation, block.frequency, call.number + 1});
  block.body.push_back(graph.new_instr(Op::kJump));
  // A fun that names a function passes itself, which that function does not take.
  block.edges = {
      {first, Values(call.operands.begin() + 1, call.operands.begin() + 1 + std::ssize(first->parameters))}};
  return continuation;
}

}  // namespace

bool inline_calls(Graph& graph, const Callees& callees) {
  std::vector<Candidate> candidates;
  std::size_t graph_size = 0;
  for (Block* block : graph.blocks) {
    for (Instr* instr : block->body) {
      if (instr->yields() != Representation::kState) ++graph_size;
      if (!is_call(*instr)) continue;
      if (const auto candidate = consider(graph, *block, *instr, callees)) candidates.push_back(*candidate);
    }
  }
  std::ranges::sort(candidates, std::greater(), [](const Candidate& candidate) {
    return std::pair(candidate.benefit(), -std::int64_t{candidate.call->id});
  });

  bool has_inlined = false;
  for (Candidate& candidate : candidates) {
    if (graph_size + candidate.size > (candidate.size <= kTinySize ? 2 : 1) * kMaxGraphSize) continue;
    graph_size += candidate.size;
    has_inlined = true;
    Block* const continuation = inline_call(graph, candidate);
    for (Candidate& other : candidates) {
      const bool has_moved = continuation != nullptr && other.block == candidate.block &&
                             std::ranges::find(continuation->body, other.call) != continuation->body.end();
      if (has_moved) other.block = continuation;
    }
  }
  tidy(graph);
  return has_inlined;
}

}  // namespace clause::passes
