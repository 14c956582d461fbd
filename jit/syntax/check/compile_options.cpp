#include "jit/syntax/check/compile_options.h"

#include "jit/syntax/check/terms.h"
#include "jit/syntax/text.h"
#include "rt/term/construct.h"

namespace clause::syntax {
namespace {

struct WarningName {
  Warning warning;
  std::string_view name;  // what follows warn_ or nowarn_
  bool is_default = true;
};

constexpr std::array<WarningName, static_cast<std::size_t>(Warning::kCount)> kWarningNames{{
    {Warning::kUnusedVariable, "unused_vars"},
    {Warning::kShadowedVariable, "shadow_vars"},
    {Warning::kUnusedFunction, "unused_function"},
    {Warning::kUnusedRecord, "unused_record"},
    {Warning::kUnusedType, "unused_type"},
    {Warning::kUnusedImport, "unused_import", false},
    {Warning::kExportAll, "export_all"},
    {Warning::kBuiltinClash, "bif_clash"},
    {Warning::kUndefinedField, "undefined_field"},
    {Warning::kNoValue, "novalue"},
}};

void reject_nowarn_bif_clash(Unit& unit, ast::Location location) {
  unit.reporter.error(location, "nowarn_bif_clash is obsolete: use {{no_auto_import, [name/arity]}}");
}

}  // namespace

CompileOptions::CompileOptions(Unit& unit, std::span<const Form> forms) {
  for (const WarningName& entry : kWarningNames)
    warnings_[static_cast<std::size_t>(entry.warning)] = entry.is_default;
  for (const Form& form : forms) {
    const auto* const attribute = std::get_if<AttributeForm>(&form);
    if (attribute == nullptr || attribute->name != "compile"_atom) continue;
    for (const Term option : flatten(attribute->value)) {
      if (option.is_atom()) add_flag(unit, option, attribute->location);
      if (is_tuple_of_size(option, 2))
        add_setting(unit, option.as_tuple()[0], option.as_tuple()[1], attribute->location);
    }
  }
  if (!unit.reporter.wants_warnings()) warnings_.reset();
  if (!warns_of(Warning::kExportAll)) return;
  for (const ast::Location location : export_all_at_)
    unit.reporter.warning(location, "export_all exports every function");
}

void CompileOptions::add_flag(Unit& unit, Term flag, ast::Location location) {
  if (flag == "export_all"_atom) {
    exports_all = true;
    export_all_at_.push_back(location);
  }
  if (flag == "no_auto_import"_atom) unit.module.has_auto_imports = false;
  if (flag == "nowarn_bif_clash"_atom) reject_nowarn_bif_clash(unit, location);

  const std::string_view name = atom_name(flag);
  const bool is_on = name.starts_with("warn_");
  if (!is_on && !name.starts_with("nowarn_")) return;
  const auto* const entry =
      std::ranges::find(kWarningNames, name.substr(name.find('_') + 1), &WarningName::name);
  if (entry != kWarningNames.end()) warnings_[static_cast<std::size_t>(entry->warning)] = is_on;
}

void CompileOptions::add_setting(Unit& unit, Term name, Term value, ast::Location location) {
  if (name == "parse_transform"_atom && value == "eunit_autoexport"_atom) {
    exports_tests_at = location;
  } else if (name == "parse_transform"_atom || name == "core_transform"_atom) {
    // What the transform would have rewritten could only give misleading errors.
    unit.reporter.stop(location, fmt::format("{} {} is not supported yet", show(name), show(value)));
  } else if (name == "nowarn_bif_clash"_atom && value.is_tuple()) {
    reject_nowarn_bif_clash(unit, location);
  }
  for (const Term member : flatten(value)) {
    listed.push_back({location, name, member});
    const std::optional<ast::NameArity> function = to_name_arity(member);
    if (function && name == "no_auto_import"_atom) unit.module.not_auto_imported.insert(*function);
  }
}

}  // namespace clause::syntax
