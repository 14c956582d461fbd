// Comprehensions. Each qualifier that has generators becomes a recursive procedure, so the only
// loops that later stages meet are tail calls:
//
//   loop([X | Xs], Carried…) when Filters -> [Value | loop(Xs, Carried…)];
//   loop([_ | Xs], Carried…)              -> loop(Xs, Carried…);
//   loop([], Carried…)                    -> the call that the enclosing loop would make next, or [].
//
// A map is built from such a list of pairs. A bitstring is one more argument, which is appended to.
#include <fmt/format.h>

#include "jit/lower/free_variables.h"
#include "jit/lower/lowering.h"
#include "jit/syntax/queries.h"
#include "rt/term/bits.h"

namespace clause::lower {
namespace {

using ast::Collection;

// More carried values than this travel in one tuple.
constexpr std::size_t kMaxSeparateValues = 32;

// No variable in the source has this id.
constexpr ast::VariableId kRest = ~ast::VariableId{0};

// The call that goes on to the next element. Without a loop, there is none.
struct Continuation {
  ir::Procedure* loop = nullptr;
  Values arguments;
};

// One step of a qualifier's generators.
struct Step {
  Values items;  // for a bitstring generator, the bitstring itself
  Values rests;
};

}  // namespace

// Lowers the part of a comprehension that falls in one procedure.
class ComprehensionLowering {
 public:
  ComprehensionLowering(Lowering& lowering, const ast::Comprehension& expr, Continuation next, Instr* built)
      : lowering_(lowering),
        builder_(lowering.builder_),
        expr_(expr),
        next_(std::move(next)),
        built_(built) {}

  void qualifiers_from(std::size_t index, Destination& destination) {
    Block* const rejected = lowering_.new_block();
    for (; index < expr_.qualifiers.size() && expr_.qualifiers[index].filter != nullptr; ++index) {
      filter(*expr_.qualifiers[index].filter, rejected);
    }
    index == expr_.qualifiers.size() ? produce(destination) : start_loop(index, destination);
    builder_.switch_to(rejected);
    go_on(built_, destination);
  }

 private:
  void filter(const ast::Expr& test, Block* rejected) {
    if (ast::is_guard_test(lowering_.tree(), test)) {
      const ast::Expr* const tests[] = {&test};
      lowering_.guard(std::array{ast::Exprs(tests)}, rejected);
      return;
    }
    Instr* const result = lowering_.value(test);
    const std::array<ir::Edge, 2> cases = {
        {{lowering_.new_block(), {}, boolean(true)}, {rejected, {}, boolean(false)}}};
    lowering_.at(test.location);
    builder_.switch_on(result, cases, lowering_.error_block("bad_filter"_atom, result));
    builder_.switch_to(cases[0].target);
  }

  void call_loop(const Continuation& continuation, Instr* built, Destination& destination) {
    Values arguments = continuation.arguments;
    if (built != nullptr) arguments.push_back(built);
    lowering_.at(expr_.location);
    lowering_.call(builder_.graph().function_address(*continuation.loop), arguments, destination);
  }

  void go_on(Instr* built, Destination& destination) {
    if (next_.loop != nullptr) {
      call_loop(next_, built, destination);
    } else {
      lowering_.arrive(built != nullptr ? built : builder_.constant(Term::nil()), destination);
    }
  }

  void produce(Destination& destination) {
    if (expr_.collection == Collection::kBinary) {
      const ast::Expr& part = *expr_.values[0];
      if (const auto* binary = part.try_as<ast::Binary>()) {
        go_on(lowering_.binary_expression(*binary, built_), destination);
        return;
      }
      Instr* const more = lowering_.value(part);
      lowering_.at(part.location);
      go_on(lowering_.append_bits(built_, more), destination);
      return;
    }
    Values elements = lowering_.values(expr_.values);
    for (const ast::Association& association : expr_.associations) {
      Instr* const value = lowering_.value(*association.value);  // before the key, as in OTP
      elements.push_back(builder_.emit(Op::kMakeTuple, {lowering_.value(*association.key), value}));
    }
    Destination rest = lowering_.new_destination();
    go_on(nullptr, rest);
    lowering_.arrive(builder_.make_list(elements, lowering_.join(rest)), destination);
  }

