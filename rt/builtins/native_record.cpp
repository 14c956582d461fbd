// Native records: the operations behind their syntax, and the module records.
//
// The operations take `from`, the module whose code is running, and the record's `module` and `name`,
// both [] for #_. A record that is not exported shows its fields only where `from` is its module. A `from`
// of [] is outside every module, which is how OTP treats the form #module:name.
#include "rt/term/native_record.h"

#include <vector>

#include "rt/builtins/builtin.h"
#include "rt/code/module.h"
#include "rt/process/process.h"
#include "rt/term/map.h"

namespace clause {
namespace {

Term badrecord(Caller& caller, Term culprit) { return caller.fail("badrecord"_atom, culprit); }

// Raises {Tag, {{Module, Name}, Field}}.
Term fail_on_field(Caller& caller, Term tag, Term module, Term name, Term field) {
  return caller.fail(tag, tuple_of(caller.heap, tuple_of(caller.heap, module, name), field));
}

Term badfield(Caller& caller, Term definition, Term field) {
  return fail_on_field(caller, "badfield"_atom, definition_module(definition), definition_name(definition),
                       field);
}

bool is_record_named(Term term, Term module, Term name) {
  return term.is_native_record() &&
         (name.is_nil() || (record_name(term) == name && record_module(term) == module));
}

bool is_open_to(Term definition, Term from) {
  return definition_is_exported(definition) || definition_module(definition) == from;
}

// A record with `values`, except for the fields that `changes` names.
Term with_changes(Caller& caller, Term definition, std::span<const Term> values,
                  std::span<const MapEntry> changes) {
  const Unfilled record = allocate_native_record(caller.heap, definition);
  std::ranges::copy(values, record.fields.begin());
  for (const auto& [field, value] : changes) {
    const std::optional<std::size_t> index = find_field(definition, field);
    if (!index) return badfield(caller, definition, field);
    record.fields[*index] = value;
  }
  return record.term;
}

const NativeRecordDeclaration* find_declaration(Process& process, Term module_name, Term name) {
  const Module* const module = module_name.is_atom() ? find_or_load_module(process, module_name) : nullptr;
  if (module == nullptr) return nullptr;
  const auto found = std::ranges::find(module->native_records, name, &NativeRecordDeclaration::name);
  return found == module->native_records.end() ? nullptr : &*found;
}

Term matches(Caller& /*caller*/, Term from, Term module, Term name, Term term, Term needs_fields) {
  return boolean(is_record_named(term, module, name) &&
                 (needs_fields == "false"_atom || is_open_to(record_definition(term), from)));
}

Term lookup(Caller& /*caller*/, Term record, Term field) {
  const std::optional<std::size_t> index = find_field(record_definition(record), field);
  return index ? record_values(record)[*index] : Term::none();
}

// OTP lets Record#_.field read any record, exported or not.
Term get(Caller& caller, Term from, Term module, Term name, Term term, Term field) {
  if (!is_record_named(term, module, name) || (!name.is_nil() && !is_open_to(record_definition(term), from)))
    return badrecord(caller, term);
  const Term value = lookup(caller, term, field);
  return value.is_none() ? badfield(caller, record_definition(term), field) : value;
}

// (From, Module, Name, Term, F1, V1, ...)
Term update(Caller& caller, std::span<const Term> arguments) {
  const Term term = arguments[3];
  if (!is_record_named(term, arguments[1], arguments[2]) ||
      !is_open_to(record_definition(term), arguments[0]))
    return badrecord(caller, term);
  return with_changes(caller, record_definition(term), record_values(term), as_entries(arguments.subspan(4)));
}

// (From, Module, Name, F1, V1, ...)
Term create(Process& process, std::span<const Term> arguments) {
  const Term module = arguments[1];
  const Term name = arguments[2];
  const NativeRecordDeclaration* const declaration = find_declaration(process, module, name);
  if (declaration == nullptr || !is_open_to(declaration->definition, arguments[0]))
    return badrecord(process, tuple_of(process.heap, module, name));
  const Term record =
      with_changes(process, declaration->definition, declaration->defaults, as_entries(arguments.subspan(3)));
  if (record.is_none()) return record;
  const std::span<const Term> values = record_values(record);
  const auto unset = std::ranges::find(values, Term::none());
  if (unset == values.end()) return record;
  return fail_on_field(process, "novalue"_atom, module, name,
                       record_field_names(record)[unset - values.begin()]);
}

namespace reflection {

Term get(Caller& caller, Term field, Term record) {
  const Term value = record.is_native_record() ? lookup(caller, record, field) : Term::none();
  return value.is_none() ? caller.badarg() : value;
}

Term module(Caller& caller, Term record) {
  return record.is_native_record() ? record_module(record) : caller.badarg();
}

Term name(Caller& caller, Term record) {
  return record.is_native_record() ? record_name(record) : caller.badarg();
}

Term field_names(Caller& caller, Term record) {
  return record.is_native_record() ? list_from(caller.heap, record_field_names(record))
                                   : badrecord(caller, record);
}

Term is_exported(Caller& caller, Term record) {
  return record.is_native_record() ? boolean(record_is_exported(record)) : badrecord(caller, record);
}

bool has_duplicates(std::vector<Term> atoms) {
  std::ranges::sort(atoms, {}, &Term::word);
  return std::ranges::adjacent_find(atoms) != atoms.end();
}

Term create(Caller& caller, Term module, Term name, Term fields, Term options) {
  if (!module.is_atom() || !name.is_atom()) return badrecord(caller, name);
  if (!options.is_map()) return caller.fail("badmap"_atom, options);
  const Term exported = map_find(options, "is_exported"_atom);
  if (map_size(options) != 1 || !is_boolean(exported)) return caller.badarg();
  std::vector<Term> names;
  std::vector<Term> values;
  for (; fields.is_cons() && is_tuple_of_size(fields.head(), 2); fields = fields.tail()) {
    const std::span<const Term> field = fields.head().as_tuple();
    if (!field[0].is_atom()) return fail_on_field(caller, "badfield"_atom, module, name, field[0]);
    names.push_back(field[0]);
    values.push_back(field[1]);
  }
  if (!fields.is_nil() || has_duplicates(names)) return caller.badarg();
  const Term definition = make_record_definition(caller.heap, module, name, exported == "true"_atom, names);
  return make_native_record(caller.heap, definition, values);
}

Term update(Caller& caller, Term record, Term module, Term name, Term changes) {
  if (!name.is_atom() || !is_record_named(record, module, name)) return badrecord(caller, name);
  if (!changes.is_map()) return caller.fail("badmap"_atom, changes);
  return with_changes(caller, record_definition(record), record_values(record), sorted_map_entries(changes));
}

// {#{is_exported => Boolean}, [Field | {Field, Default}]}
Term definition(Process& process, Term module, Term name) {
  const NativeRecordDeclaration* const declaration = find_declaration(process, module, name);
  if (declaration == nullptr) return process.badarg();
  Heap& heap = process.heap;
  ListBuilder fields(heap);
  for (std::size_t i = 0; const Term field : definition_field_names(declaration->definition)) {
    const Term default_value = declaration->defaults[i++];
    fields.push(default_value.is_none() ? field : tuple_of(heap, field, default_value));
  }
  const MapEntry option{"is_exported"_atom, boolean(definition_is_exported(declaration->definition))};
  return tuple_of(heap, map_from_entries(heap, {&option, 1}), fields.finish());
}

}  // namespace reflection

constexpr Builtin kRows[] = {
    builtin<"$clause", "record_matches", matches>(kPure, Type::kBoolean),
    builtin<"$clause", "record_lookup", lookup>(kPure, Type::kAny | Type::kNone),
    builtin<"$clause", "record_get", get>(kPure),
    builtin<"$clause", "record_update", update>(kPure, Type::kNativeRecord),
    builtin<"$clause", "record_create", create>(kImpure, Type::kNativeRecord),
    builtin<"records", "get", reflection::get>(kPure),
    builtin<"records", "get_module", reflection::module>(kPure, Type::kAtom),
    builtin<"records", "get_name", reflection::name>(kPure, Type::kAtom),
    builtin<"records", "get_field_names", reflection::field_names>(kPure, Type::kList),
    builtin<"records", "is_exported", reflection::is_exported>(kPure, Type::kBoolean),
    builtin<"records", "create", reflection::create>(kPure, Type::kNativeRecord),
    builtin<"records", "update", reflection::update>(kPure, Type::kNativeRecord),
    builtin<"records", "get_definition", reflection::definition>(kImpure, Type::kTuple),
};

}  // namespace

std::span<const Builtin> native_record_builtins() { return kRows; }

}  // namespace clause
