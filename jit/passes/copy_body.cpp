#include "jit/passes/copy_body.h"

#include <algorithm>

#include "jit/ir/control_flow.h"

namespace clause::passes {
namespace {

using namespace ir;

constexpr float kNeverRan = 0.001F;
constexpr float kMaxFrequency = 8;

// The end of a long loop has often not run yet. Keeping it costs less than compiling again.
bool is_cheap_ending(const Block& block) {
  constexpr std::size_t kMaxSize = 4;
  const Op last = block.terminator().op;
  return (last == Op::kReturn || last == Op::kTailCall) && block.body.size() <= kMaxSize &&
         std::ranges::none_of(block.body, [](const Instr* instr) { return instr->op == Op::kCall; });
}

bool is_left_out(const Graph& graph, const Body& body, const Block& block) {
  if (body.layout->block_counts[block.id].get() != 0 || !graph.may_speculate) return false;
  return block.terminator().op == Op::kUnreachable || (graph.omits_cold_paths && !is_cheap_ending(block));
}

class Copier {
 public:
  Copier(Graph& graph, const Body& body, const InlineSite& site, const Block& start)
      : graph_(graph),
        body_(body),
        site_(site),
        start_count_(std::max(1.0F, static_cast<float>(body.layout->block_counts[start.id].get()))),
        values_(body.graph->instr_limit()),
        blocks_(body.graph->block_limit()) {}

  Block* from_entry() {
    Block* const first = copy_of(*body_.graph->entry());
    copy_reached_blocks();
    return first;
  }

  void from_point(const ResumePoint& point) {
    Block* const entry = current_ = graph_.new_block();
    for (const Instr* value : place_of(point).values) values_[value->id] = graph_.add_parameter(entry);
    start_ = place_of(point).instr;
    after_start_ = graph_.new_block();
    jump(after_start_, graph_.add_parameter(entry));

    current_ = after_start_;
    values_[place_of(point).instr->id] = graph_.add_parameter(current_);
    checkpoint(frame_of(point), point);
    const std::span<Instr* const> body = place_of(point).block->body;
    copy_instructions(*place_of(point).block,
                      {std::ranges::find(body, place_of(point).instr) + 1, body.end()});
    copy_reached_blocks();
  }

 private:
  const PointPlace& place_of(const ResumePoint& point) const { return body_.places[point.index]; }

  void copy_reached_blocks() {
    for (const Block* block : body_.graph->blocks) {
      current_ = blocks_[block->id];
      if (current_ != nullptr) copy_instructions(*block, block->body);
    }
  }

  Block* copy_of(const Block& original) {
    Block*& copy = blocks_[original.id];
    if (copy != nullptr) return copy;
    copy = graph_.new_block();
    for (const Instr* parameter : original.parameters) values_[parameter->id] = graph_.add_parameter(copy);
    const float share = static_cast<float>(body_.layout->block_counts[original.id].get()) / start_count_;
    const bool is_unlikely = graph_.may_speculate ? share == 0 : original.terminator().op == Op::kUnreachable;
    copy->frequency = site_.frequency * (is_unlikely            ? kNeverRan
                                         : graph_.may_speculate ? std::min(share, kMaxFrequency)
                                                                : 1);
    return copy;
  }

  Instr* copy_of(const Instr* value) {
    if (value->op == Op::kConstant) return graph_.constant(value->constant);
    if (value->op == Op::kTruth) return graph_.truth(value->number != 0);
    if (value->op == Op::kFunction) return graph_.function_address(*value->function);
    return values_[value->id];
  }

  Instr* emit(Op op, std::span<Instr* const> operands = {}) {
    return current_->body.emplace_back(graph_.new_instr(op, operands));
  }

  Instr* frame_of(const ResumePoint& point) {
    Instr* const frame = emit(Op::kFrame);
    for (const Instr* value : place_of(point).values) frame->operands.push_back(copy_of(value));
    frame->point = place_of(point).instr->point;
    frame->state = site_.caller_frame;
    return frame;
  }

  void checkpoint(Instr* frame, const ResumePoint& point) {
    Instr* const made = emit(Op::kCheckpoint);
    made->state = frame;
    if (point.result_slot != kNoSlot) made->operands.push_back(copy_of(place_of(point).instr));
  }

  Seen seen_at(const Instr& instr) const {
    Seen seen;
    if (const Feedback* feedback = body_.feedback[instr.id]) {
      seen = {{feedback->operands[0].get(), feedback->operands[1].get()},
              feedback->result.get(),
              feedback->callee.get(),
              feedback->map_keys};
      if (feedback->varies.get()) seen = {seen.operands, seen.result};
    }
    if (instr.point != nullptr && static_cast<const ResumePoint*>(instr.point)->has_raised.get()) {
      seen.result = seen.result | Type::kNone;
    }
    return seen;
  }

