// Between two points a function only computes, so anything there may be done again. That is how
// optimised code gives up: it resumes the last point that it passed. So a point follows each side
// effect, and stands wherever paths meet that passed different points.
#include "jit/ir/procedure.h"

#include <algorithm>
#include <ranges>

#include "jit/ir/control_flow.h"
#include "jit/ir/operators.h"
#include "rt/base/check.h"

namespace clause::ir {
namespace {

bool is_resumable(const Instr& instr) { return instr.op == Op::kResume || instr.has_side_effect(); }

void add_resumes(Graph& graph, const Predecessors& predecessors) {
  std::vector<const Instr*> last_points(graph.block_limit());  // at each block's end
  for (Block* block : graph.blocks) {
    const auto& from = predecessors[block->id];
    const Instr* last = from.empty() ? nullptr : last_points[from[0]->id];
    const bool agree = last != nullptr && std::ranges::all_of(from, [&](const Block* other) {
                         return last_points[other->id] == last;
                       });
    if (!agree && block->body.front()->op != Op::kResume) {
      block->body.insert(block->body.begin() + (block == graph.entry() ? 1 : 0),
                         graph.new_instr(Op::kResume));
    }
    for (const Instr* instr : block->body) {
      if (is_resumable(*instr)) last = instr;
    }
    last_points[block->id] = last;
  }
}

template <typename Visit>
void for_each_use(const Block& block, Visit visit) {
  for (const Instr* instr : block.body) std::ranges::for_each(instr->operands, visit);
  for (const Edge& edge : block.edges) std::ranges::for_each(edge.arguments, visit);
}

using LiveIn = std::vector<std::vector<const Instr*>>;

// By block id. Each value is followed up from its uses to its definition.
LiveIn find_live_in(const Graph& graph, const Predecessors& predecessors) {
  std::vector<const Block*> homes(graph.instr_limit());
  std::vector<std::pair<const Instr*, const Block*>> uses;
  for (const Block* block : graph.blocks) {
    for (const Instr* parameter : block->parameters) homes[parameter->id] = block;
    for (const Instr* instr : block->body) homes[instr->id] = block;
    for_each_use(*block, [&](const Instr* value) {
      if (!value->is_known() && homes[value->id] != block) uses.emplace_back(value, block);
    });
  }
  std::ranges::sort(uses, {}, [](const auto& use) { return use.first->id; });

  LiveIn live_in(graph.block_limit());
  std::vector<const Block*> pending;
  for (const auto& [value, user] : uses) {
    for (pending.push_back(user); !pending.empty();) {
      const Block* const block = pending.back();
      pending.pop_back();
      std::vector<const Instr*>& live = live_in[block->id];
      if (block == homes[value->id] || (!live.empty() && live.back() == value)) continue;
      live.push_back(value);
      pending.insert(pending.end(), predecessors[block->id].begin(), predecessors[block->id].end());
    }
  }
  return live_in;
}

// A set of values with constant-time changes, and iteration over its members alone.
class ValueSet {
 public:
  explicit ValueSet(std::size_t limit) : positions_(limit) {}

  bool contains(const Instr* value) const {
    return positions_[value->id] < members_.size() && members_[positions_[value->id]] == value;
  }
  void insert(const Instr* value) {
    if (value->is_known() || contains(value)) return;
    positions_[value->id] = members_.size();
    members_.push_back(value);
  }
  void erase(const Instr* value) {
    if (!contains(value)) return;
    positions_[members_.back()->id] = positions_[value->id];
    members_[positions_[value->id]] = members_.back();
    members_.pop_back();
  }
  void clear() { members_.clear(); }
  const std::vector<const Instr*>& members() const { return members_; }

 private:
  std::vector<std::size_t> positions_;
  std::vector<const Instr*> members_;
};

bool has_point(const Instr& instr) { return instr.unwinds || instr.op == Op::kResume; }

bool has_feedback(const Instr& instr) {
  const bool is_dynamic_call = (instr.op == Op::kCall || instr.op == Op::kTailCall) &&
                               instr.operands[0]->op != Op::kFunction &&
                               instr.operands[0]->op != Op::kExportTarget;
  const bool is_operation = instr.op == Op::kBuiltin && instr.builtin->effect == kPure &&
                            instr.builtin->name.module != kInternalModule && !instr.operands.empty() &&
                            instr.operands.size() <= 2;
  return is_dynamic_call || is_operation || map_access(instr);
}

// In the order of the blocks.
std::vector<Instr*> instructions_where(const Graph& graph, bool (*holds)(const Instr&)) {
  std::vector<Instr*> found;
  for (const Block* block : graph.blocks)
    std::ranges::copy_if(block->body, std::back_inserter(found),
                         [=](const Instr* instr) { return holds(*instr); });
  return found;
}

class BodyMaker {
 public:
  BodyMaker(Procedure& procedure, Body& body, const Predecessors& predecessors)
      : procedure_(procedure),
        body_(body),
        graph_(*body.graph),
        live_in_(find_live_in(graph_, predecessors)),
        live_(graph_.instr_limit()),
        frame_(graph_.instr_limit()) {}

