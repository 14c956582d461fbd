// A module's forms as the parser gives them to the checker. Types are kept only as far as they are checked.
#pragma once

#include <variant>

#include "jit/syntax/module.h"

namespace clause::syntax {

enum class TypeKind : std::uint8_t {
  kConstant,  // `name` is the atom or the integer
  kVariable,
  kOperator,
  kRange,
  kBits,  // the base size and the unit, where written
  kUnion,
  kProduct,  // a tuple, list, map or fun type, of which only the parts matter
  kNamed,    // module:name(parts)
  kRecord,   // #module:name{parts}
  kField,    // name :: part, in a record type
};

struct Type {
  TypeKind kind;
  ast::Location location;
  Term name = Term::none();
  std::span<const Type* const> parts;
  Term module = Term::none();
  ast::VariableId variable = ast::kWildcard;
};
using Types = std::span<const Type* const>;

// -type, -opaque or -nominal.
struct TypeForm {
  ast::Location location;
  Term attribute;
  ast::NameArity name;
  Types parts;  // the parameters, then the definition
};

struct Signature {
  ast::Location location;
  std::uint32_t arity;
  Types parts;  // the arguments, the result, and both sides of each constraint
};

// -spec or -callback.
struct SpecForm {
  ast::Location location;
  Term attribute;
  Term module;  // none unless it is written
  ast::NameArity name;
  std::span<const Signature> signatures;
};

struct RecordForm {
  ast::RecordDeclaration declaration;
  Types field_types;
};

// Any other attribute, with each Name/Arity as a pair. The value of -import and -import_record is
// {Module, List}, and that of -doc and -moduledoc is whether they give a text rather than metadata.
struct AttributeForm {
  ast::Location location;
  Term name;
  Term value;  // none if it holds a fun, which only a running module can make
};

using Form = std::variant<ast::Function, AttributeForm, RecordForm, TypeForm, SpecForm>;

}  // namespace clause::syntax
