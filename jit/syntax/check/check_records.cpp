// Records, both tuples and native ones.
//
// A native record's fields can change under running code, so only a construction that does not name
// the module is held to the declaration. Any other use of a missing field gets a warning at most.
#include "jit/syntax/check/code_checker.h"
#include "jit/syntax/guards.h"
#include "jit/syntax/queries.h"
#include "jit/syntax/text.h"

namespace clause::syntax {
namespace {

using enum ast::ExprKind;

// Besides being constant, a native record's default has only these shapes.
bool has_shape_of_native_default(const ast::Expr* expr) {
  if (expr == nullptr) return true;
  const auto all = [](ast::Exprs exprs) { return std::ranges::all_of(exprs, has_shape_of_native_default); };
  switch (expr->kind) {
    case kTuple: return all(expr->as<ast::Tuple>().elements);
    case kList:
      return all(expr->as<ast::List>().elements) && has_shape_of_native_default(expr->as<ast::List>().tail);
    case kMap:
      return expr->as<ast::Map>().base == nullptr &&
             std::ranges::all_of(expr->as<ast::Map>().associations, [&](const ast::Association& entry) {
               return all(std::array{entry.key, entry.value});
             });
    case kBinary:
      return std::ranges::all_of(expr->as<ast::Binary>().segments,
                                 [](const ast::Segment& segment) { return segment.value->kind == kString; });
    case kOperator:
      return expr->as<ast::Operator>().name != "andalso"_atom &&
             expr->as<ast::Operator>().name != "orelse"_atom;
    default: return true;
  }
}

const ast::FieldValue* find_wildcard(const ast::Record& record) {
  const auto found = std::ranges::find(record.fields, Term::none(), &ast::FieldValue::name);
  return found != record.fields.end() ? &*found : nullptr;
}

}  // namespace

void CodeChecker::check_default(const ast::RecordDeclaration& record, const ast::FieldDeclaration& field) {
  if (record.is_native) {
    if (!has_shape_of_native_default(field.initial) ||
        constant_value(*field.initial, unit_.module.heap).is_none())
      reporter_.error(field.location, "the default of field {} in native record {} must be a constant",
                      show(field.name), show(record.name));
    return;
  }
  definitions_.enter_default(record.name, field.name);
  is_at_top_of_default_ = true;
  expression(*field.initial);
  is_at_top_of_default_ = false;
  variables_.finish_clause();
  definitions_.enter_attribute();
}

Definitions::RecordUse CodeChecker::use_record(ast::RecordName name, ast::Location location) {
  const Definitions::RecordUse use = definitions_.use_record(name, location);
  if (name.module.is_none() || use.declaration == nullptr || use.declaration->is_native) return use;
  reporter_.error(location, "record {} is a tuple record, so it is not named with a module", show(name.name));
  return {false, nullptr};
}

void CodeChecker::record_expression(const ast::Record& record) {
  const bool is_update = record.base != nullptr;
  if (is_update && place_ != Place::kBody) return reject_in_guard(record.location, "a record update");
  if (!is_update && record.record.name.is_none())
    return reporter_.error(record.location, "#_ matches any native record, but cannot make one");
  Operands operands(*this);
  operands.add(record.base);
  if (const auto [is_known, declaration] = use_record(record.record, record.location); is_known) {
    const bool is_native = declaration == nullptr || declaration->is_native;
    if (is_native && place_ != Place::kBody)
      return reject_in_guard(record.location, "making a native record");
    const std::size_t error_count = reporter_.error_count();
    field_names(record, declaration, !is_update);
    const bool has_good_names = reporter_.error_count() == error_count;
    for (const ast::FieldValue& field : record.fields) operands.add(field.value);
    const ast::FieldValue* const wildcard = is_update && !is_native ? find_wildcard(record) : nullptr;
    if (wildcard != nullptr)
      reporter_.error(wildcard->location, "_ cannot be set in an update of record {}",
                      show(declaration->name));
    if (!is_update && declaration != nullptr && has_good_names) defaults(record, *declaration);
  }
  operands.join();
}

void CodeChecker::defaults(const ast::Record& record, const ast::RecordDeclaration& declaration) {
  if (!declaration.is_native && place_ == Place::kBody && !reporter_.wants_warnings()) return;
  for (const ast::FieldDeclaration* field : omitted_fields(declaration, record)) {
    definitions_.use_default(declaration.name, field->name);
    if (place_ != Place::kBody && !field->is_guard_safe)
      reject_in_guard(record.location, fmt::format("the default of field {}", show(field->name)));
    if (!declaration.is_native || field->initial != nullptr) continue;
    const std::string message =
        fmt::format("field {} of native record {} has no default, and is not given a value",
                    show(field->name), show(declaration.name));
    if (record.record.module.is_none()) {
      reporter_.error(record.location, "{}", message);
    } else if (options_.warns_of(Warning::kNoValue)) {
      reporter_.warning(record.location, "{}", message);
    }
  }
}

void CodeChecker::record_pattern(const ast::Record& record) {
  if (record.base != nullptr) return reporter_.error(record.location, "illegal pattern: a record update");
  auto [is_known, declaration] = definitions_.use_record(record.record, record.location);
  if (!is_known) return;
  // Such a pattern is legal, though it matches only a native record.
  if (declaration != nullptr && !declaration->is_native && !record.record.module.is_none())
    declaration = nullptr;
  field_names(record, declaration, false);
  const ast::FieldValue* const wildcard = find_wildcard(record);
  if (wildcard != nullptr && declaration != nullptr && !declaration->is_native &&
      omitted_fields(*declaration, record).empty())
    reporter_.error(wildcard->location, "_ stands for no field here: all of record {} are named",
                    show(declaration->name));
  for (const ast::FieldValue& field : record.fields) pattern(*field.value);
}

void CodeChecker::record_field(const ast::RecordField& access) {
  expression(*access.base);
  if (const ast::RecordDeclaration* const declaration =
          use_record(access.record, access.location).declaration)
    field_name(*declaration, access.field, access.field_location, false);
}

void CodeChecker::record_index(const ast::RecordIndex& index) {
  const auto [is_known, declaration] = use_record({Term::none(), index.record}, index.location);
  if (declaration != nullptr && !declaration->is_native) {
    definitions_.require_field(index.record, index.field, index.field_location);
  } else if (is_known) {
    reporter_.error(index.location, "field {} has no index, since record {} is native", show(index.field),
                    show(index.record));
  }
}

void CodeChecker::field_names(const ast::Record& record, const ast::RecordDeclaration* declaration,
                              bool is_construction) {
  for (const ast::FieldValue& field : record.fields) {
    const bool is_wildcard = field.name.is_none();
    if (is_wildcard && (declaration == nullptr || declaration->is_native)) {
      reporter_.error(field.location, "_ cannot stand for the other fields of a native record");
    } else if (std::exchange(last_record_with_[field.name], &record) == &record) {
      reporter_.error(field.location, "field {} is named twice in record {}",
                      is_wildcard ? "_" : show(field.name),
                      record.record.name.is_none() ? "_" : show(record.record.name));
    } else if (!is_wildcard && declaration != nullptr) {
      field_name(*declaration, field.name, field.location, is_construction && record.record.module.is_none());
    }
  }
}

void CodeChecker::field_name(const ast::RecordDeclaration& declaration, Term field, ast::Location location,
                             bool must_exist) {
  if (must_exist || !declaration.is_native) {
    definitions_.require_field(declaration.name, field, location);
  } else if (options_.warns_of(Warning::kUndefinedField) &&
             !definitions_.has_field(declaration.name, field)) {
    reporter_.warning(location, "field {} is undefined in native record {}", show(field),
                      show(declaration.name));
  }
}

}  // namespace clause::syntax
