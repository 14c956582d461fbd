// Objects that cross a merge or a turn of a loop travel as their fields. That keeps a float unboxed, a
// match's position in registers, and a loop's state out of the heap.
//
// The parameter becomes one for each field, and the object is made again at the top of the block.
// simplify() then reads through it, and sink_objects() moves it to wherever it is really needed.
#include <algorithm>

#include "jit/ir/control_flow.h"
#include "jit/passes/passes.h"

namespace clause::passes {
namespace {

using namespace ir;

constexpr std::size_t kMaxFields = 8;
constexpr std::size_t kMaxParameters = 14;

struct Shape {
  Type type = Type::kNothing;
  std::size_t field_count = 0;

  friend bool operator==(const Shape&, const Shape&) = default;
};

// Of an object that is made here.
Shape made_shape(const Instr& value) {
  if (value.op == Op::kBoxFloat) return {Type::kFloat, 1};
  if (value.op == Op::kMakeTuple || value.op == Op::kUpdateTuple)
    return {Type::kTuple, value.header().size_words()};
  return value.op == Op::kMakeBoxed && value.header().kind() == Kind::kBits
             ? Shape{Type::kBits, value.operands.size()}
             : Shape();
}

bool is_constant_of(const Instr& value, Shape shape) {
  return type_of(value.constant) == shape.type &&
         (shape.type != Type::kTuple || value.constant.as_tuple().size() == shape.field_count);
}

class Splitter {
 public:
  explicit Splitter(Graph& graph)
      : graph_(graph), predecessors_(find_predecessors(graph)), guarded_types_(graph.instr_limit()) {
    for (const Block* block : graph.blocks) {
      for (const Instr* instr : block->body) {
        const Instr* const test = instr->op == Op::kGuard ? instr->operands[0] : nullptr;
        if (test != nullptr && test->op == Op::kIs)
          guarded_types_[test->operands[0]->id] = test->tested_type();
      }
    }
  }

  bool run() {
    bool has_split = false;
    for (Block* block : std::span(graph_.blocks).subspan(1)) {
      for (std::size_t i = block->parameters.size(); i-- != 0;) {
        const Shape shape = common_shape(*block, i);
        if (shape.field_count == 0 || shape.field_count > kMaxFields ||
            block->parameters.size() + shape.field_count > kMaxParameters + 1)
          continue;
        split(*block, i, shape);
        has_split = true;
      }
    }
    graph_.apply_replacements();
    return has_split;
  }

 private:
  // Only a jump passes arguments.
  static Instr*& argument(Block& from, std::size_t index) { return from.edges[0].arguments[index]; }
  static bool is_loop(const Block& block) {
    return std::ranges::any_of(block.body, [](const Instr* instr) { return instr->op == Op::kEnter; });
  }

  // What the caller passes to a loop is unknown. It may be guarded if the loop would guard it anyway.
  bool can_guard_entry(const Block& block, std::size_t index, Shape shape) const {
    const Instr& parameter = *block.parameters[index];
    return graph_.omits_cold_paths && is_loop(block) && parameter.id < guarded_types_.size() &&
           guarded_types_[parameter.id] == shape.type;
  }

  Shape common_shape(const Block& block, std::size_t index) const {
    Shape shape;
    for (Block* from : predecessors_[block.id]) {
      if (shape.field_count == 0) shape = made_shape(*resolve(argument(*from, index)));
    }
    const bool all_fit = std::ranges::all_of(predecessors_[block.id], [&](Block* from) {
      const Instr& value = *resolve(argument(*from, index));
      return made_shape(value) == shape || is_constant_of(value, shape) ||
             (from == graph_.entry() && can_guard_entry(block, index, shape));
    });
    return all_fit ? shape : Shape();
  }

  Instr* append(Block& block, Op op, const Values& operands, std::int64_t number = 0) {
    return *block.body.insert(block.body.end() - 1, graph_.new_instr(op, as_span(operands), number));
  }

  // The entry gets a checkpoint like the loop's first, with the arguments for the parameters.
  void add_entry_checkpoint(const Block& loop) {
    Block& entry = *graph_.entry();
    if (std::ranges::find(entry.body, Op::kCheckpoint, &Instr::op) != entry.body.end()) return;
    const Instr& original = **std::ranges::find(loop.body, Op::kFrame, &Instr::op);
    const Values& entered = (*std::ranges::find(loop.body, Op::kEnter, &Instr::op))->operands;
    Instr* const frame = append(entry, Op::kFrame, {});
    frame->point = original.point;
    for (const Instr* value : original.operands) {
      frame->operands.push_back(
          entry.parameters[static_cast<std::size_t>(std::ranges::find(entered, value) - entered.begin())]);
    }
    append(entry, Op::kCheckpoint, {})->state = frame;
  }

  void guard_shape(Block& from, Instr* value, Shape shape) {
    append(from, Op::kGuard, {append(from, Op::kIs, {value}, std::to_underlying(shape.type))});
    if (shape.type != Type::kTuple) return;
    Instr* const size = graph_.small(static_cast<std::int64_t>(shape.field_count));
    append(from, Op::kGuard, {append(from, Op::kSame, {append(from, Op::kTupleSize, {value}), size})});
  }

  void split(Block& block, std::size_t index, Shape shape) {
    for (Block* from : predecessors_[block.id]) {
      Instr* const value = resolve(argument(*from, index));
      if (made_shape(*value) != shape && !is_constant_of(*value, shape)) {
        add_entry_checkpoint(block);
        guard_shape(*from, value, shape);
      }
      Values& arguments = from->edges[0].arguments;
      arguments.erase(arguments.begin() + static_cast<std::ptrdiff_t>(index));
      for (std::int64_t field = 0; std::cmp_less(field, shape.field_count); ++field) {
        arguments.push_back(
            shape.type == Type::kFloat
                ? append(*from, Op::kRealToWord, {append(*from, Op::kUnboxFloat, {value})})
                : append(*from, shape.type == Type::kTuple ? Op::kElement : Op::kField, {value}, field));
      }
    }

    Instr* const whole = block.parameters[index];
    block.parameters.erase(block.parameters.begin() + static_cast<std::ptrdiff_t>(index));
    Values fields;
    for (std::size_t i = 0; i < shape.field_count; ++i) fields.push_back(graph_.add_parameter(&block));
    std::vector<Instr*> made;
    if (shape.type == Type::kFloat) {
      made.push_back(graph_.new_instr(Op::kWordToReal, as_span(fields)));
      made.push_back(graph_.new_instr(Op::kBoxFloat, made));
    } else if (shape.type == Type::kTuple) {
      made.push_back(graph_.new_instr(Op::kMakeTuple, as_span(fields)));
    } else {
      made.push_back(graph_.new_instr(Op::kMakeBoxed, as_span(fields),
                                      static_cast<std::int64_t>(Header(Kind::kBits, 0).word())));
    }
    block.body.insert(block.body.begin(), made.begin(), made.end());
    whole->replacement = made.back();
  }

  Graph& graph_;
  Predecessors predecessors_;
  std::vector<Type> guarded_types_;  // by value id
};

}  // namespace

bool split_parameters(Graph& graph) { return Splitter(graph).run(); }

}  // namespace clause::passes
