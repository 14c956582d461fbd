// The syntax tree of functions. Patterns and guards are expressions, which the checker restricts.
//
// Nodes live in their ast::Module's arena and have no destructors. Their terms live in its heap.
#pragma once

#include <cstdint>
#include <span>

#include "rt/term/bit_segment.h"
#include "rt/term/term.h"

namespace clause::ast {

// Where a token starts. Lines and columns count from 1.
struct Location {
  std::uint32_t file = 0;  // an index into Module::files
  std::uint32_t line = 0;
  std::uint32_t column = 0;
};

// An index into Module::variable_names. Equal names have equal ids throughout a module.
using VariableId = std::uint32_t;
inline constexpr VariableId kWildcard = 0;  // `_`

enum class ExprKind : std::uint8_t {
  kLiteral,
  kString,
  kVariable,
  kTuple,
  kList,
  kBinary,
  kMap,
  kRecord,
  kRecordField,
  kRecordIndex,
  kMatch,
  kMaybeMatch,
  kUnary,
  kOperator,
  kCall,
  kRemote,
  kBlock,
  kIf,
  kCase,
  kReceive,
  kTry,
  kCatch,
  kMaybe,
  kFun,
  kLocalFun,
  kExternalFun,
  kComprehension,
};

struct Expr {
  ExprKind kind;
  Location location;  // the one that OTP's parser gives the same node

  template <typename Node>
  const Node& as() const {
    return static_cast<const Node&>(*this);
  }
  template <typename Node>
  const Node* try_as() const {
    return kind == Node::kKind ? &as<Node>() : nullptr;
  }
};

template <ExprKind Kind>
struct ExprOf : Expr {
  static constexpr ExprKind kKind = Kind;
};

using Exprs = std::span<const Expr* const>;

// Alternatives, each a sequence of tests that must all hold. Empty if there is no guard.
using Guard = std::span<const Exprs>;

struct Clause {
  Location location;
  Exprs patterns;  // none in `if`; class, reason and stack trace in a `catch` section
  Guard guard;
  Exprs body;
};
using Clauses = std::span<const Clause>;

// An atom, a number or a character.
struct Literal : ExprOf<ExprKind::kLiteral> {
  Term value;
};

// Also a list sigil. A binary sigil is a Binary with one utf8 segment.
struct String : ExprOf<ExprKind::kString> {
  std::span<const char32_t> characters;
};

struct Variable : ExprOf<ExprKind::kVariable> {
  VariableId id;
};

struct Tuple : ExprOf<ExprKind::kTuple> {
  Exprs elements;
};

// Flat, so that a long list does not nest.
struct List : ExprOf<ExprKind::kList> {
  Exprs elements;
  const Expr* tail;  // null for a proper list
};

struct Segment {
  Location location;
  const Expr* value;  // a String stands for one such segment for each of its characters
  const Expr* size;   // null if none is written: then 8 for an integer and 64 for a float
  BitSegment type;
  bool has_specifiers;  // whether a `/` follows the value and the size
};

struct Binary : ExprOf<ExprKind::kBinary> {
  std::span<const Segment> segments;
};

struct Association {
  Location location;
  const Expr* key;
  const Expr* value;
  bool is_exact;  // := rather than =>
};

struct Map : ExprOf<ExprKind::kMap> {
  const Expr* base;  // null unless it is an update
  std::span<const Association> associations;
};

// #name, #module:name or #_. What is not written is none.
struct RecordName {
  Term module;
  Term name;
};

struct FieldValue {
  Location location;
  Term name;  // none for `_ = Value`
  const Expr* value;
};

struct Record : ExprOf<ExprKind::kRecord> {
  const Expr* base;  // null unless it is an update
  RecordName record;
  std::span<const FieldValue> fields;
};

// Base#record.field
struct RecordField : ExprOf<ExprKind::kRecordField> {
  const Expr* base;
  RecordName record;
  Term field;
  Location field_location;
};

// #record.field
struct RecordIndex : ExprOf<ExprKind::kRecordIndex> {
  Term record;
  Term field;
  Location field_location;
};

struct Match : ExprOf<ExprKind::kMatch> {
  const Expr* pattern;
  const Expr* value;
};

// Pattern ?= Value, directly in the body of a `maybe`.
struct MaybeMatch : ExprOf<ExprKind::kMaybeMatch> {
  const Expr* pattern;
  const Expr* value;
};

struct Unary : ExprOf<ExprKind::kUnary> {
  Term name;  // '+', '-', 'bnot' or 'not'
  const Expr* operand;
};

// Every infix operator, with '!', 'andalso' and 'orelse'.
struct Operator : ExprOf<ExprKind::kOperator> {
  Term name;
  const Expr* left;
  const Expr* right;
};

struct Call : ExprOf<ExprKind::kCall> {
  const Expr* callee;
  Exprs arguments;
};

// Module:Function, as a callee.
struct Remote : ExprOf<ExprKind::kRemote> {
  const Expr* module;
  const Expr* function;
};

struct Block : ExprOf<ExprKind::kBlock> {
  Exprs body;
};

struct If : ExprOf<ExprKind::kIf> {
  Clauses clauses;
};

struct Case : ExprOf<ExprKind::kCase> {
  const Expr* subject;
  Clauses clauses;
};

struct Receive : ExprOf<ExprKind::kReceive> {
  Clauses clauses;
  const Expr* timeout;  // null without `after`
  Exprs after;
};

struct Try : ExprOf<ExprKind::kTry> {
  Exprs body;
  Clauses clauses;   // the `of` section
  Clauses handlers;  // each with all three patterns
  Exprs after;
};

struct Catch : ExprOf<ExprKind::kCatch> {
  const Expr* body;
};

struct Maybe : ExprOf<ExprKind::kMaybe> {
  Exprs body;
  Clauses otherwise;  // the `else` section
  Location else_location;
};

struct Fun : ExprOf<ExprKind::kFun> {
  VariableId name;  // kWildcard unless it is a named fun
  Clauses clauses;
};

// fun name/arity
struct LocalFun : ExprOf<ExprKind::kLocalFun> {
  Term name;
  std::uint32_t arity;
};

// fun Module:Name/Arity
struct ExternalFun : ExprOf<ExprKind::kExternalFun> {
  const Expr* module;
  const Expr* name;
  const Expr* arity;
};

enum class Collection : std::uint8_t { kList, kBinary, kMap };

struct Generator {
  Location location;
  Collection collection;
  bool is_strict;
  const Expr* key;  // of a map generator, else null
  const Expr* pattern;
  const Expr* source;
};

// A filter, one generator, or several that are zipped. With the feature compr_assign, the
// qualifier `P = E` is given as the generator `P <:- [E]`.
struct Qualifier {
  const Expr* filter;
  std::span<const Generator> generators;
};

struct Comprehension : ExprOf<ExprKind::kComprehension> {
  Collection collection;
  Exprs values;                               // of a list or a binary
  std::span<const Association> associations;  // of a map
  std::span<const Qualifier> qualifiers;
};

}  // namespace clause::ast
