// Pattern matching, as a backtracking automaton.
//
// Each clause is a row of tests. The first row's first test is made once for the whole run of rows
// that test the same value in a like way, and each outcome goes on with the rows that it leaves. If
// those all fail, the rows after the run are tried. So every row is compiled exactly once, and the
// code is linear in the source, which a full decision tree's is not.
#include <algorithm>
#include <ranges>

#include "jit/lower/lowering.h"
#include "rt/term/compare.h"

namespace clause::lower {
namespace {

using Shape = Pattern::Shape;
using ir::Arithmetic;

struct Test {
  Instr* subject;
  const Pattern* pattern;
  // Within a bitstring: where the pattern starts, and how many bits are known to follow.
  Instr* offset = nullptr;
  std::int64_t available_bits = 0;
};

struct Row {
  std::size_t index;
  std::vector<Test> tests;  // the next one is last
  std::vector<Binding> bindings;
  Test chosen{};  // taken out of `tests` while its run is compiled

  void add(const Test& test) {
    const Pattern& pattern = *test.pattern;
    if (pattern.shape == Shape::kVariable) {
      bindings.push_back({pattern.variable, test.subject});
    } else if (pattern.shape == Shape::kAll) {
      add_parts(pattern, test.subject);
    } else {
      tests.push_back(test);
    }
  }

  void add_parts(const Pattern& pattern, Instr* subject) {
    for (const Pattern* part : std::views::reverse(pattern.parts)) add({subject, part});
  }
};

using Rows = std::span<Row>;

bool is_switchable(Shape shape) {
  return shape == Shape::kImmediate || shape == Shape::kCons || shape == Shape::kTuple;
}

bool is_same_key(const ast::Expr& left, const ast::Expr& right) {
  const auto* first = left.try_as<ast::Literal>();
  const auto* second = right.try_as<ast::Literal>();
  return first != nullptr && second != nullptr && exactly_equal(first->value, second->value);
}

// Whether one piece of code can make both tests.
bool are_alike(const Test& lead, const Test& other) {
  const Pattern& first = *lead.pattern;
  const Pattern& second = *other.pattern;
  if (lead.subject != other.subject || lead.offset != other.offset) return false;
  if (is_switchable(first.shape)) return is_switchable(second.shape);
  if (first.shape != second.shape) return false;
  switch (first.shape) {
    case Shape::kMap:
    case Shape::kBits:
    case Shape::kBitsEnd: return true;
    case Shape::kLiteral: return exactly_equal(first.constant, second.constant);
    case Shape::kMapKey: return is_same_key(*first.expr, *second.expr);
    case Shape::kSegment:
      return first.segment == second.segment && first.size_bits == second.size_bits &&
             first.expr == nullptr && second.expr == nullptr;
    default: return false;
  }
}

class Matcher {
 public:
  Matcher(Lowering& lowering, std::span<const Alternative> alternatives, Variables variables,
          const std::function<void(std::size_t)>& on_match)
      : lowering_(lowering),
        builder_(lowering.builder()),
        scope_(lowering.scope()),
        alternatives_(alternatives),
        variables_(variables),
        on_match_(on_match) {}

  // It recurses only where rows part, so a long pattern needs no stack.
  void compile(Rows rows, Block* otherwise) {
    while (!rows.empty()) {
      const bool is_matched = rows[0].tests.empty();
      const std::size_t count = is_matched ? 1 : choose_tests(rows);
      if (!is_matched && count == rows.size()) {
        rows = compile_run(rows, otherwise);
        continue;
      }
      Block* const next = count == rows.size() ? otherwise : new_block();
      is_matched ? finish(rows[0], next) : compile(compile_run(rows.first(count), next), next);
      rows = rows.subspan(count);
      builder_.switch_to(rows.empty() ? nullptr : next);
    }
  }

 private:
  Block* new_block() { return builder_.graph().new_block(); }

  // Gives the length of the run.
  static std::size_t choose_tests(Rows rows) {
    rows[0].chosen = rows[0].tests.back();
    rows[0].tests.pop_back();
    std::size_t count = 1;
    for (Row& row : rows.subspan(1)) {
      const auto alike = std::find_if(row.tests.rbegin(), row.tests.rend(),
                                      [&](const Test& test) { return are_alike(rows[0].chosen, test); });
      if (alike == row.tests.rend()) break;
      row.chosen = *alike;
      row.tests.erase(std::next(alike).base());
      ++count;
    }
    return count;
  }

  // Replaces each row's chosen test by what `expand` adds.
  template <typename Expand>
  static Rows descend(Rows rows, Expand expand) {
    for (Row& row : rows) expand(row, *row.chosen.pattern);
    return rows;
  }

