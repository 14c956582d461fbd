// A module's source after parsing: its functions, and what its attributes declare.
#pragma once

#include <boost/unordered/unordered_flat_map.hpp>
#include <boost/unordered/unordered_flat_set.hpp>
#include <memory_resource>
#include <string>
#include <vector>

#include "jit/syntax/ast.h"
#include "rt/heap/heap.h"

namespace clause::ast {

struct NameArity {
  Term name;
  std::uint32_t arity;

  friend bool operator==(const NameArity&, const NameArity&) = default;
};

inline std::size_t hash_value(const NameArity& key) { return hash_value(key.name) + key.arity; }

struct Function {
  Location location;
  NameArity name;
  Clauses clauses;
};

struct FieldDeclaration {
  Location location;
  Term name;
  const Expr* initial;  // null if it has no default
  bool is_guard_safe;   // whether the default may stand in a guard
};

struct RecordDeclaration {
  Location location;
  Term name;
  std::span<const FieldDeclaration> fields;
  bool is_native;
  bool is_exported;
};

struct Attribute {
  Term name;
  Term value;
};

struct Module {
  std::pmr::monotonic_buffer_resource arena;
  Heap heap;

  Term name = Term::none();
  std::vector<std::string> files;  // as ?FILE names them; the first is the module's own
  std::vector<std::string_view> variable_names;

  std::vector<Function> functions;
  boost::unordered_flat_map<NameArity, std::uint32_t> function_index;
  std::vector<NameArity> exports;  // each once, with export_all and an escript's main/1 applied
  boost::unordered_flat_map<NameArity, Term> imports;
  boost::unordered_flat_set<NameArity> not_auto_imported;
  bool has_auto_imports = true;
  boost::unordered_flat_map<Term, RecordDeclaration> records;
  boost::unordered_flat_map<Term, Term> imported_records;  // to the module that owns each

  std::vector<Attribute> attributes;  // exactly those that module_info(attributes) lists, in its form
  std::vector<NameArity> callbacks;
  std::vector<NameArity> optional_callbacks;
  std::vector<NameArity> inlined;  // named in -compile({inline, ...})
  NameArity on_load{Term::none(), 0};
};

}  // namespace clause::ast
