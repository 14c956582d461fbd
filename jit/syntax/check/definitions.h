// The module's functions and records, as the rest of the checker looks them up. It notes their uses.
//
// Every function is known from the start. A record is known only from its declaration on.
#pragma once

#include "jit/syntax/check/compile_options.h"
#include "jit/syntax/check/use_graph.h"

namespace clause::syntax {

// module_info/0,1, which every module has.
bool is_module_info(ast::NameArity name);
inline constexpr ast::NameArity kRecordInfo{"record_info"_atom, 2};
inline constexpr ast::NameArity kBehaviourInfo{"behaviour_info"_atom, 1};

class Definitions {
 public:
  // Fills in the module's functions.
  Definitions(Unit& unit, const CompileOptions& options, std::span<const Form> forms);

  // Until the next of these calls, uses are charged to this.
  void enter_attribute() { user_ = UseGraph::kRoot; }
  void enter_function(ast::NameArity name);
  void enter_default(Term record, Term field);

  // Reports the function unless it is defined. `role` says what the text wanted, such as "exported function".
  bool require_function(ast::NameArity name, ast::Location location, std::string_view role = "function");
  void use_function(ast::NameArity name, ast::Location location, std::string_view role = "function");
  // It is not reported as unused, though what only it calls still is.
  void excuse_function(ast::NameArity name) { excused_functions_.insert(name); }
  void use_import(ast::NameArity name);
  void use_default(Term record, Term field);
  void add_import(Term module, ast::NameArity name, ast::Location location);

  // False if the record already has such a field.
  bool add_field(Term record, Term field);
  bool has_field(Term record, Term field) const { return fields_.contains({record, field}); }
  // Reports the field unless the record has it.
  void require_field(Term record, Term field, ast::Location location);

  struct RecordUse {
    bool is_known;
    const ast::RecordDeclaration* declaration;  // null if it is another module's
  };
  // Reports the record unless it is known.
  RecordUse use_record(ast::RecordName record, ast::Location location);

  void report_unused() const;

 private:
  static UseGraph::Node function_node(std::uint32_t index) { return index + 1; }
  bool tracks_functions() const {
    return options_.warns_of(Warning::kUnusedFunction) && !options_.exports_all;
  }
  std::string other_arities(ast::NameArity name) const;

  Unit& unit_;
  const CompileOptions& options_;
  UseGraph calls_;  // the functions, then the defaults of fields
  UseGraph::Node user_ = UseGraph::kRoot;
  boost::unordered_flat_map<std::pair<Term, Term>, UseGraph::Node> fields_;
  boost::unordered_flat_set<ast::NameArity> excused_functions_;
  boost::unordered_flat_set<Term> used_records_;
  boost::unordered_flat_map<ast::NameArity, ast::Location> unused_imports_;
};

}  // namespace clause::syntax