  void finish(const Row& row, Block* otherwise) {
    const Scope::Mark mark = scope_.mark();
    Scope fresh;
    for (const Binding& binding : row.bindings) {
      if (Instr* earlier = (variables_ == Variables::kFresh ? fresh : scope_).find(binding.variable)) {
        builder_.require(builder_.emit(Op::kEqual, {earlier, binding.value}), otherwise);
        if (!scope_.can_capture(binding.variable)) scope_.bind(binding.variable, earlier);
        continue;
      }
      scope_.bind(binding.variable, binding.value);
      if (variables_ == Variables::kFresh) fresh.bind(binding.variable, binding.value);
    }
    lowering_.guard(alternatives_[row.index].guard, otherwise);
    on_match_(row.index);
    scope_.restore(mark);
  }

  // Makes the chosen test, and gives the rows that go on in the current block.
  Rows compile_run(Rows rows, Block* otherwise) {
    Instr* const subject = rows[0].chosen.subject;
    const Pattern& lead = *rows[0].chosen.pattern;
    Instr* part_subject = subject;
    switch (lead.shape) {
      case Shape::kLiteral:
        builder_.require(builder_.emit(Op::kEqual, {subject, builder_.constant(lead.constant)}), otherwise);
        break;
      case Shape::kElement:
        part_subject = builder_.emit(Op::kElement, {subject}, lead.constant.as_small());
        break;
      case Shape::kMap: builder_.require(builder_.is(Type::kMap, subject), otherwise); break;
      case Shape::kMapKey:
        part_subject = lowering_.query("map_lookup"_atom,
                                       {subject, lowering_.guard_value(*lead.expr, otherwise)}, otherwise);
        break;
      case Shape::kNativeRecord: require_native_record(subject, lead, otherwise); break;
      case Shape::kRecordField:
        part_subject =
            lowering_.query("record_lookup"_atom, {subject, builder_.constant(lead.constant)}, otherwise);
        break;
      case Shape::kBits:
        builder_.require(builder_.is(Type::kBits, subject), otherwise);
        return descend(rows, [&](Row& row, const Pattern& bits) {
          row.add({subject, bits.parts[0], builder_.small(0)});
        });
      case Shape::kBitsEnd:
        builder_.require(builder_.emit(Op::kSame, {size_of(subject), rows[0].chosen.offset}), otherwise);
        break;
      case Shape::kText:
      case Shape::kSegment: return compile_segment(rows, otherwise);
      default: return compile_switch(rows, otherwise);
    }
    return descend(rows, [=](Row& row, const Pattern& pattern) { row.add_parts(pattern, part_subject); });
  }

  void require_native_record(Instr* subject, const Pattern& pattern, Block* otherwise) {
    Instr* const matches =
        lowering_.query("record_matches"_atom,
                        {builder_.constant(pattern.record.from), builder_.constant(pattern.record.module),
                         builder_.constant(pattern.record.name), subject,
                         builder_.constant(boolean(!pattern.parts.empty()))});
    builder_.require(builder_.is_word(matches, boolean(true)), otherwise);
  }

  // Rows with different outcomes cannot both match, so they may be regrouped. Each group keeps its order.
  Rows compile_switch(Rows rows, Block* otherwise) {
    Instr* const subject = rows[0].chosen.subject;
    const auto outcome = [](const Row& row) {
      const Pattern& pattern = *row.chosen.pattern;
      return std::pair(pattern.shape,
                       pattern.shape == Shape::kImmediate ? pattern.constant.word() : pattern.parts.size());
    };
    std::ranges::sort(rows, {}, [&](const Row& row) { return std::pair(outcome(row), row.index); });

    std::vector<std::pair<Rows, Block*>> groups;
    std::vector<ir::Edge> immediates;
    std::vector<ir::Edge> tuple_sizes;
    for (Rows rest = rows; !rest.empty();) {
      const auto end = std::ranges::upper_bound(rest, outcome(rest[0]), {}, outcome);
      const Pattern& pattern = *rest[0].chosen.pattern;
      Block* const target = groups.emplace_back(Rows(rest.begin(), end), new_block()).second;
      if (pattern.shape == Shape::kCons) builder_.leave_if(builder_.is(Type::kCons, subject), target);
      if (pattern.shape == Shape::kImmediate) immediates.push_back({target, {}, pattern.constant});
      if (pattern.shape == Shape::kTuple)
        tuple_sizes.push_back({target, {}, Term::small(std::ssize(pattern.parts))});
      rest = {end, rest.end()};
    }
    if (!tuple_sizes.empty()) {
      Block* const no_tuple = new_block();
      builder_.require(builder_.is(Type::kTuple, subject), no_tuple);
      builder_.switch_on(builder_.emit(Op::kTupleSize, {subject}), tuple_sizes, otherwise);
      builder_.switch_to(no_tuple);
    }
    builder_.switch_on(subject, immediates, otherwise);

    Rows entered;
    for (const auto& [group, target] : groups) {
      compile(entered, otherwise);
      builder_.switch_to(target);
      Values parts(group[0].chosen.pattern->parts.size(), nullptr);
      entered =
          descend(group, [&](Row& row, const Pattern& pattern) { add_fields(row, pattern, subject, parts); });
    }
    return entered;
  }

