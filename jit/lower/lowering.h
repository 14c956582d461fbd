// The state of lowering one procedure. Its members are defined by topic, in the files named below.
#pragma once

#include <functional>

#include "jit/ir/builder.h"
#include "jit/lower/lower.h"
#include "jit/lower/pattern.h"
#include "jit/lower/scope.h"

namespace clause::lower {

using ir::Block;
using ir::Instr;
using ir::Op;
using ir::Operands;
using ir::Values;

// One named function, with its funs and comprehensions.
struct Family {
  const Source& source;
  ir::Procedure& root;
  PatternMaker patterns;
  Graphs graphs;
  bool is_inlining = false;

  // OTP's compiler numbers a function's funs and loops twice: all of them as it translates them, and
  // the recursive ones again as it lifts them out. Its names show both.
  std::uint32_t translated_count = 0;
  std::uint32_t lifted_count = 0;

  // '-root/arity-label-number-'
  Term inner_name(std::string_view label, std::uint32_t number) const;
  ir::Procedure& add_inner(Term name, std::size_t arity, FunctionKind kind);
};

// Where an expression's value goes: out of the function, or on to the code after it.
class Destination {
 public:
  enum class Kind : std::uint8_t { kReturn, kContinue };

  Destination(Kind kind, Scope::Mark mark) : kind_(kind), mark_(mark) {}
  bool returns() const { return kind_ == Kind::kReturn; }

 private:
  friend class Lowering;

  struct Arrival {
    Block* block;
    Instr* value;
    std::vector<Binding> bindings;
  };

  Kind kind_;
  Scope::Mark mark_;
  std::vector<Arrival> arrivals_;
};

// Whether a pattern's variables hide outer ones of the same name, or are compared with them.
enum class Variables : std::uint8_t { kFresh, kCompared };

// One clause of a match.
struct Alternative {
  std::vector<const Pattern*> patterns;
  ast::Guard guard;
};

class Lowering {
 public:
  Lowering(Family& family, ir::Procedure& procedure);

  // lower.cpp
  void function_body(ast::Clauses clauses, ast::Location location, std::size_t arity);
  void forwarding_body(Term module);
  // Before a body: see rt/executor/service_table.h.
  void await_service(Term service);
  void generated_body();
  // Hands the graph to the family.
  void finish();

  const ast::Module& tree() const { return family_.source.tree; }
  ir::Builder& builder() { return builder_; }
  Scope& scope() { return scope_; }
  const Values& parameters() const { return graph_->entry()->parameters; }

  // expressions.cpp
  Instr* value(const ast::Expr& expr);
  void deliver(const ast::Expr& expr, Destination& destination);
  void deliver(ast::Exprs body, Destination& destination);

  // guards.cpp: each goes on if the guard holds.
  void guard(ast::Guard alternatives, Block* otherwise);
  Instr* guard_value(const ast::Expr& expr, Block* otherwise);

  // calls.cpp
  // Raises if it fails, or in a guard goes to the next alternative.
  Instr* builtin(const Builtin& row, Operands arguments);
  // Never raises: gives none, or else goes to `if_none` if that is not null.
  Instr* query(Term internal_name, Operands arguments, Block* if_none = nullptr);

 private:
  friend class ComprehensionLowering;

  // lower.cpp
  void at(ast::Location location) { site_ = {family_.source.files[location.file], location.line}; }
  Instr* constant(Term term) { return builder_.constant(term); }
  Instr* literal(Term term);
  Block* new_block() { return graph_->new_block(); }
  Destination new_destination() const { return {Destination::Kind::kContinue, scope_.mark()}; }
  void arrive(Instr* result, Destination& destination);
  Instr* join(Destination& destination);

  // expressions.cpp
  // Of the parts of one expression, in order.
  Values values(ast::Exprs siblings);
  // Of the last. Each sees what those before it bind.
  Instr* sequence(ast::Exprs body);
  Instr* list(const ast::List& list);
  Instr* string(const ast::String& string);
  Instr* match_expression(const ast::Match& match);
  Instr* operation(const ast::Operator& operation);

