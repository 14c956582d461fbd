// Patterns, reduced to the few shapes that matching tells apart. Records are tuples here, strings
// are cons cells, and a binary is a chain of segments.
#pragma once

#include <deque>
#include <vector>

#include "jit/syntax/module.h"

namespace clause::lower {

struct NativeRecordName {
  Term from;    // the module that asks, or [] for #module:name, which sees only what is exported
  Term module;  // with `name`, [] for #_
  Term name;
};

struct Pattern {
  enum class Shape : std::uint8_t {
    kAll,           // every part matches the same value; `_` has none
    kVariable,      // binds or compares `variable`
    kImmediate,     // `constant`
    kLiteral,       // `constant`, which is not immediate
    kTuple,         // the parts are the elements
    kElement,       // of a wide tuple whose size is tested: `constant` is the index, and the part its value
    kCons,          // head, tail
    kMap,           // the parts are kMapKeys of the same value
    kMapKey,        // `expr` is the key, and the part its value
    kNativeRecord,  // `record`; the parts are kRecordFields of the same value
    kRecordField,   // `constant` is its name, and the part its value
    kBits,          // the part is its first segment
    // These match a bitstring from an offset.
    kSegment,  // the value, then what follows
    kText,     // `constant` is a bitstring; the part is what follows
    kBitsEnd,
  };

  Shape shape = Shape::kAll;
  std::vector<const Pattern*> parts;
  Term constant = Term::none();
  ast::VariableId variable = ast::kWildcard;
  NativeRecordName record{};
  const ast::Expr* expr = nullptr;  // a key, or a segment's size unless that is fixed

  BitSegment segment;
  std::int64_t size_bits = -1;     // of a segment, if it is fixed
  std::int64_t min_size_bits = 0;  // of this segment and all that follow
  // The variables of earlier segments that `expr` uses.
  std::vector<ast::VariableId> earlier_variables;

  bool matches_anything() const { return shape == Shape::kAll && parts.empty(); }
};

// Makes patterns, and owns them.
class PatternMaker {
 public:
  explicit PatternMaker(const ast::Module& module) : module_(module) {}

  const Pattern* make(const ast::Expr& expr);
  const Pattern* anything() { return add({}); }
  const Pattern* tuple(std::vector<const Pattern*> elements);

  // For a bitstring generator: the pattern at the start, with `rest` for all that follows.
  const Pattern* prefix(const ast::Binary& binary, const Pattern* rest);
  // The same, but it only measures: any values match, as long as the sizes fit.
  const Pattern* prefix_extent(const ast::Binary& binary, const Pattern* rest);
  const Pattern* variable(ast::VariableId id);

 private:
  enum class Values : std::uint8_t { kMatched, kSkipped };

  const Pattern* add(Pattern pattern) { return &patterns_.emplace_back(std::move(pattern)); }
  const Pattern* constant(Term value);
  const Pattern* cons(const Pattern* head, const Pattern* tail);
  const Pattern* with_prefix(const ast::Expr& list, const Pattern* tail);
  const Pattern* map(const ast::Map& map);
  const Pattern* record(const ast::Record& record);
  const Pattern* bits(const ast::Binary& binary, const Pattern* end, Values values);
  const Pattern* whole_rest(const Pattern* rest);
  const Pattern* text(Term bits, const Pattern* next);
  const Pattern* segment(const ast::Segment& source, const Pattern* value, const Pattern* next,
                         const std::vector<ast::VariableId>& earlier_variables, Values values);
  const Pattern* segment_value(const ast::Segment& source);

  const ast::Module& module_;
  std::deque<Pattern> patterns_;
  Heap heap_;
};

// The tuple record that a name stands for, or null if it is a native record.
const ast::RecordDeclaration* find_tuple_record(const ast::Module& module, ast::RecordName name);

// A native record as its builtins take it: see rt/builtins/native_record.cpp.
NativeRecordName native_record_name(const ast::Module& module, ast::RecordName name);

// The size in units of a segment for which none is written.
inline std::int64_t default_size(BitSegment segment) {
  return segment.type == BitSegment::Type::kFloat ? 64 : 8;
}

}  // namespace clause::lower