  // `loaded` has the fields that earlier rows needed.
  void add_fields(Row& row, const Pattern& pattern, Instr* subject, Values& loaded) {
    for (std::size_t i = 0; i < loaded.size(); ++i) {
      if (loaded[i] != nullptr || pattern.parts[i]->matches_anything()) continue;
      // The tuple of `case {A, B} of` is taken apart without being made.
      loaded[i] = subject->op == Op::kMakeTuple && pattern.shape == Shape::kTuple &&
                          subject->operands.size() == loaded.size()
                      ? subject->operands[i]
                      : builder_.emit(pattern.shape == Shape::kCons ? Op::kCell : Op::kElement, {subject},
                                      static_cast<std::int64_t>(i));
    }
    for (std::size_t i = loaded.size(); i-- != 0;) row.add({loaded[i], pattern.parts[i]});
  }

  Instr* size_of(Instr* bits) { return builder_.emit(Op::kField, {bits}, ir::field::kBitsSize); }
  Instr* sum(Instr* left, Instr* right) { return builder_.small_operation(Arithmetic::kAdd, left, right); }

  void require_bits(const Test& test, Instr* size, Block* otherwise) {
    builder_.leave_if(builder_.emit(Op::kSmallLess, {size_of(test.subject), sum(test.offset, size)}),
                      otherwise);
  }

  Rows compile_segment(Rows rows, Block* otherwise) {
    const Test test = rows[0].chosen;
    const Pattern& lead = *test.pattern;
    Instr* size = nullptr;
    Instr* content = nullptr;
    std::int64_t available_bits = 0;
    if (lead.size_bits >= 0) {
      // One check covers the fixed segments that all of the rows go on to.
      std::int64_t needed = lead.min_size_bits;
      for (const Row& row : rows) needed = std::min(needed, row.chosen.pattern->min_size_bits);
      if (test.available_bits < lead.size_bits) require_bits(test, builder_.small(needed), otherwise);
      available_bits = (test.available_bits < lead.size_bits ? needed : test.available_bits) - lead.size_bits;
      size = builder_.small(lead.size_bits);
    } else if (lead.segment.has_size) {
      size = computed_size(rows[0], otherwise);
    } else if (lead.segment.type == BitSegment::Type::kBits) {
      size = remaining_size(test, otherwise);
    } else {
      std::tie(content, size) = read_character(test, otherwise);
    }

    if (lead.shape == Shape::kText) {
      Instr* const starts = lowering_.query("bits_start_with"_atom,
                                            {test.subject, test.offset, builder_.constant(lead.constant)});
      builder_.require(builder_.is_word(starts, boolean(true)), otherwise);
    } else if (content == nullptr) {
      content = read_segment(rows, size, otherwise);
    }
    const bool takes_rest = lead.shape == Shape::kSegment && lead.segment.type == BitSegment::Type::kBits &&
                            !lead.segment.has_size;
    Instr* const end = sum(test.offset, size);
    return descend(rows, [&](Row& row, const Pattern& pattern) {
      if (!takes_rest) row.add({test.subject, pattern.parts.back(), end, available_bits});
      if (pattern.shape == Shape::kSegment) row.add({content, pattern.parts[0]});
    });
  }

  // Gives the code point and its size. ASCII in UTF-8 needs no call.
  std::pair<Instr*, Instr*> read_character(const Test& test, Block* otherwise) {
    constexpr std::int64_t kWidthBits = 6;
    const BitSegment segment = test.pattern->segment;
    Block* const done = new_block();
    const std::pair character{builder_.graph().add_parameter(done), builder_.graph().add_parameter(done)};
    if (segment.type == BitSegment::Type::kUtf8) {
      Block* const longer = new_block();
      require_bits(test, builder_.small(8), otherwise);
      Instr* const byte = builder_.emit(Op::kLoadBits, {address_of(test)}, ir::BitField{8}.encode());
      builder_.require(builder_.emit(Op::kSmallLess, {byte, builder_.small(0x80)}), longer);
      builder_.jump(done, {byte, builder_.small(8)});
      builder_.switch_to(longer);
    }
    Instr* const both = lowering_.query(
        "bits_read_utf"_atom, {builder_.constant(segment.encode()), test.subject, test.offset}, otherwise);
    builder_.jump(done,
                  {builder_.small_operation(Arithmetic::kShiftRight, both, builder_.small(kWidthBits)),
                   builder_.small_operation(Arithmetic::kAnd, both, builder_.small((1 << kWidthBits) - 1))});
    builder_.switch_to(done);
    return character;
  }