  // control.cpp
  std::vector<Alternative> alternatives(ast::Clauses clauses);
  void select_clause(Operands subjects, ast::Clauses clauses, Variables variables, Destination& destination);
  void match_or(const Pattern* pattern, Instr* subject, Block* otherwise);
  void case_expression(const ast::Case& expr, Destination& destination);
  void if_expression(const ast::If& expr, Destination& destination);
  void short_circuit(const ast::Operator& expr, Destination& destination);
  void maybe_expression(const ast::Maybe& expr, Destination& destination);
  void receive_expression(const ast::Receive& expr, Destination& destination);

  // exceptions.cpp
  template <typename Body>
  Block* protect(Body body);
  void try_expression(const ast::Try& expr, Destination& destination);
  void try_and_catch(const ast::Try& expr, Destination& destination);
  void handle(const ast::Try& expr, Instr* caught, Destination& destination);
  Instr* catch_expression(const ast::Catch& expr);
  // Each ends the block: in a guard by failing it, else by raising.
  void raise(const Builtin& row, Operands arguments);
  void raise_error(Term reason);
  void raise_tagged(Term tag, Instr* detail);
  // A block that raises error:{tag, detail}, or the guard's failure.
  Block* error_block(Term tag, Instr* detail);

  // guards.cpp
  void guard_test(const ast::Expr& test, Block* otherwise);
  Instr* type_test(Term name, Operands arguments);

  // calls.cpp
  Instr* internal(Term name, Operands arguments);
  Instr* erlang(Term name, Operands arguments);
  void call_expression(const ast::Call& call, Destination& destination);
  void call_local(ast::NameArity name, Operands arguments, Destination& destination);
  void call_remote(const Mfa& name, Operands arguments, Destination& destination);
  void call_fun(Instr* fun, Operands arguments, Destination& destination);
  void call(Instr* callee, Operands arguments, Destination& destination);
  void call_named(const ast::Call& call, Term module, ast::NameArity name, Destination& destination);
  void call_computed(Instr* module, Instr* name, Operands arguments, Destination& destination);
  void call_in_place(const ast::Function& function, Operands arguments, Destination& destination);

  // funs.cpp
  Instr* fun_expression(const ast::Fun& fun);
  Instr* local_fun(const ast::LocalFun& fun);
  Instr* external_fun(const ast::ExternalFun& fun);
  Instr* fun_of(Function& function, Operands captured = {});

  // records.cpp
  Instr* record_expression(const ast::Record& record);
  Instr* make_tuple_record(const ast::Record& record, const ast::RecordDeclaration& declaration);
  Instr* update_tuple_record(const ast::Record& record, const ast::RecordDeclaration& declaration);
  Instr* native_record(const ast::Record& record);
  Instr* record_field(const ast::RecordField& access);
  Instr* record_info(const ast::Call& call);
  Instr* is_record(ast::Exprs arguments);
  void require_record(Instr* subject, const ast::RecordDeclaration& declaration, Block* otherwise);

  // collections.cpp
  Instr* map_expression(const ast::Map& map);
  Instr* make_map(Operands keys_and_values);
  // `start`, if not null, is a bitstring that the segments are appended to.
  Instr* binary_expression(const ast::Binary& binary, Instr* start = nullptr);
  Instr* append_bits(Instr* start, Instr* more);

  // comprehensions.cpp
  void comprehension(const ast::Comprehension& expr, Destination& destination);

  Family& family_;
  std::unique_ptr<ir::Graph> graph_;
  ir::Builder builder_;
  Scope scope_;
  ir::Site site_;
  Block* handler_ = nullptr;        // of the innermost `try`
  Block* guard_failure_ = nullptr;  // set within a guard
  // In the body of a fun: the fun itself, so that calling it by name is a direct call.
  Instr* own_fun_ = nullptr;
};

// match.cpp
// Tries the alternatives in order. `on_match` is called once for each, with its variables bound; it
// must end its block. If none matches, control goes to `otherwise`.
void match(Lowering& lowering, Operands subjects, std::span<const Alternative> alternatives,
           Variables variables, const std::function<void(std::size_t)>& on_match, Block* otherwise);

// Goes on, with the variables bound, if each pattern matches its subject.
void match_all(Lowering& lowering, Operands subjects, std::vector<const Pattern*> patterns,
               Variables variables, Block* otherwise);

// tables.cpp
// Turns a large switch whose cases only return constants into a look-up in a literal map.
void tabulate_switches(ir::Graph& graph);

}  // namespace clause::lower
