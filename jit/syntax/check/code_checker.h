// Checks code: the clauses of functions, and the defaults of record fields.
#pragma once

#include "jit/syntax/check/definitions.h"
#include "jit/syntax/check/variables.h"
#include "jit/syntax/tree.h"

namespace clause::syntax {

class CodeChecker {
 public:
  CodeChecker(Unit& unit, const CompileOptions& options, Definitions& definitions)
      : unit_(unit),
        reporter_(unit.reporter),
        options_(options),
        definitions_(definitions),
        variables_(unit, options) {}

  void check_function(const ast::Function& function);
  void check_default(const ast::RecordDeclaration& record, const ast::FieldDeclaration& field);

 private:
  // Everywhere but in a body, only guard expressions are allowed.
  enum class Place : std::uint8_t { kBody, kGuard, kMapKey, kSize };

  // Expressions that are all evaluated, and do not see each other's variables.
  class Operands {
   public:
    explicit Operands(CodeChecker& checker) : checker_(checker), fork_(checker.variables_.fork()) {}

    // An absent one is passed over.
    Operands& add(const ast::Expr* expr) {
      if (expr != nullptr) checker_.expression(*expr);
      checker_.variables_.finish_part(fork_);
      return *this;
    }
    Operands& add(ast::Exprs exprs) {
      for (const ast::Expr* expr : exprs) add(expr);
      return *this;
    }
    void join() { checker_.variables_.join_operands(fork_); }

   private:
    CodeChecker& checker_;
    Variables::Fork fork_;
  };

  // check_expressions.cpp
  void expression(const ast::Expr& expr);
  void body_expression(const ast::Expr& expr);
  void sequence(ast::Exprs exprs);
  void variable(const ast::Variable& variable);
  void binary(const ast::Binary& binary);
  void map(const ast::Map& map);
  void add_associations(Operands& operands, std::span<const ast::Association> associations, bool is_update);
  void operation(const ast::Operator& operation);
  void match(const ast::Expr& left, const ast::Expr& right);
  void comprehension(const ast::Comprehension& comprehension);
  void filter(const ast::Expr& filter);
  void generators(std::span<const ast::Generator> zipped);
  void check_arity(std::size_t arity, ast::Location location);

  // check_clauses.cpp
  void clause(const ast::Clause& clause, const char* shadower = nullptr);
  void handler(const ast::Clause& clause);
  void add_branches(Variables::Fork& fork, ast::Clauses clauses);
  void branches(ast::Clauses clauses, Construct construct);
  void receive(const ast::Receive& receive);
  void try_expression(const ast::Try& attempt);
  void maybe(const ast::Maybe& maybe);
  void fun(const ast::Fun& fun);

  // check_calls.cpp
  void call(const ast::Call& call);
  void use_unqualified(ast::NameArity name, ast::Location location);
  void local_fun(const ast::LocalFun& fun);
  void record_info(const ast::Call& call);
  bool names_record(const ast::Call& call);
  void guard(ast::Guard guard);
  void guard_test(const ast::Expr& test);
  void guard_expression(const ast::Expr& expr, Place place);
  void guard_call(const ast::Call& call);
  void reject_call_in_guard(ast::Location location, const Callee& callee);
  void reject_in_guard(ast::Location location, std::string_view what);

  // check_patterns.cpp
  void patterns(ast::Exprs patterns, const char* shadower = nullptr);
  void pattern(const ast::Expr& expr);
  void constant_pattern(const ast::Expr& expr);
  void prefix_pattern(const ast::Operator& append);
  void map_pattern(const ast::Map& map);
  void binary_pattern(const ast::Binary& binary);
  void segment_pattern(const ast::Segment& segment);

  // check_records.cpp
  Definitions::RecordUse use_record(ast::RecordName name, ast::Location location);
  void record_expression(const ast::Record& record);
  void record_pattern(const ast::Record& record);
  void record_field(const ast::RecordField& access);
  void record_index(const ast::RecordIndex& index);
  void field_names(const ast::Record& record, const ast::RecordDeclaration* declaration,
                   bool is_construction);
  void field_name(const ast::RecordDeclaration& declaration, Term field, ast::Location location,
                  bool must_exist);
  void defaults(const ast::Record& record, const ast::RecordDeclaration& declaration);

  Unit& unit_;
  Reporter& reporter_;
  const CompileOptions& options_;
  Definitions& definitions_;
  Variables variables_;
  Place place_ = Place::kBody;
  // In a field's default and outside any fun or qualifier, where nothing may be bound.
  bool is_at_top_of_default_ = false;
  // In a handler's guard, the variable that holds the stack trace.
  ast::VariableId stack_variable_ = ast::kWildcard;
  // For each field name, the last record expression that had it.
  boost::unordered_flat_map<Term, const ast::Record*> last_record_with_;
};

}  // namespace clause::syntax
