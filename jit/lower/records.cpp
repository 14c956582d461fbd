// Tuple records, which become tuple operations, and native records.
#include "jit/lower/lowering.h"
#include "jit/syntax/queries.h"
#include "jit/syntax/tree.h"
#include "rt/heap/literals.h"
#include "rt/term/native_record.h"

namespace clause::lower {
namespace {

// Counting from 0, where the tag is.
std::int64_t element_index(const ast::RecordDeclaration& record, Term field) {
  return 1 + (std::ranges::find(record.fields, field, &ast::FieldDeclaration::name) - record.fields.begin());
}

}  // namespace

void Lowering::require_record(Instr* subject, const ast::RecordDeclaration& declaration, Block* otherwise) {
  builder_.require(builder_.is(Type::kTuple, subject), otherwise);
  Instr* const size = builder_.emit(Op::kTupleSize, {subject});
  builder_.require(builder_.is_word(size, Term::small(1 + std::ssize(declaration.fields))), otherwise);
  builder_.require(builder_.is_word(builder_.emit(Op::kElement, {subject}, 0), declaration.name), otherwise);
}

Instr* Lowering::record_expression(const ast::Record& record) {
  const ast::RecordDeclaration* declaration = find_tuple_record(tree(), record.record);
  if (declaration == nullptr) return native_record(record);
  return record.base == nullptr ? make_tuple_record(record, *declaration)
                                : update_tuple_record(record, *declaration);
}

// Fields are evaluated in the declared order.
Instr* Lowering::make_tuple_record(const ast::Record& record, const ast::RecordDeclaration& declaration) {
  const auto others = std::ranges::find(record.fields, Term::none(), &ast::FieldValue::name);
  Values elements = {constant(declaration.name)};
  Scope::Siblings parts(scope_);
  for (const ast::FieldDeclaration& field : declaration.fields) {
    auto given = std::ranges::find(record.fields, field.name, &ast::FieldValue::name);
    if (given == record.fields.end()) given = others;
    if (given != record.fields.end()) {
      elements.push_back(value(*given->value));
      parts.end_part();
    } else if (field.initial == nullptr) {
      elements.push_back(constant("undefined"_atom));
    } else {
      // A default sees none of the variables here.
      Scope outer = std::exchange(scope_, {});
      elements.push_back(value(*field.initial));
      scope_ = std::move(outer);
    }
  }
  return builder_.emit(Op::kMakeTuple, elements);
}

// As in OTP, the new values are evaluated before the record, and an error is at the field that is
// declared first.
Instr* Lowering::update_tuple_record(const ast::Record& record, const ast::RecordDeclaration& declaration) {
  const auto index_of = [&](const ast::FieldValue& field) { return element_index(declaration, field.name); };
  Values operands = {nullptr};
  for (const ast::FieldValue& field : record.fields) {
    operands.insert(operands.end(), {builder_.small(index_of(field)), value(*field.value)});
  }
  operands[0] = value(*record.base);
  at(record.fields.empty() ? record.location : std::ranges::min(record.fields, {}, index_of).location);
  require_record(operands[0], declaration, error_block("badrecord"_atom, operands[0]));
  return record.fields.empty()
             ? operands[0]
             : builder_.emit(Op::kUpdateTuple, operands, 1 + std::ssize(declaration.fields));
}

Instr* Lowering::native_record(const ast::Record& record) {
  const NativeRecordName name = native_record_name(tree(), record.record);
  Values arguments = {constant(name.from), constant(name.module), constant(name.name)};
  if (record.base != nullptr) arguments.push_back(value(*record.base));
  const std::size_t first_field = arguments.size();
  for (const ast::FieldValue& field : record.fields) {
    arguments.insert(arguments.end(), {constant(field.name), value(*field.value)});
  }
  at(record.location);
  if (record.base != nullptr) return internal("record_update"_atom, arguments);

  // The module's own record is made in place, if its fields are all there.
  const auto& declared = family_.source.module.native_records;
  const auto own = std::ranges::find(declared, name.name, &NativeRecordDeclaration::name);
  if (name.module == name.from && own != declared.end()) {
    Values fields = {constant(own->definition)};
    for (const Term initial : own->defaults) fields.push_back(constant(initial));
    bool are_known = true;
    for (std::size_t i = first_field; i < arguments.size() && are_known; i += 2) {
      const std::optional<std::size_t> position = find_field(own->definition, arguments[i]->constant);
      are_known = position.has_value();
      if (position) fields[1 + *position] = arguments[i + 1];
    }
    if (are_known && std::ranges::find(fields, constant(Term::none())) == fields.end()) {
      return builder_.make_boxed(Kind::kNativeRecord, fields);
    }
  }
  return internal("record_create"_atom, arguments);
}

Instr* Lowering::record_field(const ast::RecordField& access) {
  Instr* const subject = value(*access.base);
  if (const ast::RecordDeclaration* declaration = find_tuple_record(tree(), access.record)) {
    at(access.base->location);
    require_record(subject, *declaration, error_block("badrecord"_atom, subject));
    return builder_.emit(Op::kElement, {subject}, element_index(*declaration, access.field));
  }
  const NativeRecordName name = native_record_name(tree(), access.record);
  at(access.location);
  return internal("record_get"_atom, {constant(name.from), constant(name.module), constant(name.name),
                                      subject, constant(access.field)});
}

Instr* Lowering::record_info(const ast::Call& call) {
  const auto fields = tree().records.at(call.arguments[1]->as<ast::Literal>().value).fields;
  if (call.arguments[0]->as<ast::Literal>().value == "size"_atom)
    return builder_.small(1 + std::ssize(fields));
  Values names;
  for (const ast::FieldDeclaration& field : fields) names.push_back(constant(field.name));
  return builder_.make_list(names, constant(Term::nil()));
}

// Null unless the second argument is written as the name of a record that the module knows.
Instr* Lowering::is_record(ast::Exprs arguments) {
  const Term name = arguments.size() == 2 ? syntax::atom_of(*arguments[1]) : Term::none();
  if (!tree().records.contains(name) && !tree().imported_records.contains(name)) return nullptr;
  Instr* const subject = value(*arguments[0]);
  if (const ast::RecordDeclaration* declaration = find_tuple_record(tree(), {Term::none(), name})) {
    Destination destination = new_destination();
    Block* const is_not = new_block();
    require_record(subject, *declaration, is_not);
    arrive(constant(boolean(true)), destination);
    builder_.switch_to(is_not);
    arrive(constant(boolean(false)), destination);
    return join(destination);
  }
  const NativeRecordName full = native_record_name(tree(), {Term::none(), name});
  return query("record_matches"_atom, {constant(full.from), constant(full.module), constant(name), subject,
                                       constant(boolean(false))});
}

NativeRecordDeclaration declare_native_record(const ast::Module& tree, const ast::RecordDeclaration& record) {
  Heap heap;
  std::vector<Term> names;
  NativeRecordDeclaration declaration{.name = record.name};
  for (const ast::FieldDeclaration& field : record.fields) {
    names.push_back(field.name);
    declaration.defaults.push_back(
        field.initial == nullptr ? Term::none() : make_literal(ast::constant_value(*field.initial, heap)));
  }
  declaration.definition =
      make_literal(make_record_definition(heap, tree.name, record.name, record.is_exported, names));
  return declaration;
}

}  // namespace clause::lower