  void make(Resume resume) {
    const std::vector<Instr*> pointed = instructions_where(graph_, has_point);
    const std::vector<Instr*> observed = instructions_where(graph_, has_feedback);
    body_.own_layout =
        std::make_unique<Layout>(procedure_, pointed.size(), graph_.block_limit(), observed.size(), resume);
    body_.layout = body_.own_layout.get();
    body_.slots.assign(graph_.instr_limit(), kNoSlot);
    for (const Block* block : graph_.blocks) {
      for (const Instr* parameter : block->parameters) slot_of(parameter);
      for (const Instr* value : live_in_[block->id]) slot_of(value);
      for (Instr* instr : block->body) {
        if (has_point(*instr)) add_point(*block, *instr);
      }
    }
    for (const Block* block : graph_.blocks) fill_frames(*block);
    for (std::size_t i = 0; i < observed.size(); ++i)
      body_.layout->feedback[i].builtin = observed[i]->builtin;

    if (Layout* const earlier = procedure_.layout) {
      check(earlier->points.size() == pointed.size() && earlier->slot_count == body_.layout->slot_count,
            "equal graphs have equal layouts");
      body_.layout = earlier;
      body_.own_layout.reset();
      for (std::size_t i = 0; i < pointed.size(); ++i) pointed[i]->point = &earlier->points[i];
    }
    body_.feedback.resize(graph_.instr_limit());
    for (std::size_t i = 0; i < observed.size(); ++i)
      body_.feedback[observed[i]->id] = &body_.layout->feedback[i];
  }

 private:
  std::uint32_t slot_of(const Instr* value) {
    check(value->yields() == Representation::kTerm, "only terms outlive a block or a point");
    std::uint32_t& slot = body_.slots[value->id];
    if (slot == kNoSlot) slot = body_.layout->slot_count++;
    return slot;
  }

  void add_point(const Block& block, Instr& instr) {
    ResumePoint& point = body_.layout->points[body_.places.size()];
    point.file = instr.site.file;
    point.line = instr.site.line;
    point.hides_builtin = instr.site.hides_builtin;
    point.is_resumable = is_resumable(instr);
    instr.point = &point;
    body_.places.push_back({&block, &instr});
  }

  void fill_frames(const Block& block) {
    live_.clear();
    for (const Edge& edge : block.edges) {
      for (const Instr* value : live_in_[edge.target->id]) live_.insert(value);
      for (const Instr* argument : edge.arguments) live_.insert(argument);
    }
    for (const Instr* each : std::views::reverse(block.body)) {
      const Instr& instr = *each;
      const bool is_used = live_.contains(&instr);
      live_.erase(&instr);
      if (instr.point != nullptr) fill_frame(static_cast<ResumePoint&>(*instr.point), is_used);
      if (instr.handler != nullptr) {
        for (const Instr* value : live_in_[instr.handler->id]) live_.insert(value);
      }
      for (const Instr* operand : instr.operands) live_.insert(operand);
    }
  }

  // A handler's values come first, in the order of its own frame.
  void fill_frame(ResumePoint& point, bool result_is_used) {
    PointPlace& place = body_.places[point.index];
    const Instr& instr = *place.instr;
    const bool starts_block = instr.op == Op::kResume && &instr == place.block->body.front();
    frame_.clear();
    if (const Block* first = starts_block ? place.block : instr.handler) {
      for (const Instr* value : live_in_[first->id]) frame_.insert(value);
    }
    if (point.is_resumable) {
      for (const Instr* value : live_.members()) frame_.insert(value);
      if (result_is_used) point.result_slot = slot_of(&instr);
    }
    if (instr.handler != nullptr) point.handler = instr.handler->body.front()->point;
    place.values = frame_.members();
    point.frame_size = static_cast<std::uint32_t>(place.values.size());
    for (const Instr* value : place.values) point.slots.push_back(slot_of(value));
  }

  Procedure& procedure_;
  Body& body_;
  Graph& graph_;
  LiveIn live_in_;
  ValueSet live_;
  ValueSet frame_;
};

}  // namespace

Layout::Layout(Procedure& procedure, std::size_t point_count, std::size_t block_count,
               std::size_t feedback_count, Resume resume)
    : points(point_count), block_counts(block_count), feedback(feedback_count) {
  for (std::uint32_t index = 0; ResumePoint& point : points) {
    point.resume = resume;
    point.function = &procedure;
    point.index = index++;
    point.entrance.procedure = &procedure;
    point.entrance.point = &point;
  }
}

std::unique_ptr<Body> make_body(Procedure& procedure, std::unique_ptr<Graph> graph, Resume resume) {
  const Predecessors predecessors = find_predecessors(*graph);
  add_resumes(*graph, predecessors);
  auto body = std::make_unique<Body>(std::move(graph));
  BodyMaker(procedure, *body, predecessors).make(resume);
  return body;
}

}  // namespace clause::ir