  void start_loop(std::size_t index, Destination& destination) {
    const std::span<const ast::Generator> generators = expr_.qualifiers[index].generators;
    Continuation start;
    const Scope::Mark mark = lowering_.scope_.mark();
    for (const ast::Generator& generator : generators) {
      Instr* const source = lowering_.value(*generator.source);
      lowering_.at(generator.location);
      const bool is_map = generator.collection == Collection::kMap;
      start.arguments.push_back(is_map ? lowering_.internal("map_pairs"_atom, {source}) : source);
    }
    lowering_.scope_.restore(mark);  // what a source binds is its own

    const std::vector<Binding> free = free_in_loop(lowering_.scope_, expr_, index);
    Values carried;
    boost::unordered_flat_map<Instr*, std::size_t> positions;
    const auto carry = [&](Instr* value) {
      if (!value->is_constant() && positions.emplace(value, carried.size()).second) carried.push_back(value);
    };
    std::ranges::for_each(next_.arguments, carry);
    for (const Binding& binding : free) carry(binding.value);
    const bool is_packed = carried.size() > kMaxSeparateValues;
    if (is_packed) carried = {builder_.emit(Op::kMakeTuple, carried)};
    start.arguments.insert(start.arguments.end(), carried.begin(), carried.end());
    start.loop = &new_loop(generators.size(), start.arguments.size() + (built_ != nullptr ? 1 : 0));

    Lowering inner(lowering_.family_, *start.loop);
    const Operands received = ir::as_span(inner.parameters()).subspan(generators.size(), carried.size());
    const auto inside = [&](Instr* value) {
      if (value->is_constant()) return inner.constant(value->constant);
      const std::size_t position = positions.at(value);
      return is_packed ? inner.builder_.emit(Op::kElement, received, static_cast<std::int64_t>(position))
                       : received[position];
    };
    for (const Binding& binding : free) inner.scope_.bind(binding.variable, inside(binding.value));
    Continuation when_done{next_.loop};
    for (Instr* argument : next_.arguments) when_done.arguments.push_back(inside(argument));
    ComprehensionLowering(inner, expr_, when_done, built_ != nullptr ? inner.parameters().back() : nullptr)
        .loop_body(index, *start.loop, received);
    inner.finish();

    call_loop(start, built_, destination);
  }

  ir::Procedure& new_loop(std::size_t generator_count, std::size_t arity) {
    constexpr std::string_view kLabels[2][2] = {{"lc", "zlc"}, {"lbc", "bzip"}};
    const std::size_t built_count = built_ != nullptr ? 1 : 0;
    Family& family = lowering_.family_;
    const std::string label = fmt::format("{}$^{}/{}", kLabels[built_count][generator_count > 1 ? 1 : 0],
                                          family.translated_count++, generator_count + built_count);
    return family.add_inner(family.inner_name(label, family.lifted_count++), arity, FunctionKind::kNamed);
  }

  void loop_body(std::size_t index, ir::Procedure& loop, Operands carried) {
    generators_ = expr_.qualifiers[index].generators;
    sources_ = ir::as_span(lowering_.parameters()).first(generators_.size());
    Destination result(Destination::Kind::kReturn, lowering_.scope_.mark());
    Block* const exhausted = lowering_.new_block();
    Block* const mismatched = lowering_.new_block();

    const Step step = take_step(exhausted);
    Continuation again{&loop, step.rests};
    again.arguments.insert(again.arguments.end(), carried.begin(), carried.end());
    const Scope::Mark mark = lowering_.scope_.mark();
    match_items(step, [](const ast::Generator&) { return true; }, mismatched);
    ComprehensionLowering(lowering_, expr_, again, built_).qualifiers_from(index + 1, result);
    lowering_.scope_.restore(mark);

    builder_.switch_to(mismatched);
    require_skippable(step);
    call_loop(again, built_, result);

    builder_.switch_to(exhausted);
    require_all_ended();
    go_on(built_, result);
  }

  Step take_step(Block* exhausted) {
    PatternMaker& patterns = lowering_.family_.patterns;
    Step step;
    for (std::size_t i = 0; i < generators_.size(); ++i) {
      if (generators_[i].collection != Collection::kBinary) {
        builder_.require(builder_.is(Type::kCons, sources_[i]), exhausted);
        step.items.push_back(builder_.emit(Op::kCell, {sources_[i]}, 0));
        step.rests.push_back(builder_.emit(Op::kCell, {sources_[i]}, 1));
        continue;
      }
      const Scope::Mark mark = lowering_.scope_.mark();
      const Pattern* extent =
          patterns.prefix_extent(generators_[i].pattern->as<ast::Binary>(), patterns.variable(kRest));
      match_all(lowering_, {sources_[i]}, {extent}, Variables::kFresh, exhausted);
      step.items.push_back(sources_[i]);
      step.rests.push_back(lowering_.scope_.find(kRest));
      lowering_.scope_.restore(mark);
    }
    return step;
  }

