// Clause IR: one function in SSA form, with block parameters in place of phis. ops.def lists the
// operations, and docs/ir.md shows the text form.
//
// There are no use lists. A pass replaces a value by setting its `replacement`, and
// Graph::apply_replacements() then rewrites every use at once.
#pragma once

#include <boost/container/small_vector.hpp>
#include <boost/unordered/unordered_flat_map.hpp>
#include <deque>
#include <span>
#include <vector>

#include "jit/ir/op.h"
#include "rt/builtins/builtin.h"
#include "rt/code/point.h"

namespace clause::ir {

struct Block;
struct Instr;

using Values = boost::container::small_vector<Instr*, 2>;

// Where in the source an operation raises. `file` is a literal string.
struct Site {
  Term file = Term::nil();
  std::uint32_t line = 0;
  bool hides_builtin = false;  // see Point
};

// What baseline code saw at one instruction.
struct Seen {
  std::array<Type, 2> operands = {Type::kNothing, Type::kNothing};
  Type result = Type::kNothing;  // with Type::kNone if it failed
  Function* callee = nullptr;    // of a dynamic call, if it was always the same
  Term map_keys = Term::none();  // a literal tuple, if the map was always flat with these keys
};

struct Instr {
  Op op;
  std::uint32_t id;  // dense in its graph
  Values operands;

  // The immediate, of which the op says which is used.
  std::int64_t number = 0;
  Term constant = Term::none();
  const Builtin* builtin = nullptr;
  Function* function = nullptr;
  Point* point = nullptr;

  // A call or builtin that unwinds when it gives none.
  bool unwinds = false;
  Site site;
  Block* handler = nullptr;  // in unoptimised code, inside a `try`

  // In optimised code: the frame that a call saves, or the checkpoint that a guard returns to.
  Instr* state = nullptr;
  Seen seen;
  // An object that only frames hold. It is not made unless they are saved.
  bool is_virtual = false;

  Instr* replacement = nullptr;

  Role role() const { return info(op).role; }
  Representation yields() const { return info(op).yields; }
  bool is_constant() const { return op == Op::kConstant; }
  // A constant of any representation.
  bool is_known() const { return role() == Role::kFloating && op != Op::kParameter; }
  // A call or an impure builtin: what ran before it must not run again.
  bool has_side_effect() const {
    return op == Op::kCall || (op == Op::kBuiltin && builtin->effect == kImpure);
  }
  // Whether it may be dropped when nothing uses its value.
  bool is_removable() const;

  Type tested_type() const { return static_cast<Type>(number); }
  Arithmetic arithmetic() const { return static_cast<Arithmetic>(number); }
  bool can_be_virtual() const { return role() == Role::kAllocates && !is_update(); }
  // Frames and `enter` use theirs only on the way out, and can make a virtual object then.
  bool needs_real_operands() const { return yields() != Representation::kState && op != Op::kEnter; }
  bool is_update() const { return op == Op::kUpdateTuple || op == Op::kUpdateFlatMap; }
  // Of any object but a cons cell.
  Header header() const;
  bool allocates() const { return (role() == Role::kAllocates && !is_virtual) || op == Op::kExtendList; }
  // Of any operation that makes an object.
  Word object_tag() const;
  std::size_t object_words() const { return object_tag() == tag::kCons ? 2 : 1 + header().size_words(); }
};

inline Instr* resolve(Instr* value) {
  while (value->replacement != nullptr) value = value->replacement;
  return value;
}

struct Edge {
  Block* target;
  Values arguments;
  Term when = Term::none();  // the case of a switch
};

struct Block {
  std::uint32_t id;  // dense in its graph
  Values parameters;
  std::vector<Instr*> body;  // ends with a terminator
  boost::container::small_vector<Edge, 2> edges;
  // In optimised code, how often it runs for each entry to the function.
  float frequency = 1;

  Instr& terminator() const { return *body.back(); }

  // The targets of its edges, then the handlers of its instructions. One may come twice.
  template <typename Visit>
  void for_each_successor(Visit visit) const {
    for (const Edge& edge : edges) visit(edge.target);
    for (const Instr* instr : body) {
      if (instr->handler != nullptr) visit(instr->handler);
    }
  }
};

class Graph {
 public:
  explicit Graph(Function& of) : function(&of) {}
  Graph(const Graph&) = delete;
  Graph& operator=(const Graph&) = delete;

  // It is listed in `blocks`.
  Block* new_block();
  Instr* add_parameter(Block* block);
  // It is in no block yet.
  Instr* new_instr(Op op, std::span<Instr* const> operands = {}, std::int64_t number = 0);

  // Each is made once, so equal ones are the same Instr. A term that is not immediate is a literal.
  Instr* constant(Term term);
  Instr* small(std::int64_t value) { return constant(Term::small(value)); }
  Instr* truth(bool holds);
  Instr* function_address(Function& callee);

  void apply_replacements();

  Block* entry() const { return blocks.front(); }
  // One more than the largest id.
  std::size_t instr_limit() const { return instrs_.size(); }
  std::size_t block_limit() const { return block_storage_.size(); }

  Function* function;
  // Set in optimised code that starts at a resume point. The entry's parameters are then the point's
  // values and the result that it is resumed with.
  const Point* resumes = nullptr;
  // Whether passes may add guards.
  bool may_speculate = false;
  // Whether code that never ran is left out.
  bool omits_cold_paths = false;
  // The entry is first. After tidy(), all are reachable and in reverse postorder.
  std::vector<Block*> blocks;

 private:
  std::deque<Instr> instrs_;
  std::deque<Block> block_storage_;
  boost::unordered_flat_map<Term, Instr*> constants_;
  boost::unordered_flat_map<Function*, Instr*> functions_;
  std::array<Instr*, 2> truths_{};
};

inline std::span<Instr* const> as_span(const Values& values) { return {values.data(), values.size()}; }

// The builtin "$clause":name/arity, which must exist.
const Builtin& internal_builtin(Term name, std::size_t arity);

}  // namespace clause::ir
