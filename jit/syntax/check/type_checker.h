// Checks types, specs and callbacks. Nothing of them is kept but the names of the callbacks.
#pragma once

#include "jit/syntax/check/definitions.h"

namespace clause::syntax {

class TypeChecker {
 public:
  TypeChecker(Unit& unit, const CompileOptions& options, Definitions& definitions)
      : unit_(unit),
        options_(options),
        definitions_(definitions),
        variables_(unit.module.variable_names.size()) {}

  void check_definition(const TypeForm& form);
  void check_spec(const SpecForm& form);
  void check_fields(Types field_types) { check_together(field_types); }
  void export_types(const AttributeForm& form);
  void add_optional_callbacks(const AttributeForm& form);

  // What can only be told once every form has been seen.
  void finish();

 private:
  struct NamedType {
    UseGraph::Node node = UseGraph::kRoot;
    const TypeForm* definition = nullptr;
    bool is_exported = false;
  };

  struct Occurrences {
    std::uint32_t count = 0;
    bool has_occurred = false;
  };

  using Located = std::pair<ast::NameArity, ast::Location>;

  NamedType& named_type(ast::NameArity name);
  void use_type(ast::NameArity name, ast::Location location);

  // Types that share their variables, each of which must occur twice.
  void check_together(Types types);
  void check(const Type& type);
  void check_union(const Type& type);
  void check_record(const Type& type);
  void check_bounds(const Type& type);
  void set_count(ast::VariableId id, std::uint32_t count);
  Term evaluate(const Type& type);

  Unit& unit_;
  const CompileOptions& options_;
  Definitions& definitions_;

  boost::unordered_flat_map<ast::NameArity, NamedType> types_;
  std::vector<Located> early_uses_;  // of types that were not defined yet
  UseGraph uses_;
  UseGraph::Node user_ = UseGraph::kRoot;

  boost::unordered_flat_set<ast::NameArity> specs_;
  boost::unordered_flat_set<ast::NameArity> callbacks_;
  boost::unordered_flat_map<ast::NameArity, ast::Location> optional_callbacks_;

  std::vector<Occurrences> variables_;  // by VariableId
  std::vector<const Type*> first_occurrences_;
  std::vector<std::pair<ast::VariableId, std::uint32_t>> trail_;  // each count before it changed
};

}  // namespace clause::syntax