  template <typename IsIncluded>
  void match_items(const Step& step, IsIncluded is_included, Block* otherwise) {
    PatternMaker& maker = lowering_.family_.patterns;
    std::vector<const Pattern*> patterns;
    for (const ast::Generator& generator : generators_) {
      if (!is_included(generator)) {
        patterns.push_back(maker.anything());
      } else if (generator.collection == Collection::kBinary) {
        patterns.push_back(maker.prefix(generator.pattern->as<ast::Binary>(), maker.anything()));
      } else if (generator.collection == Collection::kMap) {
        patterns.push_back(maker.tuple({maker.make(*generator.key), maker.make(*generator.pattern)}));
      } else {
        patterns.push_back(maker.make(*generator.pattern));
      }
    }
    match_all(lowering_, step.items, std::move(patterns), Variables::kFresh, otherwise);
  }

  // Items that do not match are skipped only if the relaxed patterns alone are to blame.
  void require_skippable(const Step& step) {
    if (std::ranges::none_of(generators_, &ast::Generator::is_strict)) return;
    lowering_.at(generators_[0].location);
    if (generators_.size() == 1) {
      lowering_.raise_tagged("badmatch"_atom, step.items[0]);
      return;
    }
    Block* const failure = bad_generators();
    Block* const skipped = lowering_.new_block();
    const Scope::Mark mark = lowering_.scope_.mark();
    match_items(step, [](const ast::Generator& generator) { return generator.is_strict; }, failure);
    lowering_.scope_.restore(mark);
    match_items(step, [](const ast::Generator& generator) { return !generator.is_strict; }, skipped);
    lowering_.scope_.restore(mark);
    builder_.jump(failure);
    builder_.switch_to(skipped);
  }

  void require_all_ended() {
    const bool is_zip = generators_.size() > 1;
    lowering_.at(is_zip ? generators_[0].location : generators_[0].source->location);
    Block* const failure =
        is_zip ? bad_generators() : lowering_.error_block("bad_generator"_atom, sources_[0]);
    for (std::size_t i = 0; i < generators_.size(); ++i) {
      if (generators_[i].collection != Collection::kBinary) {
        builder_.require(builder_.is_word(sources_[i], Term::nil()), failure);
        continue;
      }
      builder_.require(builder_.is(Type::kBits, sources_[i]), failure);
      if (!generators_[i].is_strict) continue;
      Instr* const size = builder_.emit(Op::kField, {sources_[i]}, ir::field::kBitsSize);
      builder_.require(builder_.is_word(size, Term::small(0)),
                       is_zip ? failure : lowering_.error_block("badmatch"_atom, sources_[i]));
    }
  }

  // A block that raises with what is left of each source. For a map that is an iterator.
  Block* bad_generators() {
    Block* const current = builder_.block();
    Block* const failure = lowering_.new_block();
    builder_.switch_to(failure);
    Values left(sources_.begin(), sources_.end());
    for (std::size_t i = 0; i < left.size(); ++i) {
      if (generators_[i].collection == Collection::kMap)
        left[i] = lowering_.query("pairs_as_iterator"_atom, {left[i]});
    }
    lowering_.raise_tagged("bad_generators"_atom, builder_.emit(Op::kMakeTuple, left));
    builder_.switch_to(current);
    return failure;
  }

  Lowering& lowering_;
  ir::Builder& builder_;
  const ast::Comprehension& expr_;
  Continuation next_;
  Instr* built_;  // the bitstring so far; null for a list or a map

  // Within a loop.
  std::span<const ast::Generator> generators_;
  Operands sources_;
};

void Lowering::comprehension(const ast::Comprehension& expr, Destination& destination) {
  Heap heap;
  Instr* const empty = expr.collection == Collection::kBinary ? literal(make_binary(heap, "")) : nullptr;
  const Scope::Mark mark = scope_.mark();
  const bool ends_in_call = destination.returns() && expr.collection != Collection::kMap;
  Destination built = new_destination();
  ComprehensionLowering(*this, expr, {}, empty).qualifiers_from(0, ends_in_call ? destination : built);
  Instr* const result = ends_in_call ? nullptr : join(built);
  scope_.restore(mark);
  if (expr.collection == Collection::kMap) {
    call_remote({"maps"_atom, "from_list"_atom, 1}, {result}, destination);
  } else if (!ends_in_call) {
    arrive(result, destination);
  }
}

}  // namespace clause::lower