  Instr* address_of(const Test& test) {
    return sum(builder_.emit(Op::kField, {test.subject}, ir::field::kBitsAddress), test.offset);
  }

  Instr* computed_size(const Row& row, Block* otherwise) {
    const Pattern& pattern = *row.chosen.pattern;
    const Scope::Mark mark = scope_.mark();
    for (const ast::VariableId variable : pattern.earlier_variables) {
      const auto last =
          std::ranges::find(row.bindings.rbegin(), row.bindings.rend(), variable, &Binding::variable);
      if (last != row.bindings.rend()) scope_.bind(variable, last->value);
    }
    Instr* const units = lowering_.guard_value(*pattern.expr, otherwise);
    scope_.restore(mark);

    // Bounding the units first keeps their product with the unit small.
    builder_.require(builder_.is(Type::kSmall, units), otherwise);
    builder_.leave_if(builder_.emit(Op::kSmallLess, {units, builder_.small(0)}), otherwise);
    builder_.leave_if(builder_.emit(Op::kSmallLess, {size_of(row.chosen.subject), units}), otherwise);
    Instr* const size =
        builder_.small_operation(Arithmetic::kMultiply, units, builder_.small(pattern.segment.unit));
    require_bits(row.chosen, size, otherwise);
    return size;
  }

  Instr* remaining_size(const Test& test, Block* otherwise) {
    Instr* const size = builder_.small_operation(Arithmetic::kSubtract, size_of(test.subject), test.offset);
    if (const std::uint32_t unit = test.pattern->segment.unit; unit != 1) {
      Instr* const odd_bits =
          std::has_single_bit(unit)
              ? builder_.small_operation(Arithmetic::kAnd, size, builder_.small(unit - 1))
              : builder_.small_operation(Arithmetic::kRemainder, size, builder_.small(unit));
      builder_.require(builder_.is_word(odd_bits, Term::small(0)), otherwise);
    }
    return size;
  }

  // What nothing uses is dropped later, unless reading it can fail.
  Instr* read_segment(Rows rows, Instr* size, Block* otherwise) {
    const Test& test = rows[0].chosen;
    const BitSegment segment = test.pattern->segment;
    const std::int64_t width = test.pattern->size_bits;
    if (segment.type == BitSegment::Type::kBits) {
      Instr* const owner = builder_.emit(Op::kField, {test.subject}, ir::field::kBitsOwner);
      return builder_.make_boxed(Kind::kBits, {size, address_of(test), owner});
    }
    const bool is_integer = segment.type == BitSegment::Type::kInteger;
    if (is_integer && width > 0 && width <= ir::BitField::kMaxWidth &&
        (!segment.is_little_endian || width % 8 == 0)) {
      return builder_.emit(Op::kLoadBits, {address_of(test)},
                           ir::BitField{width, segment.is_signed, segment.is_little_endian}.encode());
    }
    const bool is_skipped = is_integer && std::ranges::all_of(rows, [](const Row& row) {
                              return row.chosen.pattern->parts[0]->matches_anything();
                            });
    if (is_skipped) return builder_.small(0);
    return lowering_.query("bits_read"_atom,
                           {builder_.constant(segment.encode()), test.subject, test.offset, size}, otherwise);
  }

  Lowering& lowering_;
  ir::Builder& builder_;
  Scope& scope_;
  std::span<const Alternative> alternatives_;
  Variables variables_;
  const std::function<void(std::size_t)>& on_match_;
};

}  // namespace

void match(Lowering& lowering, Operands subjects, std::span<const Alternative> alternatives,
           Variables variables, const std::function<void(std::size_t)>& on_match, Block* otherwise) {
  std::vector<Row> rows;
  rows.reserve(alternatives.size());
  for (const Alternative& alternative : alternatives) {
    Row& row = rows.emplace_back(rows.size());
    for (std::size_t i = subjects.size(); i-- != 0;) row.add({subjects[i], alternative.patterns[i]});
  }
  Matcher(lowering, alternatives, variables, on_match).compile(rows, otherwise);
}

void match_all(Lowering& lowering, Operands subjects, std::vector<const Pattern*> patterns,
               Variables variables, Block* otherwise) {
  Scope& scope = lowering.scope();
  const Scope::Mark mark = scope.mark();
  const Alternative only{std::move(patterns)};
  Block* matched = nullptr;
  std::vector<Binding> bindings;
  const auto remember = [&](std::size_t /*index*/) {
    matched = lowering.builder().block();
    bindings = scope.bound_since(mark);
  };
  match(lowering, subjects, {&only, 1}, variables, remember, otherwise);
  lowering.builder().switch_to(matched);
  for (const Binding& binding : bindings) scope.bind(binding.variable, binding.value);
}

}  // namespace clause::lower