  Instr* copy_instruction(const Instr& instr) {
    const auto* point = static_cast<const ResumePoint*>(instr.point);
    Instr* const frame = point == nullptr ? nullptr : frame_of(*point);
    if (instr.op == Op::kResume) {
      checkpoint(frame, *point);
      return nullptr;
    }
    if (instr.op == Op::kEnter && site_.depth != 0) return emit(Op::kSpend);

    Instr* const copy = values_[instr.id] = emit(instr.op);
    for (const Instr* operand : instr.operands) copy->operands.push_back(copy_of(operand));
    copy->number = instr.op == Op::kCall || instr.op == Op::kTailCall ? site_.depth : instr.number;
    copy->builtin = instr.builtin;
    copy->function = instr.function;
    copy->unwinds = instr.unwinds;
    copy->site = instr.site;
    copy->state = frame;
    copy->seen = seen_at(instr);
    if (point != nullptr && point->is_resumable) checkpoint(frame, *point);
    return copy;
  }

  void copy_instructions(const Block& original, std::span<Instr* const> instructions) {
    Instr* last = nullptr;
    for (const Instr* instr : instructions) {
      last = copy_instruction(*instr);
      // A point within a `receive` is reached again, and must have only one copy of what follows it.
      if (instr == start_) {
        jump(after_start_, last);
        return;
      }
    }
    if (site_.continuation != nullptr && last->op == Op::kReturn) {
      current_->body.pop_back();
      jump(site_.continuation, last->operands[0]);
    } else if (site_.continuation != nullptr && last->op == Op::kTailCall) {
      last->op = Op::kCall;
      last->unwinds = true;
      last->state = site_.caller_frame;
      jump(site_.continuation, last);
    } else {
      copy_edges(original);
    }
  }

  void jump(Block* target, Instr* argument) {
    emit(Op::kJump);
    current_->edges.push_back({target, {argument}});
  }

  // A case that is left out falls to a default that is left out too. Baseline code is still counting,
  // so the default is judged only once.
  void copy_edges(const Block& original) {
    const bool omits_default =
        !original.edges.empty() && is_left_out(graph_, body_, *original.edges.back().target);
    for (const Edge& edge : original.edges) {
      if (!(&edge == &original.edges.back() ? omits_default : is_left_out(graph_, body_, *edge.target))) {
        Edge& copy = current_->edges.emplace_back(Edge{copy_of(*edge.target), {}, edge.when});
        for (const Instr* argument : edge.arguments) copy.arguments.push_back(copy_of(argument));
      } else if (edge.when.is_none() || !omits_default) {
        Block* const exit = graph_.new_block();
        exit->frequency = 0;
        exit->body.push_back(graph_.new_instr(Op::kDeoptimise));
        current_->edges.push_back({exit, {}, edge.when});
      }
    }
  }

  Graph& graph_;
  const Body& body_;
  InlineSite site_;
  float start_count_;
  std::vector<Instr*> values_;  // by the original's id
  std::vector<Block*> blocks_;
  Block* current_ = nullptr;
  // When copying from a point: its instruction, and the block that takes that one's result.
  const Instr* start_ = nullptr;
  Block* after_start_ = nullptr;
};

}  // namespace

std::unique_ptr<Graph> copy_entrance(const Entrance& entrance, Speculation speculation) {
  const Body& body = *entrance.procedure->body;
  auto graph = std::make_unique<Graph>(*entrance.procedure);
  graph->resumes = entrance.point;
  graph->may_speculate = speculation != Speculation::kNone;
  graph->omits_cold_paths = speculation == Speculation::kTypesAndPaths;
  const InlineSite outermost{nullptr, nullptr, 1, 0};
  if (entrance.point == nullptr) {
    Copier(*graph, body, outermost, *body.graph->entry()).from_entry();
  } else {
    Copier(*graph, body, outermost, *body.places[entrance.point->index].block).from_point(*entrance.point);
  }
  tidy(*graph);
  return graph;
}

Block* copy_callee(Graph& graph, const Body& callee, const InlineSite& site) {
  return Copier(graph, callee, site, *callee.graph->entry()).from_entry();
}

std::size_t copied_size(const Graph& graph, const Body& callee) {
  std::size_t size = 0;
  for (const Block* block : callee.graph->blocks) {
    if (!is_left_out(graph, callee, *block)) size += block->body.size();
  }
  return size;
}

}  // namespace clause::passes
