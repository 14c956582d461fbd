// Native records. A record carries its definition, so it outlives the module that declared it.
//
//   record      [header kNativeRecord][definition][values in the declared order...]
//   definition  {Module, Name, IsExported, {FieldName...}}, an ordinary tuple
#pragma once

#include <optional>
#include <span>

#include "rt/term/atom.h"
#include "rt/term/construct.h"

namespace clause {

inline Term make_record_definition(Heap& heap, Term module, Term name, bool is_exported,
                                   std::span<const Term> field_names) {
  return tuple_of(heap, module, name, boolean(is_exported), tuple_from(heap, field_names));
}

inline Term definition_module(Term definition) { return definition.as_tuple()[0]; }
inline Term definition_name(Term definition) { return definition.as_tuple()[1]; }
inline bool definition_is_exported(Term definition) { return definition.as_tuple()[2] == "true"_atom; }
inline std::span<const Term> definition_field_names(Term definition) {
  return definition.as_tuple()[3].as_tuple();
}

// The position of a field among the values.
inline std::optional<std::size_t> find_field(Term definition, Term field_name) {
  const std::span<const Term> names = definition_field_names(definition);
  const auto found = std::ranges::find(names, field_name);
  if (found == names.end()) return std::nullopt;
  return found - names.begin();
}

// Its `fields` are the values alone.
inline Unfilled allocate_native_record(Heap& heap, Term definition) {
  const Unfilled record =
      allocate_object(heap, Kind::kNativeRecord, 1 + definition_field_names(definition).size());
  record.fields[0] = definition;
  return {record.term, record.fields.subspan(1)};
}

// `values` has one for each field.
inline Term make_native_record(Heap& heap, Term definition, std::span<const Term> values) {
  const Unfilled record = allocate_native_record(heap, definition);
  std::ranges::copy(values, record.fields.begin());
  return record.term;
}

inline Term record_definition(Term record) { return record.fields()[0]; }
inline std::span<const Term> record_values(Term record) { return record.fields().subspan(1); }
inline Term record_module(Term record) { return definition_module(record_definition(record)); }
inline Term record_name(Term record) { return definition_name(record_definition(record)); }
inline bool record_is_exported(Term record) { return definition_is_exported(record_definition(record)); }
inline std::span<const Term> record_field_names(Term record) {
  return definition_field_names(record_definition(record));
}

}  // namespace clause
